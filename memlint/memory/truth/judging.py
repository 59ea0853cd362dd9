"""Judging claims. One is broken if the code has lost its evidence since it was written; what never had any is none."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache

from memlint.memory.memory import Memory
from memlint.memory.truth.anchored import judge_anchored
from memlint.memory.truth.arrival import arrival, came_later
from memlint.memory.truth.claim_dates import Written, when_written
from memlint.memory.truth.code import Code
from memlint.memory.truth.explain import alternatives, explain, misplaced
from memlint.memory.truth.grades import Grade, Strength, best_grade
from memlint.memory.truth.losses import Loss, committed_losses, losses_in, questions_about
from memlint.memory.truth.mentions import Mentions, Said, bare_claims, code_of, mentions_in
from memlint.memory.truth.present import Evidences, evidence_for
from memlint.memory.truth.reader import OutOfReach
from memlint.memory.truth.verdict import UNKNOWN, Judged, State, Verdict
from memlint.notes.claims.claim import ANCHORED, LISTED, Claim, Kind, Mention
from memlint.progress import timed


def judge(memory: Memory, mentions: Mentions, only_uncommitted: bool = False) -> list[Judged]:
    """Return those of the mentions that are claims, with their verdicts. With `only_uncommitted`, no commit is read."""
    said = [(path, mention) for path, own in mentions.items() for mention in own]
    verdicts = _Hearing(memory, code_of(memory), said, only_uncommitted).run()
    if memory.layer.is_elsewhere and (paths := [one for one in said if one[1].claim.kind in LISTED]):
        # A path may be one of the memory's own repository.
        own = _Hearing(memory, Code(memory.layer, memory.snapshot), paths, only_uncommitted).run()
        for one, verdict in own.items():
            if verdict and (verdict.state == State.HOLDS or (verdict.state == State.BROKEN and not verdicts[one])):
                verdicts[one] = verdict
    return list(_without_repeats([Judged(*one, verdict) for one, verdict in verdicts.items() if verdict]))


def files_in_doubt(memory: Memory) -> list[str]:
    """Return the files with a claim that the code doesn't plainly bear out. In no other can one be broken."""
    said = bare_claims(memory)
    claims = [claim for claim in map(Claim._make, set().union(*said.values())) if claim.kind not in ANCHORED]
    sure: set[tuple[object, ...]] = set()
    with suppress(OutOfReach):
        found = evidence_for(code_of(memory), claims).items()
        sure = {claim for claim, evidence in found if evidence and evidence.grade == best_grade(claim)}
    return [path for path, own in said.items() if not sure.issuperset(own)]


