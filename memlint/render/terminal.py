"""Styles and tables for a terminal."""

import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

from memlint.notes.text import on_one_line

COLOURS = {"error": "red", "warning": "yellow", "info": "blue"}


def width(text: str) -> int:
    """Return how many cells of a terminal the text takes."""
    if text.isascii():
        return len(text)
    return sum(0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)


def style(text: str, **how: Any) -> str:
    """Return styled text. It imports click late, since most hooks style nothing."""
    import click

    return click.style(text, **how)


def bold(text: str) -> str:
    return style(text, bold=True)


def dim(text: str) -> str:
    return style(text, dim=True)


def coloured(text: str, severity: str) -> str:
    return style(text, fg=COLOURS[severity], bold=True)


def table(header: Sequence[str], rows: Sequence[Sequence[str | int]], indent: str = "  ") -> list[str]:
    """Return aligned lines, with numbers to the right."""
    cells = [
        list(header),
        *([f"{cell:,}" if isinstance(cell, int) else on_one_line(cell) for cell in row] for row in rows),
    ]
    widths = [max(map(width, column)) for column in zip(*cells, strict=True)]
    numeric = [any(isinstance(row[column], int) for row in rows) for column in range(len(header))]

    def line(row: list[str]) -> str:
        pads = [" " * (size - width(cell)) for cell, size in zip(row, widths, strict=True)]
        aligned = (pad + cell if right else cell + pad for cell, pad, right in zip(row, pads, numeric, strict=True))
        return (indent + "  ".join(aligned)).rstrip()

    return [dim(line(cells[0])), *map(line, cells[1:])]


def diff_text(files: Mapping[str, str]) -> str:
    """Return the files' unified diffs, coloured."""
    colours = {"+": "green", "-": "red", "@": "cyan"}
    lines = "".join(files.values()).split("\n")
    return "\n".join(style(line, fg=colours[line[0]]) if line[:1] in colours else line for line in lines)
