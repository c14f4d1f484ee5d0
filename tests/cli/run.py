"""Tests `heddle run` and its .npy files, against NumPy."""

import itertools
import struct
import unittest
from typing import Any

import numpy as np
from harness import FIXTURES, HEDDLE, Base

KERNELS = str(FIXTURES / "kernels.cl")
BODY = np.dtype([("kind", "i1"), ("place", "<f4", (2,))], align=True)


class Case(Base):
    def save(self, name: str, array: Any, version: tuple[int, int] | None = None) -> None:
        with (self.folder / f"{name}.npy").open("wb") as file:
            np.lib.format.write_array(file, array, version)

    def result(self, kernel: str, name: str, words: str) -> Any:
        self.call(HEDDLE, "run", KERNELS, kernel, *words.split(), "--save", f"{name}=out.npy")
        return np.load(self.folder / "out.npy")

    def complaint(self, kernel: str, words: str, status: int) -> str:
        return self.refusal("run", KERNELS, kernel, *words.split(), status=status)


class Files(Case):
    def test_what_numpy_writes_comes_back(self) -> None:
        random = np.random.default_rng(1)
        types = ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8", "c8", "c16", "?"]
        shapes = itertools.cycle([(), (5,), (3, 4), (2, 3, 4), (0, 3), (2, 1, 3, 2), (1, 7)])
        forms = itertools.cycle(itertools.product([(1, 0), (2, 0), (3, 0)], "FFC"))
        for kind, endian, _ in itertools.product(types, "<>", range(2)):
            shape, (version, order) = next(shapes), next(forms)
            values = 100 * random.random(shape) + (1j * random.random(shape) if "c" in kind else 0)
            array = np.array(values).astype(endian + kind, order=order)
            with self.subTest(type=array.dtype, shape=shape, version=version, order=order):
                self.save("x", array, version)
                back = self.result("untouched", "x", "--range 1 x=x.npy")
                self.assertEqual((back.dtype, back.shape), (np.dtype(kind), shape))
                np.testing.assert_array_equal(back, array)

    def test_records_keep_their_names(self) -> None:
        for name in ("plain", 'it\'s "so"', "gr\u00f6\u00dfe", "\u8d28\u91cf"):
            array = np.ones((2, 3), [((f"{name}!", name), "u2"), ("in", BODY, (2,))], order="F")
            array[name] = np.arange(6).reshape(2, 3)
            self.save("x", array, (3, 0) if name > "\u0100" else None)
            back = self.result("untouched", "x", "--range 1 x=x.npy")
            self.assertEqual(back.dtype, array.dtype)
            np.testing.assert_array_equal(back, array)

    def test_bad_files_name_the_cause(self) -> None:
        def headed(text: str) -> bytes:
            return b"\x93NUMPY\1\0" + struct.pack("<H", len(text)) + text.encode() + bytes(8)

        def shaped(shape: str, kind: str = "'<f4'") -> bytes:
            return headed(f"{{'descr': {kind}, 'fortran_order': False, 'shape': {shape}}}")

        for content, cause in [
            (b"", "empty"),
            (b"1.0, 2.0, 3.0\n", "numpy.save"),
            (b"PK\3\4 and more", "savez"),
            (b"\x93NUMPY\4\0\0\0", "version 4.0"),
            (b"\x93NUMPY\2\0\xff\xff\xff\xff", "limit"),
            (shaped("(2,)")[:30], "cut short"),
            (shaped("(3,)"), "12 bytes, but 8"),
            (shaped(f"({2**58},)"), f"{2**60} bytes, but 8"),
            (shaped(f"({2**40}, {2**40})"), "no file could hold"),
            (shaped("(-2,)"), "a size"),
            (shaped("(1,)", "'|O'"), "Python objects"),
            (shaped("(1,)", "'<U2'"), "strings"),
            (shaped("(1,)", "'<M8[s]'"), "dates"),
            (shaped("(1,)", "[('a', '>f8')]"), "big-endian"),
            (shaped("(1,)", "[('a'," * 5000), "damaged"),
            (headed("{'descr': '<f4', 'shape': (2,)}"), "fortran_order"),
            (headed("{'descr': '<f4"), "end of a string"),
        ]:
            (self.folder / "x.npy").write_bytes(content)
            self.assertIn(cause, self.complaint("untouched", "--range 1 x=x.npy", 1))
        (self.folder / "x.npy").write_bytes(shaped("(2L,)"))
        self.assertEqual(self.result("untouched", "x", "--range 1 x=x.npy").shape, (2,))

    def test_from_a_pipe(self) -> None:
        self.save("x", np.arange(50000))
        script = 'cat x.npy | "$0" run "$1" untouched --range 1 x=/dev/stdin --expect x=x.npy'
        self.assertIn("matches", self.call("sh", "-c", script, HEDDLE, KERNELS).stdout)

    def test_output_is_replaced_whole_or_not_at_all(self) -> None:
        old = self.write("old.npy", "precious")
        old.chmod(0o640)
        (self.folder / "out.npy").symlink_to(old)
        self.result("untouched", "x", "--range 1 x=zeros:3")
        self.assertEqual((np.load(old).shape, old.stat().st_mode & 0o777), ((3,), 0o640))
        before = set(self.folder.iterdir())
        script = 'ulimit -f 4000; "$0" run "$1" untouched --range 1 x=zeros:9e6 --save x=out.npy'
        self.assertIn("too large", self.call("sh", "-c", script, HEDDLE, KERNELS, status=1).stderr)
        self.assertEqual((np.load(old).shape, set(self.folder.iterdir())), ((3,), before))


