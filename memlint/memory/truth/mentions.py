"""A memory's two sides for a judgement: what its files claim, and the code that they speak of."""

import marshal
from collections.abc import Collection, Set

from memlint.memory.lifecycle import is_kept_up, is_live, speaks_of_today
from memlint.memory.memory import Memory, once_per_memory
from memlint.memory.truth.code import Code
from memlint.notes.claims.claim import PLANNED, Claim, Mention
from memlint.storage.facts import Claims
from memlint.storage.layout import Role

Mentions = dict[str, list[Mention]]  # by note
Said = tuple[str, Mention]  # a note, and one of its claims


@once_per_memory
def code_of(memory: Memory) -> Code:
    return Code(memory.layer.checkout, memory.code_snapshot, () if memory.layer.is_elsewhere else memory.layout.folders)


def mentions_in(memory: Memory, paths: Collection[str], words: Set[str] | None = None) -> Mentions:
    """Return what each file claims, or only what has one of `words` as its key. A record claims nothing."""
    claims = memory.claims.among(paths)
    rows = ((path, claims[path]) for path in paths if path in claims)
    found = {path: _unpacked(row, words) for path, row in rows if row.keys and speaks_of_today(memory, path)}
    for path in (path for path in found if memory.places[path].role == Role.INDEX):
        past = _entries_of_records(memory, path)
        found[path] = [mention for mention in found[path] if mention.line not in past]
    return found


def bare_claims(memory: Memory) -> dict[str, list[tuple[object, ...]]]:
    """Return the claims that are no plans and not doubtful, as plain tuples. Some may be in retired files."""
    rows = ((path, marshal.loads(row.packed)) for path, row in memory.claims.items() if row.keys)
    return {
        path: [claim for _, claim, *_, is_planned, is_doubtful, _ in own if not (is_planned or is_doubtful)]
        for path, own in rows
    }


def plans_in(memory: Memory) -> Mentions:
    """Return what the live files say is still to come. A dated hand-off says that as much as any note."""
    planning = ((path, row) for path, row in memory.claims.items() if PLANNED in row.keys)
    return {path: _unpacked(row, {PLANNED}) for path, row in planning if is_live(memory, path)}


def _unpacked(claims: Claims, keys: Set[str] | None) -> list[Mention]:
    rows = (row for row in marshal.loads(claims.packed) if keys is None or not keys.isdisjoint(row[0]))
    return [Mention(Claim(*row[1]), *row[2:]) for row in rows]


def _entries_of_records(memory: Memory, index: str) -> set[int]:
    """Return the lines of an index that sum up a record of the past."""
    references = memory.references[index]
    entries = zip(references.likely_targets, references.links, strict=True)
    starts = [link[3] for target, link in entries if target in memory.notes and not is_kept_up(memory, target)]
    return {memory.document(index).position(start)[0] for start in starts}


def mentions_of(memory: Memory, words: Set[str]) -> Mentions:
    """Return the claims in all of a memory whose key word is one of these."""
    paths = [path for path, row in memory.claims.items() if not words.isdisjoint(row.keys)]
    return mentions_in(memory, paths, words)
