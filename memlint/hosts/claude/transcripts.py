"""Where Claude Code keeps its transcripts, which it files by launch directory."""

import os
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import IO

from memlint.hosts.claude.names import SLUG_LENGTH, claude_home, project_slug
from memlint.hosts.claude.rows import RowReader, parse_row, text_at
from memlint.hosts.claude.rows import own_words as own_words
from memlint.hosts.turns import MAX_LINE_BYTES, Launch, Line


def find(roots: Collection[Path]) -> list[Path]:
    patterns = ("*.jsonl", "*/subagents/**/*.jsonl")
    return [file for folder in _folders(roots) for pattern in patterns for file in folder.glob(pattern)]


def _folders(roots: Collection[Path]) -> list[Path]:
    prefixes = tuple(project_slug(root)[:SLUG_LENGTH] for root in roots)
    fixed = os.environ.get("CLAUDE_CODE_PROJECT_DIR_NAME")
    return [f for f in claude_home().glob("projects/*/") if f.name.startswith(prefixes) or f.name == fixed]


def with_subagents(transcript: Path) -> list[Path]:
    return [transcript, *sorted(transcript.with_suffix("").glob("subagents/**/*.jsonl"))]


def count_unreadable(roots: Collection[Path]) -> int:
    folders = sum(not os.access(folder, os.R_OK | os.X_OK) for folder in _folders(roots))
    return folders + sum(not (os.path.isfile(file) and os.access(file, os.R_OK)) for file in find(roots))


def owner(file: Path) -> tuple[Path, str]:
    for folder in file.parents[:3]:
        if folder.name == "subagents":
            return folder.parent.with_name(f"{folder.parent.name}.jsonl"), file.stem.removeprefix("agent-")
    return file, ""


def launch(file: Path) -> Launch | None:
    time = ""
    try:
        with file.open("rb") as stream:
            for row in filter(None, map(parse_row, _lines(stream))):
                time = time or text_at(row, "timestamp")
                if folder := text_at(row, "cwd"):
                    return Launch(time, Path(folder))
    except (FileNotFoundError, IsADirectoryError, PermissionError):
        pass
    return None


def read(stream: IO[bytes], session: str, agent: str) -> Iterator[Line]:
    reader = RowReader(session, agent)
    for line in _lines(stream):
        row = parse_row(line) if b'"message"' in line or b'"queued_command"' in line else {}
        # A last line without its end is still being written.
        yield Line(len(line), reader.turn(row) if row else None, row is None and line.endswith(b"\n"))


def _lines(stream: IO[bytes]) -> Iterator[bytes]:
    """Yield the stream's lines. One past the limit comes in pieces, which read as damaged."""
    return iter(lambda: stream.readline(MAX_LINE_BYTES), b"")
