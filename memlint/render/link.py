"""What `link` says."""

from __future__ import annotations

from collections.abc import Iterator

from memlint.render.terminal import bold, safe
from memlint.rules.base import plural, some
from memlint.setup.importing import Imported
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
    if done.gate:
        yield "gate", f"commits in {done.memory} are checked"
    yield "agent", f"Claude Code's memory and hooks are set in {done.wired.settings}, from its next session"
    if done.wired.skills:
        yield "skills", ", ".join(done.wired.skills)
    if done.wired.kept_skills:
        yield "kept", f"your own skills of these names: {', '.join(done.wired.kept_skills)}"
    if done.imported:
        yield from _import_rows(done.imported)
    yield (
        "sync",
        "as each session starts and ends"
        if done.sync
        else "only when you run it; `memlint link --sync` does it in each session",
    )
    yield "undo", "memlint uninstall"


def _import_rows(imported: Imported) -> Iterator[tuple[str, str]]:
    if imported.files:
        yield "imported", f"{plural(imported.notes, 'note')} and their index from {imported.source}, which is untouched"
    if imported.files and imported.is_personal:
        yield "", f"to your personal store, since this is a team's repository: {imported.destination}"
    for name, copy in imported.renamed.items():
        yield "", f"{name} was taken, so the other text is in {copy}"
    for name, why in imported.held.items():
        yield "held back", f"{name}, since {why}. Mend it there, and link again"
    if imported.commit_problem:
        yield "", f"but not committed: {imported.commit_problem}. Mend that, then run `SKIP=memlint git commit` there"
