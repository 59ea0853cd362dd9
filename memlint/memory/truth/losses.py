"""Which commit took a claim's evidence away.

An answer is cached with the HEAD that it is for, and later only the new commits are read.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

from memlint.git.log import Change, common_ancestor
from memlint.memory.truth.code import Code
from memlint.memory.truth.grades import Evidence, Grade, best_grade, readings
from memlint.memory.truth.removed_evidence import Step, taken_by
from memlint.notes.claims.claim import Claim

_UNCOMMITTED = 2**62  # as a generation
_EVERYONE = -1  # as a mask


class Question(NamedTuple):
    """Has the code lost evidence of a better grade than it now has, in a commit that is not behind `since`?"""

    claim: Claim
    grade: int
    since: str | None = None


class Loss(NamedTuple):
    commit: str  # empty while uncommitted
    generation: int
    evidence: Evidence  # as it was
    heirs: tuple[str, ...] = ()
    is_alone: bool = True  # no other file lost it

    @property
    def rank(self) -> tuple[int, int, Evidence]:
        """The lowest tells most: a definition's loss before a mere use's, and then the latest."""
        return self.evidence.strength, -self.generation, self.evidence


def questions_about(claim: Claim, grade: int = Grade.NOWHERE, since: str | None = None) -> list[Question]:
    return [Question(reading, int(grade), since) for reading in readings(claim) if best_grade(reading) < grade]


def losses_in(code: Code, changes: Iterable[Change], questions: Collection[Question]) -> dict[Question, Loss]:
    """Return what some uncommitted changes take away. Raises OutOfReach."""
    steps = [Step("", _UNCOMMITTED, _EVERYONE, change) for change in changes]
    return _search(code, steps, dict.fromkeys(questions, _EVERYONE))


def committed_losses(code: Code, questions: Collection[Question]) -> dict[Question, Loss]:
    """Raises OutOfReach."""
    if not (questions and code.head):
        return {}
    answers = code.answers("losses")
    cached = answers.get(questions)
    found = {question: _unpacked(row) for question, (_, row) in cached.items() if row}
    if not (behind := [question for question in questions if cached.get(question, ("",))[0] != code.head]):
        return found
    repository, history = code.layer.require_git("claims"), code.layer.history
    heads = {head for head, _ in cached.values()} - {code.head}
    behind_head = {commit.id for commit in history.commits(heads)}
    forks = {head: head if head in behind_head else common_ancestor(repository, head, code.head) for head in heads}
    kept = {commit.id for commit in history.commits(loss.commit for loss in found.values())}
    searched: dict[Question, tuple[str | None, ...]] = {}  # the commits behind which there is nothing to look for
    for question in behind:
        if question in found and found[question].commit not in kept:  # it was on another branch
            del found[question], cached[question]
        searched[question] = question.since, forks[cached[question][0]] if question in cached else None
    bits = {tips: 1 << number for number, tips in enumerate(set(searched.values()))}
    commits = history.commits_not_behind(bits)
    changes = history.changes_in(commit for commit, *_ in commits)
    steps = [Step(*commit, change) for commit in commits for change in changes[commit[0]]]
    for question, loss in _search(code, steps, {q: bits[tips] for q, tips in searched.items()}).items():
        found[question] = _weightiest(loss, found.get(question))
    rows = {question: _packed(found[question]) if question in found else None for question in behind}
    answers.update(code.head, rows, cached)
    return found


def _weightiest(loss: Loss, other: Loss | None) -> Loss:
    if other is None:
        return loss
    is_alone = other.is_alone and other.evidence.path == loss.evidence.path
    return min(loss, other, key=lambda one: one.rank)._replace(is_alone=is_alone)


def _packed(loss: Loss) -> tuple[object, ...]:
    grade, strength, *place = loss.evidence
    return loss.commit, loss.generation, (int(grade), int(strength), *place), loss.heirs, loss.is_alone


def _unpacked(row: tuple[str, int, tuple[int, int, str, int], tuple[str, ...], bool]) -> Loss:
    return Loss(row[0], row[1], Evidence(*row[2]), row[3], row[4])


def _search(code: Code, steps: Sequence[Step], bits: Mapping[Question, int]) -> dict[Question, Loss]:
    """Return each question's weightiest loss in the steps. Its bit says which of them are news to it."""
    asked: dict[Claim, list[Question]] = {}
    for question in bits:
        asked.setdefault(question.claim, []).append(question)
    wanted = {claim: reduce(or_, map(bits.__getitem__, questions)) for claim, questions in asked.items()}
    found: dict[Question, Loss] = {}
    for claim, step, evidence, heirs in taken_by(code, steps, wanted) if wanted else ():
        for question in asked[claim]:
            if bits[question] & step.askers and evidence.grade < question.grade:
                found[question] = _weightiest(Loss(step.commit, step.generation, evidence, heirs), found.get(question))
    return found
