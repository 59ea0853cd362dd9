"""What `link` says."""

from collections.abc import Iterator

from memlint.notes.text import join_first, plural
from memlint.render.findings import tally
from memlint.render.terminal import bold
from memlint.setup.importing import Imported
from memlint.setup.link import Linked


def link_text(done: Linked) -> str:
    memory = "its own memory" if done.memory == done.project else done.memory
    rows = [f"  {label:<9} {text}" for label, text in _rows(done)]
    return "\n".join([bold(f"Linked {done.project} to {memory}"), *rows])


def _rows(done: Linked) -> Iterator[tuple[str, str]]:
    if done.scope:
        yield "scope", f"{done.scope}{' (new, and not yet committed)' if done.created else ''}"
        yield "sees", "that scope and the top level"
    yield "notes", f"go to {done.memory / done.store}"
    if done.unused:
        yield "unused", f"this project's own notes in {join_first(done.unused)}; `memlint link .` goes back to them"
        yield "", "to have both, go back, and link the other with `--shared`"
    yield from (("shared", f"{name}, in {folder}; `memlint sync` updates it") for name, folder in done.shared.items())
    yield from (("to do", notice) for notice in done.notices)
    if done.shared_folder:
        yield (
            "unused",
            f"the notes in {done.shared_folder}, which other projects may share; copy over those of this one",
        )
    if done.gate:
        yield "gate", f"commits in {done.memory} are checked"
    for agent in done.wired.agents:
        yield "agent", f"{agent.name}, from its next session, through {', '.join(map(str, agent.files))}"
        yield from (("to do", step) for step in agent.to_do)
    yield from (("skipped", f"{name}: {why}") for name, why in done.skipped.items())
    if done.wired.skills:
        yield "skills", ", ".join(done.wired.skills)
    if done.wired.kept_skills:
        yield "kept", f"your own skills of these names: {', '.join(done.wired.kept_skills)}"
    for imported in filter(None, [done.imported, *done.other_imports]):
        yield from _import_rows(imported)
    if done.doubled_in:
        yield "doubled", f"your personal store has such notes too, and is still loaded: {done.doubled_in}"
    yield (
        "sync",
        "as each session starts and ends"
        if done.sync
        else "only when you run it; `memlint link --sync` does it in each session",
    )
    yield "undo", "memlint uninstall"


def _import_rows(imported: Imported) -> Iterator[tuple[str, str]]:
    if imported.files:
        what = plural(imported.notes, "note") if imported.notes else "index lines"
        yield "imported", f"{what} from {imported.source}, which is untouched"
    if imported.files and imported.is_personal:
        yield "", f"to your personal store, which no team sees: {imported.destination}"
    for name, copy in imported.renamed.items():
        yield "", f"{name} was taken, so the other text is in {copy}"
    if imported.findings:
        where = ", run in that folder," if imported.is_personal else ""
        yield (
            "findings",
            f"{tally(imported.findings)}; they block no commit, and `memlint curate`{where} goes through them",
        )
    yield from import_problems(imported, "link again")


def import_problems(imported: Imported, again: str) -> Iterator[tuple[str, str]]:
    if problem := imported.commit_problem:
        yield "not committed", f"{problem}. Mend that, then run `SKIP=memlint git commit` in {imported.destination}"
    if imported.uncommitted:
        yield "not committed", f"{join_first(imported.uncommitted)}, since it has changes of yours too"
    for name, why in imported.held.items():
        yield "held back", f"{imported.source / name}. {why} Mend it there, and {again}"
    if imported.left:
        yield "left", f"{join_first(imported.left)} in {imported.source}: only markdown is imported, and no symlink"
