"""Usage: reference.py BUILD_FOLDER. The manual has every public name, and no stale one."""

import re
import subprocess
import sys
import unittest
from pathlib import Path

from pages import PAGES, ROOT, indented_blocks, prose

BUILD = Path(sys.argv[1])
DOCS = ROOT / "docs"
MAN_PAGE = (BUILD / "share/man/man1/heddle.1").read_text().replace("\\-", "-")


def output(*words):
    return subprocess.run(words, stdout=subprocess.PIPE, text=True, check=True).stdout


def text_below(*folders):
    paths = (path for folder in folders for path in (ROOT / folder).rglob("*"))
    return "".join(path.read_text() for path in paths if path.suffix in (".c", ".h", ".cl"))


def options_in(text):
    return set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", text))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


COMMANDS = re.findall(r"^  ([a-z]+) ", output(BUILD / "bin/heddle", "--help"), re.MULTILINE)
OPTIONS = {name: options_in(output(BUILD / "bin/heddle", name, "--help")) for name in COMMANDS}


class Reference(unittest.TestCase):
    def assert_all_in(self, names, text):
        self.assertTrue(names)
        self.assertEqual(set(names) - set(re.findall(r"(?<![\w-])[\w-]+", text)), set())

    def test_what_scripts_write_is_current(self):
        for script, name in (("index-headers", "reference.md"), ("draw-chart", "performance.svg")):
            fresh = output(ROOT / "scripts" / script, "/dev/stdout")
            self.assertTrue((DOCS / name).read_text() == fresh, f"run scripts/{script}")

    def test_every_exported_function_is_listed(self):
        libraries = {path.resolve() for path in BUILD.glob("lib/libheddle*.so")}
        symbols = output("nm", "--dynamic", "--defined-only", *libraries)
        public = re.findall(r" T (hd_(?!private_|runtime_internals)\w+)", symbols)
        self.assert_all_in(public, prose(DOCS / "reference.md"))

    def test_every_command_and_option_is_described(self):
        self.assertIn("solve", COMMANDS)
        self.assertEqual(re.findall(r"\n .*", MAN_PAGE), [], "two spaces must follow each term")
        for name, options in OPTIONS.items():
            self.assertIn(f"\n.SS heddle {name} ", MAN_PAGE)
            self.assertIn(f"heddle-{name}", anchors(DOCS / "command.md"))
            self.assert_all_in(options, re.sub(r"\\f[BR]", " ", MAN_PAGE))
            self.assert_all_in(options, (DOCS / "command.md").read_text())

    def test_every_variable_is_described(self):
        variables = re.findall(r'"(HEDDLE_[A-Z]+)"', text_below("src"))
        self.assert_all_in(variables, MAN_PAGE)
        self.assert_all_in(variables, prose(DOCS / "command.md"))

    def test_names_in_the_text_exist(self):
        names = re.findall(r"\b(?:hd|HD)_\w*[^\W_]\b", "".join(map(prose, PAGES)))
        self.assert_all_in(
            [name for name in names if "_X_" not in name], text_below("include", "src")
        )

    def test_links_lead_somewhere_and_to_every_page(self):
        for page in PAGES:
            for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose(page)):
                with self.subTest(f"{page.name}: {path}#{anchor}"):
                    target = page.parent / (path or page.name)
                    self.assertTrue(target.exists())
                    self.assertTrue(not anchor or anchor in anchors(target))
        unlisted = [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in prose(PAGES[0])]
        self.assertEqual(unlisted, [], "the README lacks these")

    def test_commands_that_are_not_run_name_real_scripts_and_options(self):
        for page in PAGES:
            for line in "".join(indented_blocks(page)).replace("\\\n", "").splitlines():
                with self.subTest(f"{page.name}: {line.strip()}"):
                    for script in re.findall(r"(?<!\S)(?:bench|scripts|tests)/\S+", line):
                        self.assertTrue((ROOT / script).exists())
                    call = re.search(r"\bheddle (\w+)(.*?)(?: -- | build/|$)", line)
                    if call and call[1] in OPTIONS:
                        self.assertLessEqual(options_in(call[2]), OPTIONS[call[1]])


unittest.main(argv=sys.argv[:1])
