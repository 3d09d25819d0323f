"""The manual's pages, and the examples on them."""

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
_FENCED = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Block:
    language: str
    code: str


def blocks(page, *languages):
    found = (Block(*parts) for parts in _FENCED.findall(page.read_text("utf-8")))
    return [block for block in found if block.language in languages]


def prose(page):
    return _FENCED.sub("", page.read_text("utf-8"))


def pages_with(*languages):
    return [page for page in PAGES if blocks(page, *languages)]


def shell_lines(block):
    return [line.strip().removeprefix("uv run ") for line in block.code.replace("\\\n", "").splitlines()]


def page_name(page):
    return page.name
