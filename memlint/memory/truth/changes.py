"""The claims that one change breaks. The work follows the size of the change."""

from collections.abc import Sequence
from contextlib import suppress

from memlint.git.log import Change
from memlint.memory.lifecycle import reports_on_work
from memlint.memory.memory import Memory, once_per_memory
from memlint.memory.truth.anchored import entries
from memlint.memory.truth.code import Code, names_path
from memlint.memory.truth.judged_claims import broken_in
from memlint.memory.truth.judging import judge
from memlint.memory.truth.losses import losses_in, questions_about
from memlint.memory.truth.mentions import Mentions, code_of, mentions_in, mentions_of
from memlint.memory.truth.reader import OutOfReach
from memlint.memory.truth.touched import touched
from memlint.memory.truth.verdict import Judged
from memlint.notes.claims.claim import ANCHORED, Kind
from memlint.storage.layout import PLAIN, Role, is_markdown

_WORD_BYTES = bytes(byte if byte < 128 and (chr(byte).isalnum() or byte == ord("_")) else 32 for byte in range(256))


def broken_claims(memory: Memory) -> list[Judged]:
    """Return the broken claims in the files that are asked about. In a comparison, only those that it brings."""
    if memory.is_compared:
        return _broken_by_the_comparison(memory)
    return [claim for claim in broken_in(memory, memory.asked_about) if not reports_on_work(memory, claim.path)]


def may_be_history(memory: Memory, claim: Judged) -> bool:
    """Return whether a claim that broke some time ago is as likely a story or an example as a fact to keep true."""
    place, (kind, name, *_) = memory.places[claim.path], claim.mention.claim
    if memory.is_compared:
        return False
    if place.role == Role.PROCEDURE or _is_provenance(memory, claim):
        return True
    if (memory.notes[claim.path].is_one_fact and not place.is_a_page) or (kind == Kind.VALUE and name.isupper()):
        return False
    # Instructions, an agent's index and a plain store describe the project. There, what has a successor is plain.
    describes = place.store is None or place.store.profile == PLAIN or claim.path in memory.host.indexes
    return not (describes and claim.verdict.swap and kind not in ANCHORED)


def _is_provenance(memory: Memory, claim: Judged) -> bool:
    """Return whether a claim is a document in a page's `sources`, which records where that was when it was read."""
    return is_markdown(name := claim.mention.claim.name) and name in memory.notes[claim.path].listed("sources")


@once_per_memory
def _broken_by_the_comparison(memory: Memory) -> list[Judged]:
    return broken_by(memory, memory.code_changes)


def broken_by(memory: Memory, changes: Sequence[Change]) -> list[Judged]:
    """Return the claims that some changes to the code, which end in its present state, break."""
    suspects: Mentions = {}
    with suppress(OutOfReach):
        suspects = _suspects(memory, code_of(memory), changes) if changes and memory.places else {}
    for path, own in _arrivals(memory, changes).items():
        suspects[path] = sorted({*suspects.get(path, ()), *own}, key=lambda mention: (mention.span, mention))
    suspects = {path: own for path, own in suspects.items() if own}
    only_uncommitted = {change[:3] for change in changes} <= {change[:3] for change in code_of(memory).pending}
    judged = judge(memory, suspects, only_uncommitted) if suspects else []
    broken = (claim for claim in judged if claim.is_broken and _is_their_doing(memory, claim, changes))
    # Nobody rewrites an old report, but whoever renames a thing does follow it there.
    return [claim for claim in broken if _is_a_rename(claim) or not reports_on_work(memory, claim.path)]


def _is_a_rename(claim: Judged) -> bool:
    return claim.verdict.swap is not None and claim.verdict.swap[0] == claim.mention.claim.name


def _suspects(memory: Memory, code: Code, changes: Sequence[Change]) -> Mentions:
    """Return the claims for which the changes take away some evidence, though there may be more elsewhere."""
    # An edit of a note takes nothing from the code.
    replaced = [change for change in changes if change.old and (change.frees_path or not code.is_memory(change.path))]
    words = _words(" ".join(change.old_path for change in replaced).encode(errors="replace"))
    for old, new in code.reader.edits(list(filter(code.is_an_edit, changes))):
        words |= _words(touched(old.data, new.data) if new else old.data) if old else set()
    moves = (change for change in changes if change.frees_path or not change.old)
    moved = [path for change in moves for path in (change.path, change.old_path)]
    mentions = mentions_of(memory, words | {""} if moved else words) if moved or words else {}
    for own in mentions.values():  # a path may also be one that the code only spells out
        own += [m._replace(claim=m.claim._replace(kind=Kind.TEXT)) for m in own if m.claim.kind == Kind.PATH]
    claims = {mention.claim for own in mentions.values() for mention in own}
    questions = {claim: questions_about(claim) for claim in claims if claim.kind not in ANCHORED}
    lost = losses_in(code, replaced, {question for own in questions.values() for question in own})
    hit = {claim for claim, own in questions.items() if not lost.keys().isdisjoint(own)}
    edited = [change.path for change in replaced]
    hit.update(claim for claim in claims if claim.kind == Kind.LINE and any(names_path(claim, path) for path in edited))
    hit.update(claim for claim in claims if claim.kind == Kind.COUNT and entries(code, claim.name, moved))
    return {path: [mention for mention in own if mention.claim in hit] for path, own in mentions.items()}


def _arrivals(memory: Memory, changes: Sequence[Change]) -> Mentions:
    """Return the claims that the changes add, and that can be broken already: by a later commit, or if misdrawn."""
    if memory.layer.is_elsewhere:
        return {}
    own = {change.path: change for change in changes if change.path in memory.places}
    arrivals = {}
    for path, mentions in mentions_in(memory, own).items():
        mentions = [
            mention for mention in mentions if path not in memory.uncommitted or mention.claim.kind == Kind.TREE
        ]
        before = (memory.blob(own[path].old) or b"").decode(errors="replace") if mentions else ""
        arrivals[path] = [mention for mention in mentions if mention.claim.name not in before]
    return arrivals


def _is_their_doing(memory: Memory, claim: Judged, changes: Sequence[Change]) -> bool:
    """Return whether a line number or a count, which any edit makes a suspect, held until these changes."""
    commit = claim.verdict.broken_by
    if not commit or claim.mention.claim.kind not in ANCHORED:
        return True
    earlier = {change.old_path: change.old for change in changes}
    breaking = code_of(memory).layer.history.changes_in([commit])[commit]
    return any(earlier.get(change.old_path) == change.old for change in breaking)


def _words(data: bytes) -> set[str]:
    """Return the words in lowercase, and their parts: a flag may be made from a field's name."""
    text = data.lower().translate(_WORD_BYTES).decode()
    return {*text.split(), *text.replace("_", " ").split()}
