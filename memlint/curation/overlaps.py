"""Items for notes that say the same or the opposite."""

from collections.abc import Iterator, Mapping

from memlint.curation.items import Item
from memlint.lint.findings import Finding
from memlint.memory.freshness import last_confirmed
from memlint.memory.lifecycle import authority
from memlint.memory.memory import Memory
from memlint.memory.privacy import private_files
from memlint.notes.text import quoted
from memlint.storage.conflicts import original_of
from memlint.storage.layout import Role
from memlint.write.merging import contradictions
from memlint.write.passages import new_passages

Paraphrases = Mapping[tuple[str, str], float]
KIND_OF_RULE = {"duplicate-topic": "duplicate", "conflicting-fact": "conflict", "similar-topic": "similar"}


def overlap_items(memory: Memory, findings: list[Finding], paraphrases: Paraphrases) -> Iterator[Item]:
    """Yield items that can be done in any order. A merge that another would upset waits for the next plan."""
    leaving, staying = set[str](), set[str]()
    for item in _pair_items(memory, findings, paraphrases):
        if item.other:
            if item.path in leaving or item.path in staying or item.other in leaving:
                continue
            leaving.add(item.path)
            staying.add(item.other)
        yield item


def _pair_items(memory: Memory, findings: list[Finding], paraphrases: Paraphrases) -> Iterator[Item]:
    """Yield one item for each pair, though both of its notes have a finding."""
    seen: set[frozenset[str]] = set()
    for finding in sorted(findings, key=lambda finding: list(KIND_OF_RULE).index(finding.rule)):
        if not finding.related:  # the other side is in the linked project
            yield Item("conflict", finding.path, f"{finding.message} {finding.advice}", line=finding.location.line)
            continue
        other = finding.related[0]
        if (pair := frozenset((finding.path, other.path))) in seen:
            continue
        seen.add(pair)
        if finding.rule == "conflicting-fact":
            older, newer = sorted((finding.location, other), key=lambda side: _confirmed(memory, side.path))
            evidence = tuple(
                f"{side.path}:{side.line}: {quoted(side.source[side.column - 1 :], 160)}" for side in (older, newer)
            )
            summary = f"It contradicts {newer.path}. Correct the one that is wrong, or archive it."
            yield Item("conflict", older.path, summary, evidence, line=older.line)
        else:
            yield _merge_item(memory, KIND_OF_RULE[finding.rule], (finding.path, other.path), 1)
    notes = memory.with_role(Role.NOTE)
    for paths, score in paraphrases.items():
        if frozenset(paths) not in seen and notes.keys() >= set(paths) and not memory.graph.are_linked(*paths):
            seen.add(frozenset(paths))
            yield _merge_item(memory, "similar", paths, score)


def _confirmed(memory: Memory, path: str) -> int:
    return (path in memory.notes and last_confirmed(memory, path)) or 0


def conflict_copy_items(memory: Memory) -> Iterator[Item]:
    for copy in memory.with_role(Role.CONFLICT):
        original = original_of(copy)
        if original not in memory.notes:
            summary = f"This is a version of {original}, which is gone. Put it in its place, or archive it."
            yield Item("conflict-copy", copy, summary, command=("mv", copy, original))
            continue
        only_here = new_passages(memory.document(copy), memory.document(original))
        evidence = tuple(f"only here: {quoted(passage, 160)}" for passage in only_here)
        summary = f"This version of {original} could not be merged, and the agent doesn't load it."
        clashes = any(contradictions(memory, copy, original))
        command = () if clashes else ("merge", copy, "--into", original)
        advice = " They contradict each other: correct the original if need be, and archive this." if clashes else ""
        yield Item("conflict-copy", copy, summary + advice, evidence, command, other=original)


def _merge_item(memory: Memory, kind: str, pair: tuple[str, str], weight: float) -> Item:
    """Return the item that merges two notes. The longer stays, unless the other is private or binds more."""
    notes = memory.notes
    loser, winner = sorted(
        pair, key=lambda path: (path in private_files(memory), authority(notes[path]), notes[path].tokens, path)
    )
    summary = f"It {'is a duplicate of' if kind == 'duplicate' else 'probably says the same as'} {winner}."
    evidence = tuple(f"{path}: {quoted(notes[path].summary, 160)}" for path in (loser, winner))
    return Item(kind, loser, summary, evidence, ("merge", loser, "--into", winner), other=winner, weight=weight)
