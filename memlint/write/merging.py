"""`merge`: one note takes in what another says, and the other is archived."""

import re
from collections.abc import Iterator
from typing import Any

from memlint.errors import Refused
from memlint.hosts import HOST
from memlint.memory.draft import Draft
from memlint.memory.freshness import age_stamp
from memlint.memory.lifecycle import authority
from memlint.memory.memory import Memory
from memlint.memory.privacy import private_files
from memlint.memory.relink import Relinker
from memlint.notes.document import Document
from memlint.notes.edits import Edit, apply_edits
from memlint.notes.fields import LIST_FIELDS, as_list, items_of
from memlint.notes.header_edits import require_valid
from memlint.notes.outline import sections
from memlint.notes.statements import contradiction
from memlint.notes.text import plural, quoted
from memlint.storage.layout import HOST_LOADED, Role, scope_of, stem_of
from memlint.write.archiving import move_to_archive
from memlint.write.change import MOVABLE, PAGES, Outcome, locate, stamp
from memlint.write.passages import joined, new_passages

# These describe the note and not its subject, so the one that stays keeps its own.
_ITS_OWN = ("name", "description", "title", "source", "verified", "superseded_by", "private", *HOST.files.stamps)
_DEFINITION = r"(?m)^ {0,3}\[([^\[\]\n]+)\]:[ \t]*(.*\S)"  # of a link or a footnote
_CHANGE_ITS_STANDING = ("type", "expires", "decay", "status", "trust", "enforce")


def merge_notes(draft: Draft, wanted: str, into: str, keep_both: bool = False) -> Outcome:
    """Add the passages of one note that another lacks. With `keep_both`, even those that contradict it."""
    owner, loser = found = locate(draft, wanted, MOVABLE)
    other_owner, winner = kept = locate(draft, into, (*PAGES, Role.INDEX, *HOST_LOADED))
    if owner is not other_owner or scope_of(loser) != scope_of(winner):
        raise Refused("the two notes have different readers. `memlint mv` one to the other's store first.")
    _require_mergeable(owner, loser, winner, keep_both)
    memory, document = owner.memory, owner.document(winner)
    relinked = apply_edits(memory.document(loser).data, Relinker(memory, memory, {}, {}).edits(loser, winner))
    if added := new_passages(Document(loser, relinked), document):
        text = joined(added)
        if not text.startswith("## ") and any(section.level > 1 for section in sections(document)):
            text = (
                f"## From {memory.notes[loser].name or stem_of(loser)}\n\n{text}"  # or it would join the last section
            )
        owner.edit(winner, [Edit(len(document.text.rstrip("\n")), len(document.text), f"\n\n{text}\n")])
    moves, notices = move_to_archive(owner, [loser], {loser: winner})
    archived = moves[loser]
    left = _carry_fields(owner, winner, archived, is_copy=memory.places[loser].role == Role.CONFLICT)
    if added and document.header.block and memory.places[winner].role == Role.NOTE:
        left += _keep_age(owner, memory, winner, loser)
    stamp(owner, archived, {"status": "superseded", "superseded_by": winner})
    took = (
        f"It gained {plural(len(added), 'passage')} at its end. Read it over."
        if added
        else "It already said all of it."
    )
    return Outcome(
        "merged", kept.label, found.label, (took, f"The other is kept as {owner.label(archived)}.", *left, *notices)
    )


