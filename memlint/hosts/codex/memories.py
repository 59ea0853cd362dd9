"""Codex keeps one memory for all projects. Each of its task groups names the folder that it is about."""

import json
import os
import re
from codecs import BOM_UTF8
from pathlib import Path

from memlint.files import read_file
from memlint.hosts.settings import OwnMemory
from memlint.notes.words import slugify

_GROUPS = "MEMORY.md"
_RAW = "raw_memories.md"  # from which it writes the rest
_GROUP_START = rb"(?m)^(?=# Task Group:)"
_FOLDERS = r"(?m)^applies_to:.*?cwd=([^;\r\n]*)"
_PATH = r"(?<![^\s`'\"])(?:~?/|[A-Za-z]:\\).*?(?=[`'\",]|\s+(?:and|or)\s|\s+\(|\s*$)"
_LIST_OF_GROUPS = rb"(?ms)^## What(?:'|\xe2\x80\x99)s in Memory.*?(?=^## |\Z)"  # of every project


def sorted_out(main: Path, folder: Path) -> list[OwnMemory]:
    """Return the notes on one project, and those on no project in particular."""
    files = [file for file in sorted(folder.glob("*.md")) if file.name not in (_GROUPS, _RAW) and not file.is_symlink()]
    common = {file.stem.replace("_", " "): re.sub(_LIST_OF_GROUPS, b"", file.read_bytes()) for file in files}
    own: dict[str, bytes] = {}
    for group in re.split(_GROUP_START, (read_file(folder / _GROUPS) or b"").removeprefix(BOM_UTF8)):
        text = group.decode(errors="replace")
        places = [Path(os.path.expanduser(p)) for line in re.findall(_FOLDERS, text) for p in re.findall(_PATH, line)]
        if not places or any(place.resolve().is_relative_to(main) for place in places):
            texts, title = (
                own if places else common,
                "".join(re.findall("^# Task Group:(.*)", text)).strip() or "memory",
            )
            texts[title] = texts.get(title, b"") + group
    return [OwnMemory(folder, _notes(own, "project")), OwnMemory(folder, _notes(common, "user"), is_common=True)]


def _notes(texts: dict[str, bytes], kind: str) -> dict[str, bytes]:
    """Return a note, by its file's name, for each text that is more than headings."""
    notes: dict[str, bytes] = {}
    for title, data in texts.items():
        name, description = f"codex-{slugify(title)}", json.dumps(f"From Codex: {title}", ensure_ascii=False)
        header = f"---\nname: {name}\ndescription: {description}\ntype: {kind}\n---\n\n".encode(errors="replace")
        if re.search(rb"(?m)^[^#\s]", data):
            start = notes.get(f"{name}.md", b"" if data.startswith(b"---") else header)
            notes[f"{name}.md"] = start + data.removeprefix(BOM_UTF8).rstrip() + b"\n"
    return notes
