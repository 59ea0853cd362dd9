"""What `link` says."""

from __future__ import annotations

from collections.abc import Iterator

from memlint.render.terminal import bold, safe
from memlint.rules.base import some
from memlint.setup.link import Linked


def link_text(done: Linked) -> str:
    memory = "its own memory" if done.memory == done.project else done.memory
    rows = [f"  {label:<9} {safe(text)}" for label, text in _rows(done)]
    return "\n".join([bold(safe(f"Linked {done.project} to {memory}")), *rows])


def _rows(done: Linked) -> Iterator[tuple[str, str]]:
    if done.scope:
        yield "scope", f"{done.scope}{' (new, and not yet committed)' if done.created else ''}"
        yield "sees", "that scope and the top level"
    yield "notes", f"go to {done.memory / done.store}"
    if done.unused:
        yield "unused", f"this project's own notes in {some(done.unused)}; `memlint link .` goes back to them"
