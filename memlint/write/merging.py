"""`merge`: one note takes in what another says, and the other is archived."""

import re
from collections.abc import Iterator
from itertools import pairwise

from memlint.errors import Refused
from memlint.memory.draft import Draft
from memlint.memory.memory import Memory
from memlint.memory.privacy import private_files
from memlint.memory.relink import Relinker
from memlint.notes.document import Document
from memlint.notes.edits import Edit, apply_edits
from memlint.notes.fields import LIST_FIELDS
from memlint.notes.header_edits import require_valid
from memlint.notes.statements import contradiction
from memlint.notes.text import plural, quoted
from memlint.storage.layout import HOST_LOADED, Role, scope_of
from memlint.write.archiving import move_to_archive
from memlint.write.change import MOVABLE, PAGES, Outcome, locate, stamp

_ITEM = r"(?:[-*+]|\d+[.)]) "
# A heading, a paragraph, or an item of a list with all that is indented under it.
_PASSAGE = re.compile(rf"^#+ .*|^.*\S.*(?:\n(?!{_ITEM}|#+ ).*\S.*|\n\s*\n[ \t]+\S.*)*", re.M)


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
        owner.edit(winner, [Edit(len(document.text.rstrip("\n")), len(document.text), f"\n\n{_joined(added)}\n")])
    moves, notices = move_to_archive(owner, [loser], {loser: winner})
    archived, after = moves[loser], owner.memory
    if document.header.block:
        ours, theirs = after.notes[winner], after.notes[archived]
        lists = {key: theirs.listed(key) for key in LIST_FIELDS}
        if memory.places[loser].role != Role.CONFLICT:
            lists["supersedes"].append(after.graph.name_for(winner, archived))
        lacking = {key: [item for item in items if item not in ours.listed(key)] for key, items in lists.items()}
        stamp(owner, winner, {key: ours.listed(key) + items for key, items in lacking.items() if items})
    stamp(owner, archived, {"status": "superseded", "superseded_by": winner})

    took = (
        f"It gained {plural(len(added), 'passage')} at its end. Read it over."
        if added
        else "It already said all of it."
    )
    notices = [took, f"The other is kept as {owner.label(archived)}.", *notices]
    return Outcome("merged", kept.label, found.label, tuple(notices))


def new_passages(theirs: Document, ours: Document) -> list[str]:
    """Return what one note says and another doesn't, word for word, under the headings that it had."""
    description, source = (theirs.header.fields.get(key) for key in ("description", "source"))
    opening = [description] if isinstance(description, str) else []
    closing = [f"Source: {source}"] if isinstance(source, str) and source != ours.header.fields.get("source") else []
    body = list(_passages(theirs))
    known = {_plain(text) for text in (*_passages(ours), str(ours.header.fields.get("description") or ""))}
    if opening and _plain(opening[0]) in map(_plain, body):
        opening = []
    added: list[str] = []
    headings: list[str] = []
    for passage in (*opening, *body, *closing):
        if re.match(r"#+ ", passage):
            level = passage.index(" ")
            headings = [heading for heading in headings if heading.index(" ") < level] + [passage]
            if _plain(passage) not in known:  # a link may lead to it
                added += headings
                headings = []
        elif _plain(passage) not in known:
            added += [*headings, passage]
            headings = []
    return [f"#{passage}" if passage.startswith("# ") else passage for passage in added]


def _passages(document: Document) -> Iterator[str]:
    text = document.text
    # A code block is one piece, whatever its lines look like.
    covered = text
    for start, end, *_ in document.markdown.find("block"):
        end = start + len(text[start:end].rstrip("\n"))
        covered = covered[:start] + "x" * (end - start) + covered[end:]
    return (text[match.start() : match.end()] for match in _PASSAGE.finditer(covered, document.header.body))


def _plain(passage: str) -> str:
    """Return a passage without its wrapping, list marker and full stop.

    All else counts: `-f` and `-F` are two facts.
    """
    if "```" in passage or "~~~" in passage:
        return passage
    return " ".join(re.sub(f"^{_ITEM}", "", passage).split()).rstrip(".!")


def _joined(passages: list[str]) -> str:
    text = passages[0]
    for previous, passage in pairwise(passages):
        text += ("\n" if re.match(_ITEM, previous) and re.match(_ITEM, passage) else "\n\n") + passage
    return text


def _require_mergeable(draft: Draft, loser: str, winner: str, keep_both: bool) -> None:
    if loser == winner:
        raise Refused(f"{loser} can't be merged into itself. Name another note with --into.")
    for path in (loser, winner):
        require_valid(draft.document(path))
        if draft.document(path).markdown.find("open-fence"):
            raise Refused(f"{path} has a code fence that is never closed. Close it first.")
    memory = draft.memory
    if loser in private_files(memory) and winner not in private_files(memory):
        raise Refused(f"{loser} is private and {winner} is not. Merge them the other way round.")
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
