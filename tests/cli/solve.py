"""heddle solve: its answers, its reports, its picture and its files."""

import gzip
import json
import os
import re
import subprocess
import unittest
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from harness import FIXTURES, HEDDLE, Base

SYSTEMS = FIXTURES / "systems"
BANNER = "%%MatrixMarket matrix coordinate real general\n"
SVG = "{http://www.w3.org/2000/svg}"
A = np.array([[4.0, 1, 0], [-2, 5, 0], [0, 3, 6]])


def read_column(path: Path) -> np.ndarray:
    lines = [line.split() for line in path.read_text().splitlines() if line[0] != "%"][1:]
    return np.array([complex(*map(float, line)) for line in lines])


def chain(side: int) -> np.ndarray:
    return 2 * np.eye(side) - np.eye(side, k=1) - np.eye(side, k=-1)


class Solve(Base):
    def setUp(self) -> None:
        super().setUp()
        entries = "".join(f"{i + 1} {j + 1} {A[i, j]}\n" for i, j in np.argwhere(A))
        self.matrix = self.write("a.mtx", f"{BANNER}3 3 7\n{entries}1 3 0\n")

    def solution(self, *words: str | Path) -> np.ndarray:
        self.call(HEDDLE, "solve", *words, "--output", "x.npy")
        return np.load(self.folder / "x.npy")

    def picture(self, *words: str | Path, status: int = 0) -> ElementTree.Element:
        self.call(HEDDLE, "solve", *words, "--plot", "p.svg", status=status)
        return ElementTree.parse(self.folder / "p.svg").getroot()

    def test_the_small_systems(self) -> None:
        for name, wanted in json.loads((SYSTEMS / "expected.json").read_text()).items():
            words = ["solve", SYSTEMS / name, "--output", f"x-{name}"]
            words += ["--rhs", SYSTEMS / wanted["rhs"]] if "rhs" in wanted else []
            with self.subTest(name):
                if "error" in wanted:
                    message = self.refusal(*words, status=1).replace(str(SYSTEMS / name), "")
                    self.assertRegex(message.lower(), "|".join(wanted["message_has_any"]))
                    if "line" in wanted:
                        self.assertIn(f"line {wanted['line']}:", message)
                    self.assertFalse((self.folder / f"x-{name}").exists())
                    continue
                self.assertTrue(self.report(*words)["converged"])
                x = np.array(wanted["x"]) + 1j * np.array(wanted.get("x_imag", 0))
                gap = read_column(self.folder / f"x-{name}") - x
                gap -= 0 if wanted.get("unique", True) else gap.mean()
                self.assertLessEqual(abs(gap).max(), 1e-6 * abs(x).max())

    def test_the_reports(self) -> None:
        words = ["a.mtx", "method=richardson", "step=0.2", "rtol=1e-3"]
        report = self.report("solve", *words)
        residual = np.linalg.norm(1 - A @ self.solution(*words)) / np.sqrt(3)
        self.assertAlmostEqual(report.pop("residual") / residual, 1)
        for part in ("read", "setup", "solve"):
            self.assertGreater(report.pop(f"{part}_seconds"), 0)
        steps, left = 0, np.ones(3)
        while np.linalg.norm(left) > 1e-3 * np.sqrt(3):
            steps, left = steps + 1, left - 0.2 * A @ left
        wanted = {
            "matrix": "a.mtx",
            "rows": 3,
            "columns": 3,
            "nonzeros": 6,
            "type": "double",
            "rhs": "all ones",
            "device": "host",
            "ranks": 1,
            "method": "richardson",
            "preconditioner": "none",
            "converged": True,
            "iterations": steps,
            "report": ["richardson, as asked"],
        }
        self.assertEqual(report, wanted)
        done = self.call(HEDDLE, "solve", *words)
        self.assertIn("a.mtx: 3 x 3, 6 nonzeros, double; b is all ones\n", done.stdout)
        self.assertIn(f"  solved: relative residual {residual:.2e} after {steps} it", done.stdout)
        self.assertEqual(done.stderr, "")

    def test_a_failure_is_reported(self) -> None:
        words = ["solve", "poisson2d:9", "method=cg", "max_iterations=2"]
        report = self.report(*words, status=1)
        self.assertEqual((report["converged"], report["error"]), (False, "HD_ERR_ITERATIONS"))
        done = self.call(HEDDLE, *words, status=1)
        self.assertIn("not solved", done.stdout)
        self.assertIn(report["message"], done.stderr)
        self.write("b.mtx", f"{BANNER}2 2 1\n1 1 1\n")
        report = self.report("solve", "b.mtx", status=1)
        self.assertEqual((report["error"], report["residual"]), ("HD_ERR_SINGULAR", None))

    def test_poisson_in_each_place_and_precision(self) -> None:
        plane = np.kron(chain(5), np.eye(5)) + np.kron(np.eye(5), chain(5))
        cube = np.kron(plane, np.eye(5)) + np.kron(np.eye(25), chain(5))
        for a, words, kind, tolerance in (
            (plane, ["poisson2d:5"], "f8", 1e-8),
            (cube, ["poisson3d:5", "--single", "rtol=1e-5"], "f4", 1e-5),
            (cube, ["poisson3d:5", "--device", "heddle", "method=cg"], "f8", 1e-8),
        ):
            x = self.solution(*words)
            self.assertEqual(x.dtype, kind)
            self.assertLessEqual(np.linalg.norm(1 - a @ x), tolerance * np.sqrt(len(x)))

    def test_numpy_vectors_in_and_out(self) -> None:
        b = np.array([1, -2, 3])
        for given in (b.astype("i2"), b.astype("f4")[:, None], b.astype(">f8"), b * (1 + 2j)):
            np.save(self.folder / "b.npy", given)
            x = self.solution("a.mtx", "--rhs", "b.npy")
            np.testing.assert_allclose(A @ x, given.ravel(), rtol=1e-7)
        report = self.report("solve", "a.mtx", "--rhs", "b.npy", "--start", "x.npy", "method=idr")
        self.assertEqual((report["iterations"], report["type"]), (0, "complex double"))
        np.savetxt(self.folder / "b.txt.gz", b, header="b")
        self.call(HEDDLE, "solve", "a.mtx", "--rhs", "b.txt.gz", "--output", "x.txt.gz")
        np.testing.assert_allclose(A @ np.loadtxt(self.folder / "x.txt.gz"), b, rtol=1e-7)
        for given, cause in (
            (np.ones(4), "has 4 entries, but the matrix has 3 rows"),
            (np.ones((3, 2)), "one column"),
            (np.array([1, np.nan, 1]), "[1] is not finite"),
            (np.full(3, 1e-60), "--single cannot hold"),
        ):
            np.save(self.folder / "b.npy", given)
            message = self.refusal("solve", "a.mtx", "--rhs", "b.npy", "--single", status=1)
            self.assertIn(cause, message)

    def test_a_file_s_own_right_hand_side(self) -> None:
        text = "t\n4 1 1 1 1\nRUA 2 2 2 0\n(3I2) (2I2) (2F4.1) (2F4.1)\nF 1 0\n"
        self.write("a.rua", text + " 1 2 3\n 1 2\n 2.0 4.0\n 6.0 2.0\n")
        np.testing.assert_allclose(self.solution("a.rua"), [3, 0.5])
        np.testing.assert_allclose(self.solution("a.rua", "--rhs", self.write("b", "2\n8")), [1, 2])

    def test_pipes(self) -> None:
        done = subprocess.run(
            [HEDDLE, "solve", "/dev/stdin", "--output", "/dev/stderr"],
            input=gzip.compress(self.matrix.read_bytes()),
            capture_output=True,
            check=True,
        )
        lines = done.stderr.decode().splitlines()
        self.assertEqual(lines[:2], ["%%MatrixMarket matrix array real general", "3 1"])
        self.assertRegex(lines[2], r"^\d\.\d{16}e-01$")
        np.testing.assert_allclose(A @ np.array(lines[2:], float), 1)

    def test_wrong_calls(self) -> None:
        np.save(self.folder / "complex.npy", np.ones(3, complex))
        (self.folder / "link").symlink_to("a.mtx")
        for words, status, cause in (
            ("", 2, "needs a matrix"),
            ("a.mtx b.mtx", 2, "follows --rhs"),
            ("a.mtx --method cg", 2, "as in method=cg"),
            ("a.mtx method=best", 2, "the choices are auto cg"),
            ("a.mtx --device nowhere", 2, "nowhere"),
            ("poisson3d:2000", 2, "from 1 to 1290"),
            ("a.mtx --output link", 2, "would replace the input"),
            ("a.mtx --output x --plot x", 2, "would replace x"),
            ("absent.mtx --plot p.PNG", 2, "--plot writes SVG, but the name 'p.PNG'"),
            ("absent.mtx --output x.csv", 2, "promises another format"),
            ("a.mtx memory=4GB", 2, "may end in k, M, G or T"),
            ("a.mtx memory=99999999T", 2, "may end in k, M, G or T"),
            ("a.mtx max_iterations=4k", 2, "cannot be '4k'"),
            ("a.mtx --output vendors", 2, "not of a folder"),
            ("a.mtx --rhs complex.npy --output x.TXT.gz", 2, "x is complex"),
            ("a.mtx --plot absent/p.svg", 1, "cannot write 'absent/p.svg'"),
            ("absent.mtx", 1, "cannot read 'absent.mtx'"),
        ):
            done = self.call(HEDDLE, "solve", *words.split(), status=status)
            self.assertIn(cause, done.stderr)
            self.assertEqual(done.stdout, "")
        self.assertIn("restart=30", self.call(HEDDLE, "solve", "--help").stdout)

    def test_a_file_is_replaced_whole_or_not_at_all(self) -> None:
        old = self.write("old", "kept\n")
        old.chmod(0o640)
        before = sorted(self.folder.iterdir())
        words = [HEDDLE, "solve", "poisson2d:20", "method=cg"]
        self.call(*words, "max_iterations=1", "--output", old, status=1)
        for option in ("--output", "--plot"):
            done = self.call("prlimit", "--fsize=2000", *words, option, old, status=1)
            self.assertIn("File too large", done.stderr)
        self.assertEqual(old.read_text(), "kept\n")
        self.call(*words, "--output", old)
        self.assertEqual((len(read_column(old)), old.stat().st_mode & 0o777), (400, 0o640))
        self.assertEqual(sorted(self.folder.iterdir()), before)

    def test_the_picture(self) -> None:
        """The residual halves in each step, so the curve is a straight line."""
        self.write("u.mtx", f"{BANNER}3 3 4\n1 1 0.5\n2 2 0.5\n3 3 0.5\n1 3 0\n")
        svg = self.picture("u.mtx", "method=richardson")
        (curve,) = svg.iter(f"{SVG}polyline")
        points = np.array([p.split(",") for p in curve.attrib["points"].split()[:-1]], float)
        self.assertEqual(len(points), 28)
        steps = np.diff(points, axis=0)
        self.assertTrue((steps > 0).all() and (np.ptp(steps, axis=0) < 0.3).all())
        (line,) = (path for path in svg.iter(f"{SVG}path") if "stroke-dasharray" in path.attrib)
        tolerance = float(re.split("[ h]", line.attrib["d"])[1])
        self.assertTrue(points[-2, 1] < tolerance < points[-1, 1])
        (pattern,) = svg.iter(f"{SVG}g")
        cells = re.findall(r"M(\d+) (\d+)h1", "".join(path.attrib["d"] for path in pattern))
        self.assertEqual(sorted(cells), [("0", "0"), ("1", "1"), ("2", "0"), ("2", "2")])

    def test_the_picture_of_a_long_failure_is_small(self) -> None:
        svg = self.picture("poisson2d:30", "method=richardson", "step=0.01", status=1)
        self.assertIn("reached max_iterations", "".join(svg.itertext()))
        self.assertLess((self.folder / "p.svg").stat().st_size, 40000)

    def test_names_stay_text(self) -> None:
        name = os.fsdecode(b"<script>&'\"%s%n$(x) k=v\\\x1b[2J\n\xc3\xa9\xff.mtx")
        shown = "<script>&'\"%s%n$(x) k=v\\\ufffd[2J\ufffd\xe9\ufffd.mtx"
        self.matrix.rename(self.folder / name)
        self.assertEqual(self.report("solve", name)["matrix"], name.replace("\udcff", "\ufffd"))
        self.assertTrue(self.call(HEDDLE, "solve", name).stdout.startswith(shown + ": 3 x 3"))
        self.assertIn(shown, [text.text for text in self.picture(name).iter(f"{SVG}text")])
        self.call(HEDDLE, "solve", name, "--output", "x" + name)
        np.testing.assert_allclose(A @ read_column(self.folder / f"x{name}"), 1)

    def test_wrong_variables_are_named_once(self) -> None:
        self.environment |= {"HEDDLE_DEBUG": "nope", "HEDDLE_THREADS": "many"}
        for place in [], ["--device", "heddle"]:
            said = self.call(HEDDLE, "solve", "poisson2d:1", "method=lu", *place).stderr
            self.assertEqual(said.count("HEDDLE_DEBUG has no flag 'nope'"), 1)
            self.assertEqual(said.count("HEDDLE_THREADS is 'many'"), 1)

    def test_progress_on_a_terminal(self) -> None:
        words = "solve poisson2d:30 method=richardson step=1e-9 patience=0 max_iterations=1e7"
        ours, theirs = os.openpty()
        environment = {**self.environment, "TERM": "xterm"}
        with subprocess.Popen([HEDDLE, *words.split()], env=environment, stderr=theirs) as solving:
            os.close(theirs)
            try:
                shown = os.read(ours, 4096).decode()
            finally:
                solving.kill()
                os.close(ours)
        self.assertRegex(shown, r"0% richardson, iteration \d+, residual 1.0e\+00")


if __name__ == "__main__":
    unittest.main()
