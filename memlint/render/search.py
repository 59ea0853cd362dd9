"""Search results, and the archive's sessions."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from memlint.notes.text import plural, short_id
from memlint.recall.archive.reading import Excerpt
from memlint.recall.query import terms
from memlint.recall.searching.results import Result
from memlint.recall.searching.snippets import word_pattern
from memlint.render.terminal import bold, dim

if TYPE_CHECKING:
    from memlint.recall.searching.forgetting import Forgotten
    from memlint.recall.searching.indexing import Indexed


def results_text(results: list[Result], query: str, base: Path | str = "", everywhere: bool = False) -> str:
    pattern = word_pattern(tuple(terms(query)))
    entries = []
    for result in results:
        facts = [
            result.kind,
            result.type,
            result.date or "age unknown",
            result.shared_by and f"shared by {result.shared_by}",
        ]
        if result.uuid and result.session:
            place = f"memlint transcript {'--all ' if everywhere else ''}{short_id(result.uuid)}"
            facts += [f"{result.agent} session {short_id(result.session)}", result.project if everywhere else None]
        else:
            place = f"{Path(base, result.path).as_posix()}:{result.line}"
        about = ", ".join(dict.fromkeys(str(fact) for fact in facts if fact))
        marked = pattern.sub(lambda match: bold(match[0]), result.snippet)
        entries.append(f"{bold(place)}  {dim(about)}\n  {marked}")
    return "\n\n".join(entries) or "Nothing relevant matches."


def excerpt_text(excerpt: Excerpt) -> str:
    return "\n\n".join(_excerpt(excerpt))


def _excerpt(excerpt: Excerpt) -> Iterator[str]:

    agent = next((f", subagent {turn.agent}" for turn in excerpt.turns if turn.agent), "")
    yield bold(f"Session {excerpt.session} in {excerpt.agent}{agent}")
    if excerpt.earlier:
        yield dim(f"({plural(excerpt.earlier, 'earlier turn')})")
    for turn in excerpt.turns:
        mark = "> " if turn.uuid == excerpt.hit else ""
        heading = bold(mark + turn.role) + dim(f"  {turn.moment:%Y-%m-%d %H:%M}  {short_id(turn.uuid)}")
        yield f"{heading}\n{textwrap.indent(turn.text, '    ')}"
    if excerpt.later:
        yield dim(f"({plural(excerpt.later, 'later turn')})")


def indexed_text(indexed: Indexed) -> str:

    lines = [
        f"{plural(indexed.notes, 'note')} and {plural(indexed.sources, 'source')} are indexed.",
        f"{plural(indexed.sessions, 'session')} and {plural(indexed.turns, 'turn')} ({indexed.new_turns:,} new) "
        f"are archived in {indexed.archive}.",
    ]
    if not (indexed.sessions or indexed.unreadable_files):
        lines[1] = "No agent has sessions of this project on this machine yet."
    if indexed.damaged_lines:
        lines.append(f"Skipped {plural(indexed.damaged_lines, 'damaged line')}.")
    if indexed.unreadable_files:
        lines.append(
            f"Could not open {plural(indexed.unreadable_files, 'transcript')}. Check the permissions in the agent's "
            "own folder, and run this again before it deletes them."
        )
    if indexed.embedded is not None:
        lines.append(f"Embedded {plural(indexed.embedded, 'new text')}.")
    return "\n".join(lines)


def forgotten_text(forgotten: Forgotten, dry_run: bool) -> str:
    turns = f"{plural(forgotten.turns, 'turn')} of {plural(forgotten.sessions, 'session')}"
    versions = f"{plural(forgotten.versions, 'version')} of notes"
    amount = turns if not forgotten.versions else f"{turns}, and {versions}" if forgotten.turns else versions
    amount += f", and {plural(forgotten.uses, 'use')} of notes" * bool(forgotten.uses)
    if dry_run:
        return f"Would forget {amount}."
    return f"Forgot {amount}. The agents' own transcripts, your notes and git's history were not touched."
