"""Builds and runs the examples from a moved copy. Usage: examples.py BUILD_FOLDER [FLAGS]"""

import os
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from unittest import mock

import numpy as np

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
BUILD, FLAGS = sys.argv[1], " ".join([*sys.argv[2:], "-Wall -Wextra -Wpedantic -Werror"])


def call(*words: str | Path, given: bytes = b"") -> bytes:
    return subprocess.run(
        words, input=given, stdout=subprocess.PIPE, cwd=EXAMPLES, check=True
    ).stdout


class Examples(unittest.TestCase):
    folder: Path

    @classmethod
    def setUpClass(cls) -> None:
        first = Path(cls.enterClassContext(tempfile.TemporaryDirectory())) / "first"
        call("cmake", "--install", BUILD, "--prefix", first)
        cls.folder = first.rename(first.with_name("moved"))
        # No driver is registered, so only the installed library can find a device.
        (cls.folder / "vendors").mkdir()
        os.environ["OCL_ICD_VENDORS"] = str(cls.folder / "vendors")
        os.environ["PKG_CONFIG_PATH"] = str(cls.folder / "lib/pkgconfig")
        os.environ.pop("HEDDLE_DEVICE", None)

    def check_programs(self, place: Path) -> None:
        self.assertEqual(call(place / "saxpy"), b"12 24 36 48\n")

        random = np.random.default_rng(1)
        text = random.bytes(10001)
        counts = [text.count(digit) for digit in b"0123456789"]
        self.assertEqual(list(map(int, call(place / "histogram", given=text).split())), counts)

        frames = random.integers(0, 256, (5, 480, 640), dtype=np.uint8)
        padded = np.pad(frames.astype(int), ((0, 0), (1, 1), (1, 1)), mode="edge")
        total = sum(padded[:, y : y + 480, x : x + 640] for y in range(3) for x in range(3))
        expected = np.rint(total / 9).astype(np.uint8)
        for count in (0, 1, 2, 5):
            blurred = call(place / "blur", given=frames[:count].tobytes())
            self.assertTrue(blurred == expected[:count].tobytes(), f"{count} frames")

    def check_task_programs(self, place: Path) -> None:
        """Each checks its whole result itself, and prints one number of it."""
        index = np.arange(300)
        factor = np.linalg.cholesky(1 / (1 + np.add.outer(index, index)) + np.eye(300))
        heat = np.outer(index[:128], index[:128]) % 101
        for _ in range(40):
            heat = (heat + sum(np.roll(heat, by, axis) for by in (-1, 1) for axis in (0, 1))) / 5
        squares = int(np.sum(np.arange(1, 1000001) ** 2))
        for settings in ("", "workers=1 devices=heddle:discrete+heddle:discrete models=off"):
            printed = [
                call(place / name, settings).split()[-1]
                for name in ("cholesky", "stencil", "reduction")
            ]
            self.assertAlmostEqual(float(printed[0]), factor[-1, -1], places=8)
            self.assertAlmostEqual(float(printed[1]), heat[0, 0], places=3)
            self.assertEqual(int(printed[2]), squares)

    def check_sparse_program(self, place: Path) -> None:
        step = np.linalg.inv(101 * np.eye(99) - 50 * (np.eye(99, k=1) + np.eye(99, k=-1)))
        middle = np.linalg.matrix_power(step, 10)[49].sum()
        for settings in ("", "method=cg preconditioner=jacobi"):
            self.assertAlmostEqual(float(call(place / "heat", settings).split()[-1]), middle, 5)

    def test_through_pkg_config(self) -> None:
        flags = shlex.split(call("pkg-config", "--cflags", "--libs", "heddle").decode() + FLAGS)
        for name in ("saxpy", "blur"):
            call("cc", "-std=c11", f"{name}.c", "-o", self.folder / name, *flags)
        call("c++", "-std=c++17", "histogram.cpp", "-o", self.folder / "histogram", *flags)
        self.check_programs(self.folder)
        sparse = shlex.split(call("pkg-config", "--libs", "heddle-sparse").decode())
        call("cc", "-std=c11", "heat.c", "-o", self.folder / "heat", *sparse, *flags)
        self.check_sparse_program(self.folder)

    def test_value_types_in_cpp(self) -> None:
        source = b"""
            #include <complex>
            #include <heddle/sparse.h>
            #include <vector>
            template <class T> void make(hd_type type) {
                hd_error e = {};
                std::vector<T> values(2);
                hd_release(hd_vector_new(&e, type, 1, values.data()));
                hd_release(hd_vector_new(&e, type, 1, nullptr));
                printf("%d", e.code == HD_ERR_TYPE);
            }
            int main() {
                make<std::complex<double>>(HD_C64), make<std::complex<float>>(HD_C32);
                make<double>(HD_C64), make<float>(HD_F64);
                make<std::complex<float>>(HD_C64), make<std::complex<double>>(HD_F64);
            }"""
        flags = call("pkg-config", "--cflags", "--libs", "heddle-sparse").decode() + FLAGS
        program = self.folder / "types"
        call("c++", "-std=c++17", "-xc++", "-", "-o", program, *shlex.split(flags), given=source)
        self.assertEqual(call(program), b"000111")

    def test_through_cmake(self) -> None:
        place = self.folder / "cmake"
        flags = [f"-DCMAKE_{language}_FLAGS={FLAGS}" for language in ("C", "CXX")]
        call("cmake", "-GNinja", "-B", place, f"-DCMAKE_PREFIX_PATH={self.folder}", *flags)
        call("cmake", "--build", place)
        self.check_programs(place)
        self.check_task_programs(place)
        self.check_sparse_program(place)
        with mock.patch.dict(os.environ, HEDDLE_CHECK="all"):  # a false alarm would fail them
            self.check_programs(place)
            self.check_task_programs(place)

    def test_the_blur_is_short(self) -> None:
        source = (EXAMPLES / "blur.c").read_text()
        self.assertLess(len(source.splitlines()), 35)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
