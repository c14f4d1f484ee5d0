"""Reads the manual's pages and their blocks of code."""

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
INDENTED = re.compile(r"(?<=\n\n)(?: {4}.*\n|\n(?= {4}))+")


@dataclass
class Block:
    line: int
    language: str
    text: str


def fenced_blocks(page):
    text = page.read_text()
    return [Block(text.count("\n", 0, m.start()) + 1, *m.groups()) for m in FENCED.finditer(text)]


def prose(page):
    return FENCED.sub("", page.read_text())


def indented_blocks(page):
    return INDENTED.findall(prose(page))