class _Hearing:
    """Settles claims, the cheapest first. What is left when the code gets out of reach stays unknown."""

    def __init__(self, memory: Memory, code: Code, said: list[Said], only_uncommitted: bool) -> None:
        self._only_uncommitted = only_uncommitted
        self._memory = memory
        self._code = code
        self._verdicts: dict[Said, Verdict | None] = dict.fromkeys(said, UNKNOWN)  # None: it is no claim
        self._evidence: Evidences = {}
        self._written: dict[Said, Written] = {}
        self._drawn_in = cache(self._read_trees)

    def run(self) -> dict[Said, Verdict | None]:
        with suppress(OutOfReach):
            self._settle()
        return self._verdicts

    def _settle(self) -> None:
        claims = {mention.claim for _, mention in self._verdicts if mention.claim.kind not in ANCHORED}
        with timed("evidence"):
            self._evidence = evidence_for(self._code, claims)
        doubted = []
        for said in self._verdicts:
            claim = said[1].claim
            if found := self._evidence.get(claim):
                self._verdicts[said] = self._as_it_stands(claim)
            if not found or self._grade(claim) != best_grade(claim):
                doubted.append(said)
        with timed("dating claims"):
            self._written = when_written(self._memory, self._code, doubted)
        open_ = [said for said in doubted if said[1].claim.kind not in ANCHORED]
        if self._code.pending:
            self._explain(self._losses([said for said in open_ if self._is_older_than_the_changes(said)], False))
        self._settle_anchored([said for said in doubted if said[1].claim.kind in ANCHORED])
        open_ = [said for said in open_ if not _is_surely_broken(self._verdicts[said])]
        if not self._only_uncommitted:
            with timed("losses"):
                self._explain(self._since_written(self._losses(open_, True)))
        for said in open_:
            if self._verdicts[said] is UNKNOWN:
                self._verdicts[said] = self._without_evidence(*said)

    def _without_evidence(self, path: str, mention: Mention) -> Verdict | None:
        claim = mention.claim
        if claim.kind == Kind.TREE and (verdict := misplaced(self._code, claim, self._drawn_in(path))):
            return verdict
        lacks_history = self._written[path, mention].is_cut_off or (self._code.head is None and self._code.has_any)
        return UNKNOWN if lacks_history else None

    def _grade(self, claim: Claim) -> int:
        """Return the grade of a claim's evidence. While a change is being made, a name's callers may lag behind."""
        if (found := self._evidence[claim]) is None:
            return Grade.NOWHERE
        is_only_used = claim.kind == Kind.SYMBOL and not claim.is_a_word and found[:2] == (Grade.CODE, Strength.USED)
        return Grade.SECONDARY if is_only_used and self._only_uncommitted else found.grade

    def _as_it_stands(self, claim: Claim) -> Verdict | None:
        found = self._evidence[claim]
        if not found or found.strength == Strength.HINTED:
            return None
        return Verdict(State.HOLDS, found.path, found.line, is_a_definition=found.strength == Strength.DECLARED)

    def _is_older_than_the_changes(self, said: Said) -> bool:
        return self._code.is_newer_than_notes or not self._written[said].is_uncommitted

    def _losses(self, open_: Iterable[Said], committed: bool) -> dict[Said, Loss]:
        questions = {
            said: questions_about(claim := said[1].claim, self._grade(claim), self._written[said].since)
            for said in open_
        }
        asked = {question for own in questions.values() for question in own}
        lost = committed_losses(self._code, asked) if committed else losses_in(self._code, self._code.pending, asked)
        found = ((said, [lost[question] for question in own if question in lost]) for said, own in questions.items())
        return {said: min(losses, key=lambda loss: loss.rank) for said, losses in found if losses}

    def _since_written(self, losses: dict[Said, Loss]) -> dict[Said, Loss]:
        """Leave out what came only after it was written of. Across repositories, dates are too rough to tell."""
        if self._code.layer is not self._memory.layer:
            return losses
        arrivals = {
            said: arrival(said[1].claim, loss.evidence, since)
            for said, loss in losses.items()
            if loss.is_alone and (since := self._written[said].since)
        }
        later = came_later(self._code, arrivals.values())
        return {said: loss for said, loss in losses.items() if arrivals.get(said) not in later}

    def _explain(self, losses: dict[Said, Loss]) -> None:
        others = (other for (_, mention), loss in losses.items() for other in alternatives(mention.claim, loss))
        self._evidence |= evidence_for(self._code, others)
        # A file that is now ignored has only stopped being tracked.
        ignored = self._code.ignored(loss.evidence.path for loss in losses.values() if not loss.evidence.line)
        for said, loss in losses.items():
            claim = said[1].claim
            verdict = None if loss.evidence.path in ignored else explain(self._code, claim, loss, self._evidence)
            self._verdicts[said] = verdict or self._as_it_stands(claim)

    def _settle_anchored(self, anchored: list[Said]) -> None:
        anchors = {said: (said[1].claim, since) for said in anchored if (since := self._written[said].since)}
        verdicts = judge_anchored(self._code, anchors.values())
        for said in anchored:
            verdict = verdicts.get(anchors[said]) if said in anchors else None
            is_too_new = verdict and verdict.broken_by == "" and not self._is_older_than_the_changes(said)
            is_unsure = self._written[said].is_cut_off and not (verdict and verdict.state == State.BROKEN)
            self._verdicts[said] = None if is_too_new else UNKNOWN if is_unsure else verdict

    def _read_trees(self, path: str) -> Evidences:
        claims = (mention.claim for mention in mentions_in(self._memory, [path])[path])
        return evidence_for(self._code, (claim for claim in claims if claim.kind == Kind.TREE))


def _is_surely_broken(verdict: Verdict | None) -> bool:
    return verdict is not None and verdict.state == State.BROKEN and not verdict.is_doubtful


def _without_repeats(claims: list[Judged]) -> Iterator[Judged]:
    """Leave out the claims that are no news."""
    in_sentence: dict[tuple[str, tuple[int, int]], list[Judged]] = {}
    for claim in claims:
        in_sentence.setdefault((claim.path, claim.mention.sentence), []).append(claim)
    told: set[tuple[object, ...]] = set()
    for claim in claims:
        (kind, name, detail, files), mention = claim.mention.claim, claim.mention
        # One line speaks for a quoted block, and one mention for its line.
        what = (files, claim.verdict.broken_by) if kind == Kind.QUOTE else (name, detail, mention.line)
        if not claim.is_broken:
            text = (claim.path, mention.span, claim.verdict.state)
            if text in told or (claim.verdict.state == State.UNKNOWN and mention.claim.is_a_guess):
                continue
            told.add(text)
        else:
            neighbours = in_sentence[claim.path, mention.sentence]
            if (claim.path, kind, what) in told or any(_explains(other, claim) for other in neighbours):
                continue
            told.add((claim.path, kind, what))
        yield claim


def _explains(other: Judged, claim: Judged) -> bool:
    """Return whether another claim of its sentence names what replaced this one, or is the part of it that broke."""
    if claim.verdict.swap and claim.verdict.swap[1] == other.mention.claim.name:
        return True
    (start, end), (other_start, other_end) = claim.mention.span, other.mention.span
    is_within = start <= other_start and other_end <= end and other is not claim
    is_same_text = other.mention.span == claim.mention.span
    is_surer = other.verdict.is_doubtful <= claim.verdict.is_doubtful
    is_plainer = claim.mention.claim.kind in (Kind.QUOTE, Kind.TEXT) and other.mention.claim.kind != Kind.TEXT
    return other.is_broken and is_within and is_surer and (is_plainer or not is_same_text)
