"""The format of the tests. lit pickles it, so it cannot stand in lit.cfg.py."""

import lit.formats


def runs_once(test):
    with open(test.getSourcePath(), errors="replace") as lines:
        return test.config.once or any("REQUIRES:" in line and "once" in line for line in lines)


class ShellTest(lit.formats.ShTest):
    """RUN lines under bash. -Dversioned=1 leaves out the tests that one LLVM is enough for."""

    def __init__(self, first_commands=()):
        super().__init__(execute_external=True, preamble_commands=list(first_commands))

    def getTestsInDirectory(self, suite, path, lit_config, local_config):
        for test in super().getTestsInDirectory(suite, path, lit_config, local_config):
            if "versioned" not in lit_config.params or not runs_once(test):
                yield test
