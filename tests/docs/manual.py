"""The manual's pages and their fenced blocks."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
DOCS = {file.name: file for file in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}


def text(name):
    return DOCS[name].read_text("utf-8")


def blocks(name, language):
    found = re.findall(r"^```(\w*)\n(.*?)^```", text(name), re.DOTALL | re.MULTILINE)
    return [code for tag, code in found if tag == language]


def having(language):
    return [name for name in DOCS if blocks(name, language)]
