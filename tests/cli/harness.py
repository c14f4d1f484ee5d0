"""What the command's tests share. Each is run as: NAME.py BUILD_FOLDER [TEST...]"""

import contextlib
import json
import os
import pty
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

FIXTURES = Path(__file__).resolve().parent / "fixtures"
BUILD = Path(sys.argv.pop(1)).resolve()
HEDDLE = BUILD / "bin/heddle"
LIBRARY = BUILD / "lib/libheddle-opencl.so.0"
OTHER_VENDOR = BUILD / "tests/libother-vendor.so"
# Builds and checks a kernel on the first platform, and fails unless that is Heddle.
PROGRAM = BUILD / "tests/case_early_return"


class Base(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.vendors = self.folder / "vendors"
        self.vendors.mkdir()
        self.environment = {**os.environ, "OCL_ICD_VENDORS": str(self.vendors)}
        for name in ("HEDDLE_DEVICE", "HEDDLE_TRACE", "NO_COLOR"):
            self.environment.pop(name, None)

    def register(self, library: Path) -> None:
        (self.vendors / f"{library.stem}.icd").write_text(f"{library}\n")

    def call(self, *words: str | Path, status: int = 0) -> subprocess.CompletedProcess[str]:
        done = subprocess.run(
            words, env=self.environment, cwd=self.folder, capture_output=True, text=True, timeout=60
        )
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def platforms(self, heddle: Path = HEDDLE) -> list[str]:
        listing = json.loads(self.call(heddle, "devices", "--json").stdout)
        return [platform["name"] for platform in listing["platforms"]]

    def write(self, name: str, text: str) -> Path:
        (self.folder / name).write_bytes(text.encode())
        return self.folder / name

    def report(self, *words: str | Path, status: int = 0) -> Any:
        return json.loads(self.call(HEDDLE, *words, "--json", status=status).stdout)

    def refusal(self, *words: str | Path, status: int) -> str:
        return self.call(HEDDLE, *words, status=status).stderr

    def on_terminal(self, *words: str | Path) -> str:
        ours, theirs = pty.openpty()
        environment = {**self.environment, "TERM": "xterm"}
        output = b""
        with subprocess.Popen(
            [HEDDLE, *words], env=environment, cwd=self.folder, stdout=theirs, stderr=theirs
        ):
            os.close(theirs)
            with contextlib.suppress(OSError):  # which is how a terminal ends
                while piece := os.read(ours, 4096):
                    output += piece
        os.close(ours)
        return output.decode()
