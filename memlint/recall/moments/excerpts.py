"""What is shown of a lesson: its text, or the passage that applies."""

import re
from typing import NamedTuple

from memlint.files import read_file
from memlint.notes.edits import Span, blank, decode
from memlint.notes.passages import LONGEST, body_start, passage_spans
from memlint.notes.secrets import mask
from memlint.notes.terms import stem
from memlint.notes.words import words
from memlint.recall.moments.lessons import Lesson
from memlint.recall.query import WARNING, split_humps

_COMMENT = r"(?ms)^ {0,3}<!--.*?(?:-->|\Z)"
_WARNS = 1.3  # what a passage gains if it says what to do


class Passage(NamedTuple):
    line: int
    text: str  # with secrets masked


def best_passage(lesson: Lesson) -> Passage | None:
    """Return the passage that has the most of what a note shares with the action."""
    text = _text(lesson)
    wanted = {_stemmed(term): weight for term, weight in lesson.shared.items()}

    def worth(span: Span) -> float:
        passage = text[slice(*span)]
        held = _stemmed(f"{passage} {split_humps(passage)}")
        weight = sum(weight for term, weight in wanted.items() if term in held)
        return weight * (_WARNS if re.search(WARNING, passage.lower()) else 1)

    if (best := max(passage_spans(text), key=worth, default=None)) is None:
        return None
    shown = mask(text)[best.start : best.end]
    shown = shown if len(shown) <= 2 * LONGEST else f"{shown[:LONGEST]} […]"
    return Passage(text.count("\n", 0, best.start) + 1, shown)


def whole_text(lesson: Lesson) -> str:
    text = _text(lesson)
    return re.sub(r"(?m)[ \t]+$", "", mask(text)[body_start(text) :]).strip()


def _text(lesson: Lesson) -> str:
    """Return the note with its block comments blanked, since the host leaves those out too."""
    text = decode(read_file(lesson.file) or b"")
    return blank(text, [Span(*comment.span()) for comment in re.finditer(_COMMENT, text)])


def _stemmed(text: str) -> str:
    return f" {' '.join(stem(word) or word for word in words(text))} "
