"""Input beyond a stated limit is refused for that reason, by a process with little memory and time.

The caps are far below what believing or reading the input would take.
"""

import gzip
import struct
import unittest

from harness import HEDDLE, Base

# The compiler's stack takes half of this address space.
CAPS = 'ulimit -v 524288; ulimit -t 2; exec "$0" "$@"'
REAL = b"%%MatrixMarket matrix coordinate real general\n"


def npy(shape: str) -> bytes:
    header = f"{{'descr': '<f8', 'fortran_order': False, 'shape': ({shape},)}}".encode()
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header


def before_gigabytes(start: bytes, filling: bytes) -> bytes:
    return gzip.compress(start) + gzip.compress(filling * 2**20) * 4096


class Limits(Base):
    def refused(self, cause: str, *words: str, content: bytes = b"", status: int = 1) -> None:
        with self.subTest(cause):
            (self.folder / "input.npy").write_bytes(content)
            self.assertIn(cause, self.call("sh", "-c", CAPS, HEDDLE, *words, status=status).stderr)

    def test_matrices(self) -> None:
        binary = b"\x89HDM\r\n\x1a\n" + struct.pack("<II", 1, 0)
        boeing = b"t\n1 1 1 1\nRUA %d %d %d 0\n(3I4) (3I4) (3E9.1)\n1 %d\n"
        for cause, content in {
            "from 0 to 2147483647": before_gigabytes(REAL + b"3000000000 1 1\n", b"\n"),
            "with only 1 entries": REAL + b"2000000000 2000000000 1\n1 1 1\n",
            "the file holds 1": REAL + b"2000000000 2000000000 4000000000\n1 1 1\n",
            "line 2: a line is longer": before_gigabytes(REAL, b"%"),
            "a line is longer": before_gigabytes(REAL + b"1 1 1\n", b"1"),
            "promises 90000000000": boeing % (1, 1, 9 * 10**10, 9 * 10**10 + 1),
            "column starts": boeing % (2 * 10**9, 2 * 10**9, 10**10, 2),
            "should take 16000000008 bytes": binary + struct.pack("<QQQ", 2 * 10**9, 1, 0),
            "header is damaged": binary + struct.pack("<QQQ", 2**40, 1, 0),
        }.items():
            self.refused(cause, "solve", "input.npy", content=content)
        self.refused("from 1 to 1290", "solve", "poisson3d:1291", status=2)

    def test_arrays(self) -> None:
        self.write("k.cl", "kernel void k(global double *a) {}")
        long_header = b"\x93NUMPY\2\0" + struct.pack("<I", 2**32 - 1)
        as_vector = "solve", "poisson2d:2", "--rhs", "input.npy"
        for words in as_vector, ("run", "k.cl", "k", "--range", "1", "a=input.npy"):
            self.refused("the limit is 1048576", *words, content=long_header)
            self.refused("should take 8000000000000 bytes", *words, content=npy("1000000000000"))
            self.refused("no file could hold", *words, content=npy("4294967296, 4294967296"))
            self.refused("a size or ')'", *words, content=npy(", ".join("1" * 65)))
        self.refused("the limit is", *as_vector, content=before_gigabytes(long_header, b" "))

    def test_settings(self) -> None:
        solve = "solve", "poisson3d:1000"
        self.refused("longer than 32767", *solve, *["rtol=1"] * 6000, status=2)
        self.refused("at most 8 deep", *solve, "inner." * 9 + "rtol=1", status=2)
        self.refused("from 1 to 2000", *solve, "method=gmres", "restart=1e9", status=2)

    def test_traces(self) -> None:
        self.refused("more than 64 deep", "trace", "input.npy", content=b"[" * 10**7)
        self.refused("out of range", "trace", "input.npy", content=b'[{"ts": 1e300}]')

    def test_launches(self) -> None:
        self.write("k.cl", "kernel void k(global int *a, local int *b) { *a = *b; }")
        run = "run", "k.cl", "k", "--range"
        self.refused("4096", *run, "8192", "--group", "8192", "a=zeros:1", "b=local:1")
        self.refused("local memory", *run, "1", "a=zeros:1", "b=local:1e9")
        self.refused("largest buffer", *run, "1", "a=zeros:1e15", "b=local:1")
        values = [f"-D{name}={','.join(map(str, range(100)))}" for name in "ABCD"]
        self.refused("100000", "tune", *run[1:], "1", "a=zeros:1", "b=local:1", *values, status=2)


if __name__ == "__main__":
    unittest.main()
