"""heddle solve under a launcher. Run as: command.py BUILD_FOLDER METIS [TEST...]"""

import gzip
import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np

HEDDLE = Path(sys.argv.pop(1)).resolve() / "bin/heddle"
METIS = sys.argv.pop(1) == "1"
TESTS = Path(__file__).resolve().parents[2]


def laplacian(side):
    line = 2 * np.eye(side) - np.eye(side, k=1) - np.eye(side, k=-1)
    return np.kron(line, np.eye(side)) + np.kron(np.eye(side), line)


class Command(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.random = np.random.default_rng(9)

    def solve(self, ranks, *words, status=0):
        launcher = [TESTS / "mpi/launch", str(ranks)] if ranks > 1 else []
        done = subprocess.run(
            [*launcher, HEDDLE, "solve", *words],
            cwd=self.folder,
            # Otherwise the launcher waits a second before it ends a job that has failed.
            env={**os.environ, "OMPI_MCA_odls_base_sigkill_timeout": "0"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=60,
        )
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def refusal(self, ranks, *words, status=1):
        lines = self.solve(ranks, *words, status=status).stderr.splitlines()
        (message,) = [line for line in lines if "heddle solve:" in line]
        return message

    def write(self, name, a, kind="real general", end="\n"):
        stored = a if "general" in kind else np.tril(a)
        places = self.random.permutation(np.argwhere(stored))
        parts = 2 if "complex" in kind else 1
        lines = [f"%%MatrixMarket matrix coordinate {kind}", f"{len(a)} {len(a)} {len(places)}"]
        for i, j in places:
            numbers = [float(a[i, j].real), float(a[i, j].imag)][:parts]
            lines.append(" ".join(map(str, [i + 1, j + 1, *numbers])))
        data = end.join(lines).encode()
        (self.folder / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)

    def check(self, ranks, name, a, *words, rtol=1e-8):
        b = self.random.normal(size=len(a))
        np.save(self.folder / "b.npy", b)
        words = (name, "--rhs", "b.npy", "--output", "x.npy", "--json", f"rtol={rtol}", *words)
        report = json.loads(self.solve(ranks, *words).stdout)
        residual = np.linalg.norm(b - a @ np.load(self.folder / "x.npy")) / np.linalg.norm(b)
        self.assertLessEqual(residual, rtol)
        facts = [report[key] for key in ("ranks", "rows", "nonzeros")]
        self.assertEqual(facts, [ranks, len(a), np.count_nonzero(a)])
        return report

    def test_reads_files_in_stretches_or_whole(self):
        a = laplacian(9)
        skew = np.triu(a, 1) - np.tril(a, -1)
        self.write("h.mtx", a + 0.25j * skew + np.eye(81), "complex hermitian", "\r\n")
        self.check(4, "h.mtx", a + 0.25j * skew + np.eye(81), "--partition", "rows")
        self.write("g.mtx.gz", a + skew / 2)
        np.save(self.folder / "start.npy", np.ones(81))
        self.check(3, "g.mtx.gz", a + skew / 2, "--single", "--start", "start.npy", rtol=1e-4)
        self.write("few.mtx", np.array([[0, -2.0], [2, 0]]), "real skew-symmetric", "\r")
        self.check(4, "few.mtx", np.array([[0, -2.0], [2, 0]]))

    def test_partitions_a_scattered_matrix(self):
        order = self.random.permutation(900)
        a = laplacian(30)[order][:, order]
        self.write("a.mtx", a, "real symmetric")
        words = ("method=cg", "preconditioner=schwarz", "overlap=0", "inner.preconditioner=ic")
        plain = self.check(3, "a.mtx", a, *words, "--partition", "rows")
        better = self.check(3, "a.mtx", a, *words, "--partition", "metis" if METIS else "auto")
        self.assertLess(better["iterations"], 0.8 * plain["iterations"])
        if not METIS:
            self.assertIn("leaves out", self.refusal(2, "a.mtx", "--partition", "metis"))

    def test_takes_a_files_own_right_hand_side(self):
        (self.folder / "a.rua").write_text(
            f"{'A system with its own b':72}{'KEY':8}\n"
            + "".join(f"{n:14}" for n in (4, 1, 1, 1, 1))
            + f"\n{'RUA':14}"
            + "".join(f"{n:14}" for n in (3, 3, 3, 0))
            + f"\n{'(4I2)':16}{'(3I2)':16}{'(3F4.1)':20}{'(3F4.1)':20}\n{'F':14}{1:14}{0:14}\n"
            + " 1 2 3 4\n 3 1 2\n 1.0 2.0 4.0\n 6.0 8.0 5.0\n"
        )
        self.solve(2, "a.rua", "--output", "x.txt", "--plot", "x.svg")
        np.testing.assert_allclose(np.loadtxt(self.folder / "x.txt"), [5, 3, 2])
        self.assertIn("not drawn across ranks", (self.folder / "x.svg").read_text())

    def test_fails_once_with_the_usual_message(self):
        self.write("a.mtx", laplacian(6))
        lines = (self.folder / "a.mtx").read_text().splitlines()
        (self.folder / "bad.mtx").write_text("\n".join([*lines[:149], "1 2 x", *lines[150:]]))
        self.assertIn("bad.mtx, line 150: 'x' is not a number", self.refusal(3, "bad.mtx"))
        (self.folder / "both.mtx").write_text("\n".join(lines).replace("general", "symmetric"))
        self.assertIn("stores both triangles", self.refusal(2, "both.mtx"))
        self.assertIn("cannot read 'none'", self.refusal(2, "a.mtx", "--rhs", "none"))
        self.assertIn("no method 'x'", self.refusal(2, "a.mtx", "method=x", status=2))
        self.assertIn("max_iterations", self.refusal(2, "a.mtx", "method=cg", "max_iterations=1"))

    def test_multigrid_keeps_its_iterations_on_16_ranks(self):
        one, many = (json.loads(self.solve(n, "poisson3d:64", "--json").stdout) for n in (1, 16))
        self.assertEqual([many["preconditioner"], many["nonzeros"]], ["amg", one["nonzeros"]])
        self.assertLessEqual(many["iterations"], 1.25 * one["iterations"])
        self.assertRegex(many["report"][1], r"ranks by level: 16 .* 1$")


if __name__ == "__main__":
    unittest.main()
