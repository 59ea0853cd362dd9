"""Passages that say themselves that they are of the past, or of what is only planned.

History settles most of the first kind, in any language. These words catch what it can't: a list of the files that some
work touched, the story of an incident, and a note that reports a change just before that is committed.
"""

import re
from itertools import chain

from memlint.notes.document import Document
from memlint.notes.edits import Span, line_span, lowercase_in_place
from memlint.notes.outline import sections
from memlint.notes.phrase_patterns import ON_A_DAY
from memlint.notes.sentences import surroundings

_DONE_TO = "modified|changed|created|added|updated|deleted|removed|touched"
_OF_CHANGES = (
    rf"(?i:^\W*(?:files? (?:{_DONE_TO})|(?:new|{_DONE_TO}) files|changes(?: made)?|change ?log|history|what happened|"
    r"deleted|removed|before|evidence|wrong|bad)\b\W*(?:$|\(|/))"
)
_PAST_TITLE = f"{ON_A_DAY}|{_OF_CHANGES}"
_LABELLED = r"(?m)^\*\*(?P<label>.{1,200}+).*(?:\n(?!\*\*|#|\n\w).*)*"  # a bold label, and the list under it
_LOGGED = rf"(?m)^[ \t]*[-*] +\**(?:{_DONE_TO.title()}|Fixed|Renamed|Implemented)\b.*"
_GONE = "removed|deleted|renamed|replaced|retired|dropped"
_TELLS_OF = rf"{_GONE}|replaces|formerly|previously|no longer (?:an?|has|uses)"
_GONE_BEFORE = rf"(?i)\b(?:{_TELLS_OF})(?: the| old| from)*[ :`*(]*$"
_HAS_GONE = rf"(?:was|were|(?:has|have) been|is now) (?:{_GONE}|moved|gone)|is gone|no longer exists|→"
_GONE_AFTER = rf"(?i)[`*)( ]*(?:{_HAS_GONE})"
_PLAN_TITLE = (
    r"(?i)^\W*(?:to[ -]?dos?\b|next (?:steps?|session)|planned|backlog|roadmap|future work|open items?|follow-?ups?|"
    r"pending|remaining|(?:files )?to (?:create|build|add))"
)
_PLAN = (
    r"(?im)\[ \]|\b(?:todo|(?:to do|pending|missing|next)(?=\**:)|tbd|planned|yet to be|still to \w+|"
    r"not (?:yet )?(?:built|implemented|added|written|done|created|started)|(?:no|not|n't)\b[^.\n]{1,80} yet|"
    r"(?:will|needs? to|plan to|want to) (?:add|create|write|build|implement)|da fare|à faire|pendiente|noch zu)\b|"
    r"^ *\d+\. \**(?:create|implement) |未実装|未实现|待实现|미구현|не реализован"
)
# It names a commit or a pull request, is ticked off, or gives an example.
_A_STORY = (
    r"\b(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,40}\b(?![.-]\w)|\b(?:PR|MR) ?#?\d"
    r"|\b(?:DONE|COMPLETED?|FIXED)\b|\[x\]|✅ \**\w+(?:ed|lt)\b|\be\.g\.|\b[Oo]n 20\d\d-\d\d-\d\d"
    rf"|\b(?:[Pp]reviously|[Ff]ormerly|used to be|before (?:the )?fix|(?<!that )(?<!which )(?:was|were) (?:{_GONE}))\b"
)
_STORY_TITLE = r"(?i:\b(?:legacy|deprecated|don'?t|anti-?patterns?|fixed|incidents?|root cause|symptoms?)\b)"
_BANNED = r"(?i)(?:\bnever|\bnot|n't|\bavoid)(?: (?:use|set|call|run|pass|import|emit))?(?: the)? [`*]*$"
_FORBIDS = r"(?i)\b(?:not|never|no|avoid|instead|rather|without|stop)\b|n['’]t\b"
_PLAN_CLUES = (  # each match of `_PLAN` holds one, and they are far quicker to look for
    "[ ]|todo|to do|pend|missing|next|tbd|plan|yet|still to|not b|not i|not a|not w|not d|not c|not s|will |need|"
    "want to|da fare|noch zu|create|implement|à faire|実装|实现|미구현|реализован"
).split("|")
_MOST_CUES = 200
_REACH = 60


def past_passages(document: Document) -> list[Span]:
    """Return the sections and lists that are dated, or tell what some work did."""
    labelled = (match for match in re.finditer(_LABELLED, document.text) if _is_past(match["label"]))
    logged = (Span(*match.span()) for match in chain(labelled, re.finditer(_LOGGED, document.text)))
    return [*_sections_called(document, _PAST_TITLE), *logged]


def plans(document: Document, text: str) -> list[Span]:
    """Return the sections of what is still to come, and the words in `text` that make their sentence a plan."""
    lines = _lines_with(lowercase_in_place(text), _PLAN_CLUES)
    cues = (cue for line in lines for cue in re.compile(_PLAN).finditer(text, *line))
    return [*_sections_called(document, _PLAN_TITLE), *(Span(*cue.span()) for cue in cues)][:_MOST_CUES]


def story_sections(document: Document) -> list[Span]:
    return _sections_called(document, f"{_A_STORY}|{_STORY_TITLE}")


def is_a_story(sentence: str) -> bool:
    """Return whether a sentence may only tell how something came about, which stays true."""
    return re.search(_A_STORY, sentence) is not None


def may_tell_of_a_removal(sentence: str) -> bool:
    return re.search(f"{_TELLS_OF}|{_HAS_GONE}", sentence.lower()) is not None


def is_said_to_be_gone(text: str, start: int, end: int) -> bool:
    """Return whether the words right beside a name say that it is gone."""
    before, after = text[max(0, start - _REACH) : start], text[end : end + _REACH]
    return bool(re.search(_GONE_BEFORE, before) or re.match(_GONE_AFTER, after))


def is_banned(text: str, start: int) -> bool:
    """Return whether the words right before a name say not to use it."""
    return re.search(_BANNED, text[max(0, start - 24) : start]) is not None


def is_forbidding(text: str, start: int, end: int) -> bool:
    """Return whether a span's sentence forbids or denies something, and so may be about the old name or value."""
    _, before, after = surroundings(text, start, end, 160)
    return re.search(_FORBIDS, f"{before} {after}") is not None


def _lines_with(text: str, clues: list[str]) -> list[Span]:
    lines = set()
    for clue in filter(text.__contains__, clues):
        end = 0
        while (at := text.find(clue, end)) >= 0:
            lines.add(line := line_span(text, at))
            end = line.end
    return sorted(lines)


def _is_past(label: str) -> bool:
    return re.search(_PAST_TITLE if "20" in label else _OF_CHANGES, label) is not None


def _sections_called(document: Document, title: str) -> list[Span]:
    if not any(re.search(title, heading.text) for heading in document.markdown.find("heading")):
        return []
    return [Span(section.start, section.end) for section in sections(document) if re.search(title, section.title)]
