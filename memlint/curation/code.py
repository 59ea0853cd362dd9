"""How the code that a note cites has changed since, for a reader to judge its prose by."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from memlint.curation.items import Item
from memlint.git.diff import unified_diff
from memlint.memory.citations import cited_code
from memlint.memory.memory import Memory
from memlint.memory.truth.claim_dates import when_written
from memlint.memory.truth.code import Code
from memlint.memory.truth.judged_claims import claims_of
from memlint.memory.truth.mentions import code_of
from memlint.memory.truth.verdict import Judged
from memlint.memory.view import View
from memlint.notes.claims.claim import Kind
from memlint.notes.secrets import mask
from memlint.notes.text import plural, quoted
from memlint.notes.words import STOP_WORDS, words

_MOST_DIFFS = 10  # in one plan
_FILES_OF_A_NOTE = 3
_LINES_OF_A_DIFF = 60
_LONGEST_LINE = 200


class CodeChange(NamedTuple):
    commit: str
    day: date
    subject: str
    path: str


class _Citation(NamedTuple):
    claim: Judged
    file: str
    since: str  # the commit at which the sentence was written


def changes_under_note(view: View, path: str, after: date) -> list[CodeChange]:
    """Return the commits that edited the code that a note cites after that day, newest first."""
    layer, cited = view.code.layer, cited_code(view.main, path, view.code.snapshot)
    return [
        CodeChange(
            commit.id, date.fromordinal(commit.day), commit.subject if layer.sees_all_of(commit.id) else "", file
        )
        for commit, file in layer.history.edits_after(cited, after.toordinal())
    ]


def with_diffs(memory: Memory, items: list[Item]) -> list[Item]:
    """Give the first stale notes their diffs, and add items for a few other notes whose cited code has changed."""
    changed = _changed_citations(memory)
    stale = [item.path for item in items if item.kind == "stale" and item.path in changed][:_MOST_DIFFS]
    listed = {item.path for item in items if item.command[:1] in (("verify",), ("archive",), ("check",))}
    others = sorted(changed.keys() - listed, key=lambda path: (-len(changed[path]), path))[: _MOST_DIFFS - len(stale)]
    diffs = {path: "".join(_diffs(memory, changed[path])) for path in (*stale, *others)}
    added = [_item(memory, path, changed[path], diffs[path]) for path in others if diffs[path]]
    return [*(item._replace(diff=diffs.get(item.path, "")) if item.kind == "stale" else item for item in items), *added]


def _changed_citations(memory: Memory) -> dict[str, list[_Citation]]:
    """Return, for each note, its first sentence on each file that has been edited since."""
    code = code_of(memory)
    citing = [
        (claim, file)
        for claim in claims_of(memory, memory.notes)
        if claim.mention.claim.kind in (Kind.PATH, Kind.SYMBOL)
        and not (claim.is_broken or claim.mention.claim.is_a_word)
        if (file := claim.verdict.path) in code.snapshot.files and code.includes(file)
        if code.listed(claim.mention.claim) == [file] or claim.verdict.is_a_definition
    ]
    written = when_written(memory, code, [claim[:2] for claim, _ in citing])
    code.learn_order(when.since for when in written.values() if when.since)
    found: dict[str, dict[str, _Citation]] = {}
    for claim, file in citing:
        when = written[claim[:2]]
        if (
            when.since
            and not when.is_uncommitted
            and code.version_at(file, when.since) not in ("", code.snapshot.files[file])
        ):
            found.setdefault(claim.path, {}).setdefault(file, _Citation(claim, file, when.since))
    return {path: list(citations.values()) for path, citations in found.items()}


def _item(memory: Memory, path: str, citations: list[_Citation], diff: str) -> Item:
    text = memory.document(path).masked
    summary = f"{plural(len(citations), 'file')} that it speaks of changed after it was written. Read the diff."
    evidence = tuple(
        f"line {claim.mention.line}: {quoted(text[slice(*claim.mention.sentence)], 160)}"
        for claim in dict.fromkeys(citation.claim for citation in citations[:_FILES_OF_A_NOTE])
    )
    line = citations[0].claim.mention.line
    return Item("changed-code", path, summary, evidence, ("verify", path), line=line, weight=len(citations), diff=diff)


def _diffs(memory: Memory, citations: list[_Citation]) -> Iterator[str]:
    code, shown = code_of(memory), citations[:_FILES_OF_A_NOTE]
    for citation in shown:
        sentence = memory.document(citation.claim.path).text[slice(*citation.claim.mention.sentence)]
        yield _diff(code, citation, set(words(sentence)) - STOP_WORDS, _LINES_OF_A_DIFF // len(shown))


def _diff(code: Code, citation: _Citation, topic: set[str], room: int) -> str:
    """Return a file's diff in so many lines, keeping the hunks that share the most words with a sentence."""
    then, now = code.source_at(citation.file, citation.since), code.source(citation.file)
    if not (then and now):
        return ""
    sides = (mask(source.data.decode(errors="replace").replace("\r\n", "\n")).encode() for source in (then, now))
    _, *hunks = re.split(r"(?m)^(?=@@ )", unified_diff(citation.file, *sides))
    ranked = sorted(hunks, key=lambda hunk: -len(topic.intersection(words(hunk))))
    lines = "".join(hunks if sum(hunk.count("\n") for hunk in hunks) <= room else ranked).splitlines()
    rest = [f"… `git diff {citation.since[:12]} -- {citation.file}` has the rest"] if len(lines) > room else []
    kept = [f"--- {citation.file}", *(line[:_LONGEST_LINE] for line in lines[:room]), *rest]
    return "".join(f"{line}\n" for line in kept) if hunks else ""
