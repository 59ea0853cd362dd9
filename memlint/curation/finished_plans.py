"""Plans that the code shows to be done: what a note calls unbuilt is there, and was not when that was written."""

from collections.abc import Iterator

from memlint.curation.items import Item
from memlint.memory.lifecycle import is_kept_up
from memlint.memory.memory import Memory
from memlint.memory.truth.arrival import arrival, came_later
from memlint.memory.truth.claim_dates import when_written
from memlint.memory.truth.code import Code
from memlint.memory.truth.grades import Evidence, Grade, Strength
from memlint.memory.truth.losses import committed_losses, questions_about
from memlint.memory.truth.mentions import Said, code_of, plans_in
from memlint.memory.truth.present import evidence_for
from memlint.memory.truth.reader import OutOfReach
from memlint.notes.claims.claim import ANY, Claim, Kind
from memlint.notes.text import join_first
from memlint.storage.layout import HOST_LOADED

_BUILT = (Kind.PATH, Kind.SYMBOL, Kind.FLAG, Kind.COMMAND)


def done_plan_items(memory: Memory) -> Iterator[Item]:
    try:
        built = _built_since(memory, code_of(memory))
    except OutOfReach:
        return
    by_note: dict[str, dict[str, str]] = {}
    for (path, mention), evidence in built.items():
        name = f"`{mention.text}`"
        by_note.setdefault(path, {}).setdefault(name, f"line {mention.line}: {name} is at {evidence.place}")
    for path, done in by_note.items():
        summary = f"It speaks of {join_first(list(done))} as still to come, and the code has that now. Say so."
        kind, command = ("done-plan", ()) if is_kept_up(memory, path) else ("old-report", ("archive", path))
        line = min(mention.line for own, mention in built if own == path)
        yield Item(kind, path, summary, tuple(done.values()), command, line=line, weight=len(done))


def _built_since(memory: Memory, code: Code) -> dict[Said, Evidence]:
    # A box to tick in instructions is a step to take each time.
    plans = {path: own for path, own in plans_in(memory).items() if memory.places[path].role not in HOST_LOADED}
    planned = [(path, mention) for path, own in plans.items() for mention in own if _can_be_built(mention.claim)]
    found = evidence_for(code, (mention.claim for _, mention in planned))
    there = {said: e for said in planned if (e := found[said[1].claim]) and _is_the_thing(code, said[1].claim, e)}
    dated = {said: when.since for said, when in when_written(memory, code, there).items() if when.since}
    later = came_later(code, (arrival(said[1].claim, there[said], since) for said, since in dated.items()))
    new = {said: since for said, since in dated.items() if arrival(said[1].claim, there[said], since) in later}
    # What another file lost meanwhile has only moved.
    questions = {said: questions_about(said[1].claim, Grade.NOWHERE, since) for said, since in new.items()}
    moved = committed_losses(code, {question for own in questions.values() for question in own})
    return {said: there[said] for said, own in questions.items() if moved.keys().isdisjoint(own)}


def _can_be_built(claim: Claim) -> bool:
    return (claim.kind in _BUILT and not claim.is_a_word) or claim.detail == ANY


def _is_the_thing(code: Code, claim: Claim, evidence: Evidence) -> bool:
    """Return whether evidence is a declaration or the one file of that name, and no chance mention."""
    if not evidence.line:
        return code.listed(claim._replace(files=())) == [evidence.path]
    strength = Strength.DEFINED if claim.kind == Kind.FLAG else Strength.DECLARED
    return evidence.strength <= strength and evidence.grade != Grade.SECONDARY
