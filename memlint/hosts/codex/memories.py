"""Codex keeps one memory for all projects. Each of its task groups names the folder that it is about."""

import json
import os
import re
from codecs import BOM_UTF8
from pathlib import Path

from memlint.files import is_in_work_tree, read_file
from memlint.hosts.settings import OwnMemory
from memlint.notes.words import slugify

_GROUPS = "MEMORY.md"
_RAW = "raw_memories.md"  # from which it writes the rest
_GROUP_START = rb"(?m)^(?=# Task Group:)"
_FOLDERS = r"(?m)^applies_to:.*?cwd=([^;\r\n]*)"
_ANYWHERE = r"(?i)\W*(?:any|anywhere|all|global|general|\*)(?![\w-])"
_PATH = r"(?<![^\s`'\"])(?:~?/|[A-Za-z]:\\).*?(?=[`'\",]|\s+(?:and|or)\s|\s+\(|\s*$)"
_LIST_OF_GROUPS = rb"(?ms)^## What(?:'|\xe2\x80\x99)s in Memory.*?(?=^## |\Z)"  # of every project


def split_by_project(roots: list[Path], folder: Path) -> list[OwnMemory]:
    """Return the notes on one project, and those on no project in particular."""
    files = [file for file in sorted(folder.glob("*.md")) if file.name not in (_GROUPS, _RAW) and not file.is_symlink()]
    common = {file.stem.replace("_", " "): re.sub(_LIST_OF_GROUPS, b"", file.read_bytes()) for file in files}
    own: dict[str, bytes] = {}
    for group in re.split(_GROUP_START, (read_file(folder / _GROUPS) or b"").removeprefix(BOM_UTF8)):
        text = group.decode(errors="replace")
        title = "".join(re.findall("^# Task Group:(.*)", text)).strip() or "memory"
        folders = " and ".join(re.findall(_FOLDERS, text))
        is_common = not folders or (re.match(_ANYWHERE, folders) and not re.search(_PATH, folders))
        if is_common or _names(roots, folders):
            texts = common if is_common else own
            texts[title] = texts.get(title, b"") + group
    return [OwnMemory(folder, _notes(own, "project")), OwnMemory(folder, _notes(common, "user"), is_common=True)]


def folders_named(folder: Path) -> list[Path]:
    """Return the folders that any task group is about."""
    text = (read_file(folder / _GROUPS) or b"").decode(errors="replace")
    return [path for folders in re.findall(_FOLDERS, text) for path in _paths_in(folders)]


def _names(roots: list[Path], folders: str) -> bool:
    """Return whether Codex's words on where a group applies name a project: by a path in it, or else by its name."""
    if paths := _paths_in(folders):
        return any(is_in_work_tree(root, path) for root in roots for path in paths)
    return roots[0].name in re.findall(r"[\w.-]+", folders)


def _paths_in(folders: str) -> list[Path]:
    return [Path(os.path.realpath(os.path.expanduser(path))) for path in re.findall(_PATH, folders)]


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
