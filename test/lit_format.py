"""The format of the tests. lit pickles it, so it cannot stand in lit.cfg.py.

The RUN lines of a test are one bash script, and any command that fails in it fails the test: in a
loop, a function, a pipeline, an && list, $(...) or <(...). A command may fail only in the
condition of `if` or `while`, under `not` or `!`, or before `||`. `exits N COMMAND...` checks
for one status, and `has FEATURE` asks for one of lit's features.

lit's own format joins the lines with &&, inside which bash ignores `set -e`.
"""

import os
import re
import shlex

import lit.formats
import lit.Test
import lit.TestRunner
import lit.util

# `set -e` ends only the subshell of a $(...), so the trap leaves a record in a file.
PRELUDE = """\
set -eE -o pipefail
shopt -s inherit_errexit
failure_record={}
trap 'echo "failed with status $?: $BASH_COMMAND" >> "$failure_record"' ERR
exits() {{ local status=0; "${{@:2}}" || status=$?; test $status = "$1"; }}
features=" {} "
has() {{ [[ $features = *" $1 "* ]]; }}
set -x
"""

TOKEN = re.compile(r"""
    '[^']*' | "(?:\\.|[^"\\])*" | \\. | \[\[\s.*?\s\]\] | \(\(.*?\)\) | ;;   # to be passed over
  | && | \|\|(?:\s*(?:exit|return)\b)? | (?<![^\s(])!(?=\s) | ; | $
""", re.VERBOSE)


def check_every_status(line):
    """Ends each command whose status `set -e` would pass over, and tests that status on its own.

    bash passes over `! a`, the `a` of `a && b` and of `a || exit`, and all that such an `a` runs.
    """
    negated = False

    def rewrite(match):
        nonlocal negated
        token = match.group()
        ahead = (each for each in TOKEN.findall(line, match.end()) if each in ("||", ";", ""))
        continues = token.startswith(("&&", "||")) and token != "||" and next(ahead) != "||"
        checks = continues + (negated and (continues or token in (";", "")))
        negated = token == "!" or (negated and not checks and token != "||")
        return "; test $? = 0 " * checks + token

    return TOKEN.sub(rewrite, line)


def runs_once(test):
    with open(test.getSourcePath(), errors="replace") as lines:
        return test.config.once or any("REQUIRES:" in line and "once" in line for line in lines)


class ShellTest(lit.formats.FileBasedTest):
    """-Dversioned=1 leaves out the tests that one LLVM is enough for."""

    def __init__(self, first_commands=()):
        self.first_commands = list(first_commands)

    def getTestsInDirectory(self, suite, path, lit_config, local_config):
        for test in super().getTestsInDirectory(suite, path, lit_config, local_config):
            if "versioned" not in lit_config.params or not runs_once(test):
                yield test

    def execute(self, test, lit_config):
        runner = lit.TestRunner
        if test.config.unsupported:
            return lit.Test.Result(lit.Test.UNSUPPORTED, "Test is unsupported")
        lines = runner.parseIntegratedTestScript(test, require_script=not self.first_commands)
        if isinstance(lines, lit.Test.Result):
            return lines
        folder, base = runner.getTempPaths(test)
        lines = runner.applySubstitutions(self.first_commands + lines,
                                          runner.getDefaultSubstitutions(test, folder, base))

        os.makedirs(folder, exist_ok=True)
        with open(f"{base}.script", "w", encoding="utf-8") as script:
            script.write(PRELUDE.format(shlex.quote(f"{base}.failures"),
                                        " ".join(sorted(test.config.available_features))))
            for line in lines:
                place, command = re.fullmatch(r"(?:%dbg\((.*?)\))?(.*)", line, re.DOTALL).groups("")
                script.write(f": '{place}'\n{check_every_status(command)}\n")

        with open(f"{base}.failures", "w+", errors="replace") as record:
            try:
                out, err, status = lit.util.executeCommand(
                    [*test.config.shell, script.name], cwd=os.path.dirname(folder),
                    env=test.config.environment, timeout=lit_config.maxIndividualTestTime)
            except lit.util.ExecuteCommandTimeoutException as timeout:
                return lit.Test.Result(lit.Test.TIMEOUT, timeout.out + timeout.err + timeout.msg)
            failures = record.read()
        return lit.Test.Result(lit.Test.FAIL if status or failures else lit.Test.PASS,
                               f"{out}\n{err}\n{failures}Exit status: {status}\n")
