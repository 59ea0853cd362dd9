"""The user's own Claude Code files, outside any repository."""

from __future__ import annotations

import os
from pathlib import Path

from memlint.git.blobs import MAX_BYTES
from memlint.hosts.loading import loaded_text
from memlint.memory.loading import MAX_HOPS, Loaded
from memlint.notes.document import Document
from memlint.notes.limits import Unreadable
from memlint.notes.links import imports
from memlint.notes.words import estimate_tokens
from memlint.storage.facts import has_paths


def claude_home() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")


def user_instructions() -> list[Loaded]:
    """What loads in every project: `~/.claude/CLAUDE.md`, the user's rules, and their imports."""
    home = claude_home()
    level: list[tuple[Path, str | None]] = [
        (path, None) for path in (home / "CLAUDE.md", *sorted(home.glob("rules/**/*.md")))
    ]
    seen, loaded = set(), []
    for _ in range(MAX_HOPS + 1):
        files, level = level, []
        for path, via in files:
            if not os.path.isfile(path) or path.resolve() in seen or path.stat().st_size > MAX_BYTES:
                continue
            seen.add(path.resolve())
            shown = f"~/{path.relative_to(Path.home()).as_posix()}" if path.is_relative_to(Path.home()) else str(path)
            try:
                document = Document(shown, path.read_bytes())
                level += [(path.parent / os.path.expanduser(link.target), shown) for link in imports(document)]
                if via or path.name == "CLAUDE.md" or not has_paths(document):
                    loaded.append(Loaded(shown, "user", estimate_tokens(loaded_text(document)), via))
            except (OSError, Unreadable):
                continue  # the host can't load it either
    return loaded