class Values(Case):
    def test_repeats_start_from_the_given_values(self) -> None:
        x = np.arange(12, dtype="f4").reshape(3, 4)
        self.save("x", np.asfortranarray(x))
        y = self.result("saxpy", "y", "--range 12 y=zeros:3,4 a=2 x=x.npy --repeat 3")
        self.assertEqual(y.dtype, x.dtype)
        np.testing.assert_array_equal(y, 2 * x)
        y = self.result("saxpy", "y", "--range 2 --offset 5 y=zeros:12 a=1 x=x.npy")
        self.assertEqual(list(np.flatnonzero(y)), [5, 6])

    def test_listed_values(self) -> None:
        y = self.result("saxpy", "y", "--range 3 a=2 x=values:1,2.5,-3e1 y=values:0,0,1,7")
        self.assertEqual((y.dtype, y.tolist()), (np.dtype("f4"), [2, 5, -59, 7]))
        z = self.result("square", "z", "--range 2 z=values:1,2,3,-1")
        self.assertEqual(z.tolist(), [[-3, 4], [8, -6]])
        x = self.result("untouched", "x", "--range 1 x=values:1,255")
        self.assertEqual(x.tobytes(), b"\1\xff")
        self.assertIn("takes 2 numbers", self.complaint("square", "--range 1 z=values:1,2,3", 1))

    def test_spellings_of_numbers(self) -> None:
        words = f"--range 1 out=zeros:6 c=-128 u=010 l={-(2**63) + 1} ul={2**64 - 1} d=0.1 v=1,2,3"
        tenth = int(np.float64(0.1).view("i8"))
        found = self.result("numbers", "out", words).view("i8")
        self.assertEqual(list(found), [-128, 10, -(2**63) + 1, -1, tenth, 321])
        words = "--range 1 out=zeros:6 c=+5.0 u=0xFFu l=1e18 ul=3UL d=-inf v=2.f"
        found = self.result("numbers", "out", words)
        self.assertEqual(list(found), [5, 255, 10**18, 3, 0xFFF << 52, 222])

    def test_numbers_that_do_not_fit(self) -> None:
        right = {"out": "zeros:6", "c": "0", "u": "0", "l": "0", "ul": "0", "d": "0", "v": "0"}
        for name, value, cause in [
            ("c", "128", "out of range"),
            ("u", "-1", "out of range"),
            ("ul", str(2**64), "out of range"),
            ("l", "1.5", "whole"),
            ("l", "nan", "whole"),
            ("v", "1e39", "out of range"),
            ("d", "1,5", "one number"),
            ("d", "5%", "not a number"),
            ("v", "1,2", "each lane"),
            ("out", "7", "zeros:COUNT"),
            ("out", "values:1,2.5", "'2.5' is not a whole"),
            ("out", "values:1,,2", "'' is not a number"),
            ("out", "zeros:-1", "out of range"),
            ("out", "zeros:1,024", "commas"),
        ]:
            words = " ".join(f"{k}={v}" for k, v in {**right, name: value}.items())
            self.assertRegex(self.complaint("numbers", f"--range 1 {words}", 2), f"'{name}'")
            self.assertIn(cause, self.complaint("numbers", f"--range 1 {words}", 2))

    def test_wrong_names_and_types(self) -> None:
        self.save("x", np.zeros(4))
        for kernel, words, status, cause in [
            ("saxby", "", 2, "saxpy"),
            ("saxpy", "a=1 x=zeros:4", 2, "needs a value for 'y'"),
            ("saxpy", "a=1 x=zeros:4 z=zeros:4", 2, "no parameter 'z'; it takes real a, real* x"),
            ("saxpy", "a=1 a=2", 2, "two values"),
            ("saxpy", "a=1 x=x.npy y=zeros:4", 1, "holds float64, but 'x' (real*) needs float32"),
            ("saxpy", "a=1 x=absent.npy y=zeros:4", 1, "No such file"),
            ("saxpy", "a=1 x=zeros:1e15 y=zeros:4", 1, "largest buffer"),
            ("saxpy", "a=1 x=zeros:4 y=zeros:4 --save a=a.npy", 2, "neither a buffer"),
            ("saxpy", "a=1 x=zeros:4 y=zeros:4 --save y=y.txt", 2, "--save writes .npy"),
            ("saxpy", "a=1 x=zeros:4 y=zeros:4 --expect y=x.npy", 1, "float64"),
            ("saxpy", "a=1 x=zeros:4 y=zeros:4 --group 2,2", 2, "--range has 1"),
        ]:
            self.assertIn(cause, self.complaint(kernel, f"--range 4 {words}", status))

    def test_vectors_and_complex_numbers(self) -> None:
        z = np.array([1 + 2j, 3 - 1j], "c8")
        self.save("z", z)
        np.testing.assert_array_equal(self.result("square", "z", "--range 2 z=z.npy"), z * z)
        self.assertEqual(self.result("square", "z", "--range 5 z=zeros:5").shape, (5, 2))
        words = "--range 3 points=p.npy out=zeros:3"
        self.save("p", np.array([[2, 3, 6, 99]] * 3, "f4"))
        np.testing.assert_allclose(self.result("lengths", "out", words), [7, 7, 7], rtol=1e-6)
        self.save("p", np.ones((4, 3), "f4"))
        self.assertIn("fourth", self.complaint("lengths", words, 1))

    def test_structs(self) -> None:
        self.save("b", np.array([(1, (2, 3)), (4, (5, 6))], BODY))
        self.save("by", np.array((2, (0, 10)), BODY))
        moved = self.result("move", "bodies", "--range 2 bodies=b.npy by=by.npy")
        self.assertEqual(moved["place"].tolist(), [[2, 23], [5, 26]])
        self.assertIn("24 bytes", self.complaint("move", "--range 2 bodies=b.npy by=b.npy", 1))

    def test_local_memory_and_random_values(self) -> None:
        x = self.result("reverse", "x", "--range 64 --group 1 x=random:64 shared=local:1")
        self.assertTrue(len(set(x)) > 30 and x.min() >= 0 and x.max() < 100)
        words = "-D N=8 --range N*N --group N x=random:64 shared=local:group"
        np.testing.assert_array_equal(
            self.result("reverse", "x", words).reshape(8, 8), x.reshape(8, 8)[:, ::-1]
        )

    def test_images_and_samplers(self) -> None:
        picture = np.random.default_rng(2).integers(0, 256, (3, 5, 4), "u1")
        self.save("p", picture)
        words = "--range 5,3 out=zeros:3,5,4 in=unorm8:p.npy sampler="
        for sampler, mode in (("default", "edge"), ("address=clamp,filter=nearest", "constant")):
            wanted = np.pad(picture[:, 1:], ((0, 0), (0, 1), (0, 0)), mode) / 255
            found = self.result("shift", "out", words + sampler)
            np.testing.assert_allclose(found, wanted, rtol=1e-6)
        self.assertIn("nearest", self.complaint("shift", words + "filter=cubic", 2))
        words += "default"
        self.assertIn("unorm8:", self.complaint("shift", words.replace("unorm8:", ""), 2))
        self.save("p", picture[:, :, :3])
        self.assertIn("1, 2 or 4 channels", self.complaint("shift", words, 1))


