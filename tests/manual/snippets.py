"""Usage: snippets.py BUILD_FOLDER [FLAGS]. Follows each page of the manual.
docs/contributing.md says what each kind of block means."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from pages import PAGES, ROOT, fenced_blocks

BUILD, FLAGS = sys.argv[1], " ".join(sys.argv[2:3])
MEASURE = r"[0-9.]+ ?(?:[num]?s\b|%|GB/s)"


def squeeze(text):
    return " ".join(text.split())


def matches(shown, printed):
    """Spacing, times and what "..." stands for may differ."""
    shown, printed = (re.sub(MEASURE, "MEASURE", squeeze(text)) for text in (shown, printed))
    return re.fullmatch(".*".join(map(re.escape, re.split(r" ?\.\.\. ?", shown))), printed)


class Snippets(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        install = ["cmake", "--install", BUILD, "--prefix", cls.folder]
        subprocess.run(install, stdout=subprocess.DEVNULL, check=True)
        wrappers = {
            name: f"/usr/bin/{name} -Wall -Wextra -Werror {FLAGS}" for name in ("cc", "mpicc")
        }
        wrappers["mpirun"] = f"""sh -c 'shift; exec "$0" "$@"' {ROOT}/tests/mpi/launch"""
        if "address" in FLAGS:
            wrappers["clinfo"] = (
                'env LD_PRELOAD="$(cc -print-file-name=libasan.so)" /usr/bin/clinfo'
            )
        for name, command in wrappers.items():
            (cls.folder / "bin" / name).write_text(f'#!/bin/sh\nexec {command} "$@"\n')
            (cls.folder / "bin" / name).chmod(0o755)
        (cls.folder / "vendors").mkdir()
        os.environ.pop("HEDDLE_DEVICE", None)
        os.environ["OCL_ICD_VENDORS"] = str(cls.folder / "vendors")
        os.environ["PATH"] = f"{cls.folder}/bin:{os.environ['PATH']}"
        os.environ["PKG_CONFIG_PATH"] = str(cls.folder / "lib/pkgconfig")

    def run_session(self, text, folder):
        """Returns the commands."""
        self.assertTrue(text.startswith("$ "))
        steps = re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE)
        for command, shown in steps:
            done = subprocess.run(
                ["bash", "-o", "pipefail", "-c", command],
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                timeout=120,
            )
            if done.returncode or not matches(shown or "...", done.stdout):
                self.fail(f"$ {command}\nended with {done.returncode}, after:\n{done.stdout}")
        return " ".join(command for command, _ in steps)

    def follow(self, page):
        folder = shutil.copytree(ROOT / "examples", self.folder / page.stem)
        unused = set()
        for block in fenced_blocks(page):
            heading, _, rest = block.text.partition("\n")
            with self.subTest(f"{page.name}:{block.line}"):
                if block.language == "console":
                    unused -= set(self.run_session(block.text, folder).split())
                elif quoted := re.fullmatch(r"/\* From (\S+) \*/", heading):
                    source = squeeze((ROOT / quoted[1]).read_text())
                    for piece in re.split(r"^ *\.\.\.\n", rest, flags=re.MULTILINE):
                        self.assertTrue(squeeze(piece) in source, f"the file lacks:\n{piece}")
                elif named := re.match(r"(?:/\*|%|#) ([\w-]+\.\w+)", heading):
                    (folder / named[1]).write_text(block.text)
                    unused.add(named[1])
                else:
                    self.fail("the block names no file")
        self.assertFalse(unused, f"no command of {page.name} uses these")

    def test_every_page(self):
        for page in PAGES:
            if "$ mpi" not in page.read_text() or (self.folder / "lib/libheddle-mpi.so").exists():
                self.follow(page)

    def test_a_difference_in_output_is_noticed(self):
        self.assertTrue(matches("took 2 ms\n...\nsum  7", "took 31.5 us\nmore\nsum 7\n"))
        self.assertFalse(matches("took 2 ms\n...\nsum 7", "took 2 ms\nsum 8"))
        self.assertFalse(matches("sum 7", "warning\nsum 7"))


unittest.main(argv=sys.argv[:1])
