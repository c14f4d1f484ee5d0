"""Each library has a versioned name and exports only its interface. Usage: exports.py LIB_FOLDER"""

import re
import subprocess
import sys
from pathlib import Path

INCLUDE = Path(__file__).resolve().parents[2] / "include/heddle"
LIB = Path(sys.argv[1])
# For libheddle-mpi of the same release alone.
PRIVATE = {"hd_runtime_internals", "hd_private_matrix_from_rows", "hd_private_matrix_load"}


def output(*words: str | Path) -> str:
    return subprocess.run(words, stdout=subprocess.PIPE, text=True, check=True).stdout


def declared(headers: set[Path]) -> set[str]:
    text = "".join(header.read_text() for header in headers)
    return set(re.findall(r"^HD_API [^(;]*\b(hd_\w+)\(", text, re.MULTILINE))


sparse, mpi = set(INCLUDE.glob("sparse/*.h")), {*INCLUDE.glob("mpi.h"), *INCLUDE.glob("mpi/*.h")}
interfaces = {
    "libheddle": declared(set(INCLUDE.rglob("*.h")) - sparse - mpi),
    "libheddle-sparse": declared(sparse),
    "libheddle-mpi": declared(mpi),
    # What cl_khr_icd has a loader look up.
    "libheddle-opencl": {
        "clGetExtensionFunctionAddress",
        "clGetPlatformInfo",
        "clIcdGetPlatformIDsKHR",
    },
}
libraries = sorted(LIB.glob("*.so"))
assert len(libraries) >= 3, libraries
for library in libraries:
    assert re.search(rf"SONAME +{library.name}\.\d+\n", output("objdump", "-p", library)), library
    exported = set(output("nm", "-D", "--defined-only", "-j", library).split())
    difference = (exported ^ interfaces[library.stem]) - PRIVATE
    assert not difference, f"{library.name} and its interface differ in {sorted(difference)}"
