"""Holds the includes under src/ to the rule that dependencies point one way."""

import re
import sys
from pathlib import Path

# What each part may include from the others. Nothing may include a part that is not listed here.
ALLOWED = {
    "base": [],
    "compiler": ["base/"],
    "device": ["base/", "compiler/abi.h", "compiler/abi/"],
    "host": ["base/"],
    "tasks": ["base/", "host/"],
    "sparse": ["base/", "host/support/"],
    "mpi": ["base/", "host/support/", "sparse/", "tasks/layer.h"],
    "cli": ["base/", "host/support/"],
}
# Other people's headers that only one part may use: the device must never load LLVM.
CONFINED = {"llvm": "compiler", "llvm-c": "compiler", "clang": "compiler", "lld": "compiler"}
# The device includes these, so they are held to more than the rest of their part.
SHARED = ("compiler/abi.h", "compiler/abi/")

INCLUDE = re.compile(r'^\s*#\s*include\s*["<]([^">]+)[">]', re.MULTILINE)


def is_allowed(source: Path, file: Path, included: str) -> bool:
    name = file.relative_to(source).as_posix()
    part = name.split("/")[0]
    for folder in (file.parent, source):
        target = (folder / included).resolve()
        if not target.is_file():
            continue
        if not target.is_relative_to(source):
            return False
        reached = target.relative_to(source).as_posix()
        own = SHARED if name.startswith(SHARED) else (f"{part}/",)
        return reached.startswith((*own, *ALLOWED[part]))
    owner = CONFINED.get(included.split("/")[0])
    return owner is None or (owner == part and not name.startswith(SHARED))


def main() -> int:
    source = Path(sys.argv[1]).resolve()
    problems = [
        f"src/{part.name} is not in the table"
        for part in source.iterdir()
        if part.is_dir() and part.name not in ALLOWED
    ]
    includes = [
        (file, included)
        for part in ALLOWED
        for file in sorted((source / part).rglob("*"))
        if file.suffix in (".c", ".h", ".cpp", ".cl")
        for included in INCLUDE.findall(file.read_text())
    ]
    problems += [
        f"{file} may not include {included}"
        for file, included in includes
        if not is_allowed(source, file, included)
    ]
    print(*problems, f"{len(includes)} includes checked", sep="\n")
    return 1 if problems or not includes else 0


if __name__ == "__main__":
    sys.exit(main())