def _carry_fields(draft: Draft, winner: str, archived: str, is_copy: bool) -> list[str]:
    """Give the note that stays the other's lists, and the fields that it lacks. Return notices of both."""
    memory = draft.memory
    ours, theirs = (memory.document(path).header.fields for path in (winner, archived))
    lists = {key: items_of(key, theirs.get(key)) for key in LIST_FIELDS}
    lists["supersedes"] += [] if is_copy else [memory.graph.name_for(winner, archived)]
    carried: dict[str, Any] = {
        key: list(dict.fromkeys(items_of(key, ours.get(key)) + items)) for key, items in lists.items() if items
    }
    if "paths" in carried and ours.get("paths"):  # one note's exception must not take a file from the other
        shared = set(as_list(ours["paths"])) & set(lists["paths"])
        carried["paths"] = sorted(
            (g for g in carried["paths"] if g[0] != "!" or g in shared), key=lambda g: g[0] == "!"
        )
    others = {key: value for key, value in theirs.items() if key not in (*_ITS_OWN, *LIST_FIELDS) and value is not None}
    carried |= {key: value for key, value in others.items() if key not in (*ours, *_CHANGE_ITS_STANDING)}
    if memory.document(winner).header.block:
        stamp(draft, winner, {key: value for key, value in carried.items() if value != items_of(key, ours.get(key))})
    now = draft.document(winner).header.fields
    left = [f"`{key}: {value}`" for key, value in others.items() if now.get(key) != value]
    left += [
        f"`{key}: {item}`"
        for key in LIST_FIELDS
        for item in items_of(key, ours.get(key)) + items_of(key, theirs.get(key))
        if item not in items_of(key, now.get(key))
    ]
    gained = [
        f"`{key}: {', '.join(items_of(key, now[key])) if key in LIST_FIELDS else now[key]}`"
        for key in now
        if key not in (*ours, "supersedes")
    ]
    notices = {"It now has": gained, "Not carried over:": left}
    return [f"{lead} {', '.join(fields)}." for lead, fields in notices.items() if fields]


def _keep_age(draft: Draft, before: Memory, winner: str, loser: str) -> list[str]:
    """Leave the merged note as old as the older of the two, since nobody has checked either."""
    if not (aged := age_stamp(before, winner, loser)):
        return []
    day, verified = str(aged[HOST.files.edit_stamp])[:10], before.notes[winner].day("verified")
    is_overstated = verified is not None and str(verified) > day
    stamp(draft, winner, aged | ({"verified": None} if is_overstated else {}))
    dropped = f", so `verified: {verified}` went" * is_overstated
    return [f"Its age runs from {day}, as that of its older part{dropped}. `memlint verify` it once you have read it."]


def _require_mergeable(draft: Draft, loser: str, winner: str, keep_both: bool) -> None:
    if loser == winner:
        raise Refused(f"{loser} can't be merged into itself. Name another note with --into.")
    for path in (loser, winner):
        require_valid(draft.document(path))
        if draft.document(path).markdown.find("open-fence"):
            raise Refused(f"{path} has a code fence that is never closed. Close it first.")
    ours, theirs = (dict(re.findall(_DEFINITION, draft.document(path).text)) for path in (winner, loser))
    if label := next((label for label in ours if theirs.get(label, ours[label]) != ours[label]), None):
        raise Refused(f"both notes define [{label}], each in its own way. Give one of them another label first.")
    memory = draft.memory
    if loser in private_files(memory) and winner not in private_files(memory):
        raise Refused(f"{loser} is private and {winner} is not. Merge them the other way round.")
    if memory.places[winner].role in PAGES and authority(memory.notes[loser]) > authority(memory.notes[winner]):
        kind = memory.notes[loser].type
        raise Refused(f"{loser} is of the type {kind}, and would stop being that. Merge them the other way round.")
    if not keep_both and (clash := next(contradictions(memory, loser, winner), None)):
        raise Refused(
            f"{loser} says {quoted(clash[0])}, but {winner} says {quoted(clash[1])}. "
            "Correct or archive the one that is wrong. If both hold, add --keep-both."
        )


def contradictions(memory: Memory, first: str, second: str) -> Iterator[tuple[str, str]]:
    """Yield the statements of two files that match but for a number, a negation or the thing chosen."""
    ours, theirs = (memory.signatures[path].wording_of() for path in (first, second))
    documents = memory.document(first), memory.document(second)
    for claim in (claim for claim in ours if theirs.get(claim, ours[claim]) != ours[claim]):
        if spans := contradiction(claim, *documents):
            yield documents[0].text[slice(*spans[0])], documents[1].text[slice(*spans[1])]
