"""Checks a source tree's includes against its docs/architecture.md: layers.py ROOT

A table row there that starts with a path such as `runtime/core/` names a layer. A file may include
its own layer and those that the page lists earlier. In the runtime, modules (NAME.c with NAME.h
and NAME_*.h) must not include each other in a circle either.
"""

import graphlib
import re
import sys
from pathlib import Path

PARTS = ("runtime", "passes", "tools")
# Where the build looks for a quoted name, after the including file's own folder.
SEARCH = {"runtime": ["runtime", "runtime/include"],
          "passes": ["passes", "runtime", "runtime/include"],
          "tools": ["tools", "passes", "runtime", "runtime/include"]}
# What one part may take from another.
SHARED = {"runtime": (),
          "passes": ("runtime/include/", "runtime/common/"),
          "tools": ("runtime/include/", "runtime/common/", "runtime/image/", "passes/rules/")}


def includes(root, source):
    part = source.parts[0]
    for name in re.findall(r'^#include "(.*)"', (root / source).read_text(), re.MULTILINE):
        found = [root / folder / name for folder in [source.parent, *SEARCH[part]]]
        yield from [path.resolve().relative_to(root) for path in found if path.exists()][:1]


def problems(root):
    page = (root / "docs/architecture.md").read_text()
    layers = re.findall(rf"^\| `((?:{'|'.join(PARTS)})/[^`]+)`", page, re.MULTILINE)
    yield from (f"{layer} does not exist" for layer in layers if not (root / layer).exists())

    def rank(path):
        return next((i for i, layer in enumerate(layers) if str(path).startswith(layer)), None)

    modules = {}
    sources = sorted(path.relative_to(root) for part in PARTS for path in (root / part).rglob("*")
                     if path.suffix in (".c", ".h", ".cpp"))
    for source in sources:
        if rank(source) is None:
            yield f"{source} is in no layer"
            continue
        for header in includes(root, source):
            if header.parts[0] != source.parts[0]:
                if not str(header).startswith(SHARED[source.parts[0]]):
                    yield f"{source} includes {header}, which the parts do not share"
            elif (rank(header) or 0) > rank(source):
                yield f"{source} includes {header}, of a later layer"
            elif source.parts[0] == "runtime" and not re.match(f"{source.stem}(_|$)", header.stem):
                modules.setdefault(source.with_suffix(""), set()).add(header.with_suffix(""))
    try:
        graphlib.TopologicalSorter(modules).prepare()
    except graphlib.CycleError as error:
        yield "a circle of includes: " + ", ".join(sorted(set(map(str, error.args[1]))))


if __name__ == "__main__":
    sys.exit("\n".join(problems(Path(sys.argv[1]).resolve())) or 0)
