"""Gives each fuzz target its seeds, and the inputs in found/. Usage: replay.py BUILD_FOLDER"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import seeds

HERE = Path(__file__).resolve().parent
BUILD = Path(sys.argv[1]).resolve()

with tempfile.TemporaryDirectory() as folder:
    seeds.write(BUILD, Path(folder))
    os.environ["HEDDLE_CACHE"] = f"{folder}/entries"
    for name in sorted(path.stem for path in HERE.glob("targets/*.c")):
        inputs = [*Path(name).iterdir(), *HERE.glob(f"found/{name}-*")]
        done = subprocess.run([BUILD / f"tests/fuzz-{name}", *inputs], capture_output=True)
        assert inputs and done.returncode == 0, done.stderr[-4000:].decode(errors="replace")
        print(f"{name}: {len(inputs)} inputs")