class Reports(Case):
    def test_expectations(self) -> None:
        x = np.array([[1, np.nan], [np.inf, 1000]], "f4")
        self.save("x", x)
        words = ["run", KERNELS, "saxpy", "--range=4", "a=1", "x=x.npy", "y=zeros:2,2"]
        words += ["--expect", "y=e.npy"]
        for last, options, wrong in [
            (1000, [], 0),
            (1000.005, [], 0),
            (1000.5, [], 1),
            (1000.5, ["--rtol", "1e-3"], 0),
            (1000.5, ["--rtol", "0", "--atol", "0.5"], 0),
            (np.inf, ["--rtol", "1"], 1),
            (np.nan, ["--atol", "1e9"], 1),
        ]:
            x[1, 1] = last
            self.save("e", x)
            report = self.report(*words, *options, status=wrong)
            self.assertEqual(report["expected"][0]["wrong"], wrong)
        self.assertIn("first at [1, 1]: 1000 instead of nan", self.refusal(*words, status=1))

    def test_text_shows_the_output(self) -> None:
        self.save("x", np.arange(20, dtype="f4") / 10)
        words = ["run", KERNELS, "saxpy", "--range=20", "a=1", "x=x.npy", "y=zeros:20"]
        line = "  y float32 (20,): 0, 0.1, 0.2, 0.3, 0.4, 0.5 ... 1.9\n"
        self.assertIn(line, self.call(HEDDLE, *words).stdout)

    def test_printf_stays_out_of_the_json(self) -> None:
        words = ["run", KERNELS, "greet", "--range=1", "address=0"]
        self.assertEqual(self.call(HEDDLE, *words).stdout.count("hello\n"), 1)
        report = self.report(*words, "--repeat", "4")
        self.assertEqual(report["runs"], 4)
        self.assertTrue(0 < report["seconds"] <= report["median_seconds"])

    def test_crash_is_a_failure_with_a_message(self) -> None:
        message = self.complaint("greet", "--range 4096 address=8", 1)
        self.assertEqual((message.count("crashed"), message.count("HEDDLE_CHECK")), (1, 1))

    def test_says_when_the_device_cannot_check(self) -> None:
        self.environment.update(HEDDLE_CHECK="all", POCL_CACHE_DIR=str(self.folder))
        del self.environment["OCL_ICD_VENDORS"]
        for device, warns in (("heddle", False), ("pocl", True)):
            message = self.complaint("untouched", f"--range 1 x=zeros:1 --device {device}", 0)
            self.assertEqual("checks nothing" in message, warns)


if __name__ == "__main__":
    unittest.main()
