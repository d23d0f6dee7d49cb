"""Configures lit. Run it as build/lit, which passes the build's own settings.

-Dllvm=N         the LLVM under test
-Dversioned=1    leave out folders that set `config.once` and tests with `REQUIRES: once`
-Dintegration=1  include integration/
-Dport=NAME      build programs for another processor or C library; see lit_ports.py
"""

import os
import platform
import shutil
import subprocess
import sys

sys.path.append(os.path.dirname(os.path.abspath(__file__)))
import lit_format  # noqa: E402
import lit_ports  # noqa: E402

if "site" not in lit_config.params:
    lit_config.fatal("run the tests with `make test` or build/lit")
lit_config.load_config(config, lit_config.params["site"])

llvm = int(lit_config.params.get("llvm", config.main_llvm))
if llvm not in config.llvm_bin_dirs:
    lit_config.fatal(f"the pass was not built for LLVM {llvm}")
llvm_bin = config.llvm_bin_dirs[llvm]
source = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
build = config.build_dir

config.name = f"tally-llvm{llvm}"
config.test_format = lit_format.ShellTest()
config.test_source_root = os.path.join(source, "test")
config.test_exec_root = os.path.join(build, "test", f"llvm{llvm}")
config.suffixes = [".c", ".cpp", ".ll", ".test"]
config.excludes = ["Inputs", "bench", "fuzz"]
if "integration" not in lit_config.params:
    config.excludes.append("integration")
config.once = False
config.shell = ["bash"]
config.runtime_dir = build

config.available_features.update({"once", f"llvm-{llvm}", platform.machine(), *lit_ports.FEATURES})
config.available_features.update(f"llvm-ge-{major}" for major in range(14, llvm + 1))
config.available_features.add("root" if os.geteuid() == 0 else "non-root")
if shutil.which("rustc") and f"LLVM version: {llvm}." in subprocess.getoutput("rustc -vV"):
    config.available_features.add("rustc")
if lit_config.maxIndividualTestTimeIsSupported[0] and "integration" not in lit_config.params:
    lit_config.maxIndividualTestTime = 600

config.environment["PATH"] = os.pathsep.join([f"{build}/bin", llvm_bin, os.environ["PATH"]])
config.environment["TALLY_CC"] = f"{llvm_bin}/clang"
config.environment["TALLY_CXX"] = f"{llvm_bin}/clang++"
config.environment["HOME"] = os.path.expanduser("~")
config.environment.update({k: v for k, v in os.environ.items() if k.startswith("RUSTUP_")})
config.environment["LC_ALL"] = "C.UTF-8"
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"

plugin = f"{build}/lib/TallyPass.so"
substitutions = {
    "tally": f"{build}/bin/tally",
    "clang": f"{llvm_bin}/clang",
    "clangxx": f"{llvm_bin}/clang++",
    # Before LLVM 15, opt knows a plugin's options only if -load names it too.
    "opt": f"{llvm_bin}/opt -load={plugin} -load-pass-plugin={plugin}",
    "plugin": plugin,
    "cflags": f"-I{build}/include -fno-discard-value-names -Xclang -mno-constructor-aliases",
    "libs": f"$({build}/bin/tally config --libs)",
    "python": sys.executable,
    "llvm": str(llvm),
    "llvms": " ".join(map(str, config.llvm_bin_dirs)),
    "build": build,
    "root": source,
}
config.substitutions += [(rf"%{key}\b", value) for key, value in substitutions.items()]

if "port" in lit_config.params:
    lit_ports.apply(lit_config.params["port"], config, llvm_bin)
