"""-Dport=NAME runs tests with programs that are built for another processor or C library.

Every compiler in PATH then builds for the port. Its programs start as native ones do, even through
exec, because a test runs in a user namespace of its own whose binfmt_misc names the emulator. That
takes Linux 6.7. Without it, a test passes only if it puts $EMULATOR before its programs.
"""

import dataclasses
import os
import shlex
import shutil
import subprocess

# What some ports lack. A test asks with `REQUIRES: FEATURE`, or for a part with `if has FEATURE`.
FEATURES = {
    "own-target",  # it is no port at all
    "libc-is-whole",  # threads are no library of their own, which would call the program's mmap
    "shared-runtime",  # unlike libtally.a, libtally.so needs the glibc that it was built with
    "sanitizers",
    "c++",
    "glibc",
    "glibc-2.34",
    "kernel",  # no emulator stands between: there is seccomp, and clone and vfork are the real ones
}
NAMESPACE = ["unshare", "--user", "--map-root-user", "--mount"]
MOUNT = "mount -t binfmt_misc none /proc/sys/fs/binfmt_misc"


@dataclasses.dataclass
class Port:
    features: set
    flags: list
    target: str = ""  # of `make runtime`; empty if the command's own runtime serves
    libraries: list = dataclasses.field(default_factory=list)  # these follow a link's arguments
    loader: str = ""  # the dynamic linker, if it is not where programs expect it
    emulator: str = ""
    machine: int = 0  # in an ELF header


def emulated(target, emulator, machine):
    features = {"glibc", "glibc-2.34", "libc-is-whole", "shared-runtime"}
    if os.path.isdir(f"/usr/{target}/include/c++"):  # only the slow tests install it
        features.add("c++")
    return Port(features, [f"--target={target}", "-fuse-ld=lld"], target,
                emulator=emulator, machine=machine)


def old_glibc(prefix):
    home = f"{prefix}/x86_64-conda-linux-gnu"
    flags = ["--target=x86_64-conda-linux-gnu", f"--sysroot={home}/sysroot", f"-L{home}/lib",
             f"--gcc-toolchain={prefix}",
             f"-Wl,--disable-new-dtags,-rpath,{home}/sysroot/lib64:{home}/lib"]
    return Port({"c++", "glibc", "kernel"}, flags,
                libraries=["-Wl,--as-needed,-lpthread,-ldl,-lrt,--no-as-needed"],
                loader=f"{home}/sysroot/lib64/ld-linux-x86-64.so.2")


def musl(target):
    flags = [f"--target={target}", "-nostdlibinc", f"-isystem/usr/include/{target}",
             f"-B/usr/lib/{target}", f"-L/usr/lib/{target}",
             # Debian's musl comes without the kernel's headers.
             "-idirafter/usr/include/x86_64-linux-gnu", "-idirafter/usr/include"]
    return Port({"kernel", "libc-is-whole", "shared-runtime"}, flags, target)


def all_ports(build):
    return {
        "glibc-2.17": old_glibc(f"{build}/sysroots/glibc-2.17"),
        "glibc-2.28": old_glibc(f"{build}/sysroots/glibc-2.28"),
        "musl": musl("x86_64-linux-musl"),
        "aarch64": emulated("aarch64-linux-gnu", "qemu-aarch64", 183),
        "riscv64": emulated("riscv64-linux-gnu", "qemu-riscv64", 243),
        "arm": emulated("arm-linux-gnueabihf", "qemu-arm", 40),
    }


def write_script(path, text):
    with open(path, "w", encoding="utf-8") as script:
        script.write(f"#!/bin/bash\n{text}\n")
    os.chmod(path, 0o755)


def write_compilers(port, folder, llvm_bin):
    loader = shlex.quote(f"-Wl,--dynamic-linker={port.loader}") if port.loader else ""
    for name, driver in {"clang": "clang", "gcc": "clang",
                         "clang++": "clang++", "g++": "clang++"}.items():
        write_script(f"{folder}/{name}", f"""\
[[ " $* " = *" -static"* ]] || loader={loader}
exec {llvm_bin}/{driver} --start-no-unused-arguments {shlex.join(port.flags)} $loader \\
  --end-no-unused-arguments "$@" \\
  --start-no-unused-arguments {shlex.join(port.libraries)} --end-no-unused-arguments""")


def write_shell(port, folder):
    """Returns a command that runs bash where the port's programs can be started."""
    magic = r"\x7fELF" + r"\x00" * 14 + rf"\x{port.machine:02x}\x00"
    mask = r"\xff" * 4 + r"\x00" * 14 + r"\xff\xff"
    entry = f":port:M::{magic}:{mask}:{shutil.which(port.emulator)}:P"
    write_script(f"{folder}/emulating", f"""\
{MOUNT} && echo {shlex.quote(entry)} > /proc/sys/fs/binfmt_misc/register && exec bash "$@\"""")
    return [*NAMESPACE, f"{folder}/emulating"]


def has_binfmt():
    return subprocess.run([*NAMESPACE, "sh", "-c", MOUNT], capture_output=True).returncode == 0


def apply(name, config, llvm_bin):
    """Changes a finished configuration to the port's. Its runtime must be in BUILD/ports."""
    port = all_ports(config.build_dir)[name]
    config.name += f"-{name}"
    config.test_exec_root += f"-{name}"
    folder = f"{config.test_exec_root}/bin"
    os.makedirs(folder, exist_ok=True)
    write_compilers(port, folder, llvm_bin)
    config.available_features -= FEATURES - port.features
    config.environment.update(PATH=f"{folder}:{config.environment['PATH']}",
                              TALLY_CC=f"{folder}/clang", TALLY_CXX=f"{folder}/clang++")
    config.substitutions[:0] = [(r"%clang\b", f"{folder}/clang"),
                                (r"%clangxx\b", f"{folder}/clang++")]
    if port.target:
        config.runtime_dir = f"{config.build_dir}/ports/targets/{port.target}"
        config.environment["TALLY_RUNTIME"] = f"{config.runtime_dir}/lib/libtally.a"
        config.substitutions.insert(0, (r"%build/lib\b", f"{config.runtime_dir}/lib"))
    if port.emulator:
        config.available_features.discard("x86_64")
        config.environment.update(EMULATOR=port.emulator, QEMU_LD_PREFIX=f"/usr/{port.target}")
        if has_binfmt():
            config.shell = write_shell(port, folder)
