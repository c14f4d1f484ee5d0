"""What the scripts share: running a solver, and judging what it returns."""

from __future__ import annotations

import argparse
import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from formats import Matrix, read_vector

HERE = Path(__file__).resolve().parent
RTOL = 1e-8
REPORT_KEYS = [
    "converged",
    "iterations",
    "residual",
    "method",
    "preconditioner",
    "rows",
    "nonzeros",
]
TIME_KEYS = ["read_seconds", "setup_seconds", "solve_seconds"]

# One thread per rank, inside the caller's affinity mask, over shared memory and loopback alone.
MPI_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_plm": "isolated",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_oob_tcp_if_include": "lo",
}

Json = dict[str, Any]


class Failure(Exception):
    """A solver gave no answer."""


class Wrong(Failure):
    """A solver claimed an answer that does not hold."""


@dataclass
class Run:
    status: int  # negative for a signal
    seconds: float
    peak_rss_mib: float
    output: str
    messages: str

    def summary(self) -> str:
        ending = f"signal {-self.status}" if self.status < 0 else f"exit {self.status}"
        return ": ".join([ending, *self.messages.strip().splitlines()[-1:]])[:200]

    def report(self) -> Json:
        """The JSON object of a run that succeeded."""
        if self.status != 0:
            raise Failure(self.summary())
        with contextlib.suppress(ValueError):
            if isinstance(report := json.loads(self.output), dict):
                return report
        raise Failure("the output is not a JSON object")


def run(command: list[str], limit: float, env: dict[str, str] | None = None) -> Run:
    """Leaves no process behind."""
    with tempfile.TemporaryDirectory(prefix="solver-bench-") as folder:
        facts, out, err = (Path(folder, name) for name in ("facts", "out", "err"))
        with out.open("w") as stdout, err.open("w") as stderr:
            process = subprocess.Popen(
                [sys.executable, "-IS", str(HERE / "timed.py"), str(facts), *command],
                env={**os.environ, **(env or {})},
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
                preexec_fn=os.setpgrp,
            )
        try:
            process.wait(limit)
        except subprocess.TimeoutExpired:
            raise Failure(f"timeout after {limit:g} s") from None
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGTERM)  # mpirun needs a moment to end its ranks
                time.sleep(1)
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        if not facts.exists():
            raise Failure(f"cannot start {command[0]}")
        status, seconds, mib = facts.read_text().split()
        output, messages = (path.read_text(errors="replace") for path in (out, err))
        return Run(int(status), float(seconds), float(mib), output, messages)


def unwind_on_signals() -> None:
    """So that the running solver is ended too."""
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda received, _: sys.exit(128 + received))


def find_heddle() -> str | None:
    name = os.environ.get("HEDDLE")
    if name and not shutil.which(name):
        sys.exit(f"$HEDDLE is {name}, which is not a program")
    return shutil.which(name or "heddle")


def heddle_solve(matrix: Path, rhs: Path | None, x_file: Path, limit: float, ranks: int = 1) -> Run:
    x_file.unlink(missing_ok=True)
    command = [str(find_heddle()), "solve", str(matrix), "--json", "--output", str(x_file)]
    command += ["--rhs", str(rhs)] if rhs else []
    if ranks == 1:
        return run(command, limit)
    return run(["mpirun", "-n", str(ranks), *command], limit, MPI_ENVIRONMENT)


def heddle_answer(done: Run, x_file: Path) -> tuple[Json, np.ndarray]:
    """The report and the solution of a solve that succeeded."""
    report = done.report()
    if missing := [key for key in REPORT_KEYS + TIME_KEYS if key not in report]:
        raise Failure(f"the JSON lacks {', '.join(missing)}")
    if report["converged"] is not True:
        raise Failure("exit 0, but converged is not true")
    try:
        return report, read_vector(x_file)
    except (OSError, ValueError) as error:
        raise Failure(f"cannot read the solution: {error}") from error


def checked_residual(a: Matrix, x: np.ndarray, b: np.ndarray) -> float:
    """|b - A x| / |b|, in long double so that this check adds little rounding of its own."""
    if len(x) != a.shape[1] or not np.isfinite(x).all():
        raise Wrong(f"the solution is not {a.shape[1]} finite numbers")
    wide = x.astype(np.result_type(x, np.longdouble))
    error, scale = float(np.linalg.norm(b - a @ wide)), float(np.linalg.norm(b))
    residual = error / scale if scale else error
    if not error <= RTOL * scale:
        raise Wrong(f"the true residual is {residual:.3g}")
    return residual


def run_checks(
    about: str | None,
    index: str,
    check: Callable[[Path, Json, Path, float], str],
    applies: Callable[[Json], bool] = lambda entry: True,
) -> int:
    """The main function of a script that calls check(file, entry, scratch folder, limit) for each
    entry of DIR/index. A check returns a remark, or raises Failure."""
    parser = argparse.ArgumentParser(description=about)
    parser.add_argument("dir", type=Path)
    parser.add_argument("names", nargs="*", help="only these files")
    parser.add_argument("--timeout", type=float, default=20, help="seconds per file; default: 20")
    args = parser.parse_intermixed_args()
    if not (args.dir / index).is_file():
        parser.error(f"no {index} in {args.dir}")
    entries = json.loads((args.dir / index).read_text())
    known = [name for name, entry in entries.items() if applies(entry)]
    if not known or set(args.names) - set(known):
        parser.error(f"choose from: {', '.join(known) or 'nothing'}")
    names = args.names or known
    if absent := [name for name in names if not (args.dir / name).is_file()]:
        parser.error(f"not in {args.dir}: {', '.join(absent)}")
    if not find_heddle():
        parser.error("put heddle on PATH, or set $HEDDLE")

    unwind_on_signals()
    failed = 0
    for name in names:
        start = time.monotonic()
        with tempfile.TemporaryDirectory(prefix="solver-bench-") as scratch:
            try:
                path = args.dir.resolve() / name
                mark, note = "ok  ", check(path, entries[name], Path(scratch), args.timeout)
            except Failure as failure:
                mark, note, failed = "FAIL", str(failure), failed + 1
        print(f"{mark} {name:34} {time.monotonic() - start:5.1f}s  {note}", flush=True)
    print(f"{len(names) - failed} passed, {failed} failed")
    return int(failed > 0)
