"""Writes each fuzz target's first inputs from the tests' fixtures.

Usage: seeds.py BUILD_FOLDER FOLDER, where the build has the compiler.
"""

import codecs
import ctypes
import gzip
import io
import os
import re
import struct
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

TESTS = Path(__file__).resolve().parents[1]
KERNELS = """#include "header.h"
kernel void k(global int *a, constant float4 *b, local uchar *c, int4 d, long e) { *a = N; }
__attribute__((reqd_work_group_size(4, 2, 1))) kernel void i(image2d_t a, sampler_t b) {}
"""


def texts_of(path: str) -> list[bytes]:
    """The string literals of a test in C, with neighbours joined."""
    source = (TESTS / path).read_text()
    source = re.sub(r'\bREAL "', 'MM "coordinate real general\\\\n', source)
    source = re.sub(r'\bMM "', '"%%MatrixMarket matrix ', source)
    literals = re.findall(r'"((?:[^"\\\n]|\\.)*)"', re.sub(r'"\s*\n\s*"', "", source))
    return [codecs.decode(text, "unicode_escape").encode("latin-1") for text in literals]


def npy() -> Iterator[bytes]:
    record = np.dtype([("mass", "<f4"), (("title", "place"), [("x", "<i2", (2,))], (3,))])
    arrays = [np.arange(3, dtype=kind) for kind in ("<f8", ">c8", "u1", ">f2")]
    arrays += [np.ones((2, 3, 2), "i2", order="F"), np.zeros(2, record), np.array(True)]
    for index, array in enumerate(arrays):
        out = io.BytesIO()
        np.lib.format.write_array(out, array, (1 + index % 3, 0))
        yield out.getvalue()


def matrix() -> Iterator[bytes]:
    stored = (TESTS / "sparse/files/fixtures/version-1.hdm").read_bytes()
    texts = [path.read_bytes() for path in sorted(TESTS.glob("cli/fixtures/systems/*.mtx"))]
    yield from (stored, gzip.compress(stored), gzip.compress(texts[1]), *texts, *npy())
    yield from (text for text in texts_of("sparse/files/files_host_test.c") if b"\n" in text)


def settings() -> Iterator[bytes]:
    for folder, owner in ("sparse", b"s"), ("tasks", b"r"):
        for path in sorted((TESTS / folder).rglob("*_test.c")):
            for text in texts_of(str(path)):
                if re.match(rb"[a-z_.]+=", text):
                    yield (b"f" if text.startswith(b"format=") else owner) + text
    yield from (b"dgpu,heddle cpu,0:0", b"gplain,parts=2,off=tiles", b"pcounts=1,1", b"pdomain=l2")
    yield from (b"iaddress=repeat coordinates=normalized", b"qorder=any profiling=on name=q")


def options() -> Iterator[bytes]:
    texts = texts_of("compiler/frontend/options_test.c") + texts_of("device/programs/link_test.c")
    yield from (text for text in texts if text.startswith(b"-"))


def trace() -> Iterator[bytes]:
    stored = (TESTS / "cli/fixtures/trace-1.json").read_bytes()
    lines = stored.splitlines(keepends=True)
    yield from (stored, stored + b" ", *(b"[" + line for line in lines[1:]))


def number(value: int) -> bytes:
    return struct.pack("<Q", value)


def block(content: bytes) -> bytes:
    return number(len(content)) + content + bytes(8 - len(content) % 8)


def split(data: bytes, at: int) -> tuple[bytes, bytes, bytes]:
    """What comes before the block at this place, its content, and what follows it."""
    (size,) = struct.unpack_from("<Q", data, at)
    return data[:at], data[at + 8 : at + 8 + size], data[at + 16 + size - size % 8 :]


def without_bitcode(data: bytes, at: int) -> bytes:
    """Nothing here reads bitcode, so changes to it would be wasted."""
    before, _, after = split(data, at)
    return before + block(b"BC") + after


def compiled(build: Path) -> tuple[bytes, bytes]:
    """A binary of KERNELS, and its entry in the cache."""
    heddle = ctypes.CDLL(str(build / "lib/libheddle.so"))
    for name in "hd_open", "hd_program_from_source", "hd_program_binary":
        getattr(heddle, name).restype = ctypes.POINTER(ctypes.c_char)
    error, size = ctypes.create_string_buffer(1028), ctypes.c_size_t()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["HEDDLE_CACHE"] = folder
        Path("header.h").write_text("#define N 1\n")
        context = heddle.hd_open(error, b"heddle")
        program = heddle.hd_program_from_source(error, context, KERNELS.encode(), b"-I .")
        binary = heddle.hd_program_binary(error, program, None, ctypes.byref(size))
        assert binary, error[4:].rstrip(b"\0").decode()
        entry = next(Path(folder).glob("*.program")).read_bytes()[:-8]
    rest = split(split(entry, 8)[2], 0)[2]
    result = block(without_bitcode(split(rest, 0)[1], 16))
    return without_bitcode(binary[: size.value], 40), entry[: -len(rest)] + result


def binary(fresh: bytes) -> Iterator[bytes]:
    fixtures = TESTS / "device/programs/fixtures"
    source = """int __spirv_SpecConstant(int, int) __attribute__((overloadable));
        kernel void k(global int *a) { *a = __spirv_SpecConstant(1, 7); }"""
    clang = ["clang-22", "--target=spirv64", "-O1", "-c", "-x", "cl", "-", "-o", "-"]
    yield subprocess.run(clang, input=source.encode(), capture_output=True, check=True).stdout
    yield from (fresh, *(path.read_bytes() for path in sorted(fixtures.glob("*.bin"))))


def cache(fresh: bytes, entry: bytes) -> Iterator[bytes]:
    models = (TESTS / "tasks/fixtures/models-1.tsv").read_bytes()
    parameter = block(b"a") + block(b"int*") + b"".join(map(number, (2, 5, 1, 0, 1, 1, 0)))
    vendors = block(fresh) + block(b"log") + number(1) + block(b"k") + number(2) + 2 * parameter
    yield from (b"p" + entry, b"u" + entry, b"v" + vendors)
    yield b"m" + models + b"cpu\tk\t100\t8\t50\ncpu\tk\t400\t8\t200\n"


def write(build: Path, folder: Path) -> None:
    """Makes FOLDER/TARGET/, and leaves FOLDER as the working one, which the targets expect."""
    folder.mkdir(parents=True, exist_ok=True)
    os.chdir(folder)
    fresh, entry = compiled(build)
    seeds = {make.__name__: make() for make in (matrix, npy, settings, options, trace)}
    for name, inputs in {**seeds, "binary": binary(fresh), "cache": cache(fresh, entry)}.items():
        Path(name).mkdir(exist_ok=True)
        for index, content in enumerate(dict.fromkeys(inputs)):
            Path(name, f"seed-{index}").write_bytes(content)


if __name__ == "__main__":
    write(Path(sys.argv[1]).resolve(), Path(sys.argv[2]))
