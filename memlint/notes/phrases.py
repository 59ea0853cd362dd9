"""Which English phrases are tied to the day of writing, and which only look it."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from memlint.notes.document import Document
from memlint.notes.edits import lowercase_in_place
from memlint.notes.occasions import has_a_tense, is_one_occasion, may_be_a_rule
from memlint.notes.phrase_patterns import DATE, PAST_VERB, PHRASE, TIME_WORD, WEEKDAY
from memlint.notes.sentences import surroundings
from memlint.notes.tenses import EVENT, STANDING, kind_of_sentence
from memlint.notes.terms import Vocabulary
from memlint.notes.words import words

_REACH = 300  # how far to look for the rest of the sentence
_PHRASE_LENGTH = 40
_MOST, _MOST_WORDS = 5000, 20_000  # phrases, and words of time, that are judged in one file


# The sentence supposes something, or speaks of words.
_GENERIC = (
    r"(?i)\b(?:if|whether|whenever|unless|would|might|e\.g|i\.e|such as|for example|suppose|imagine|counts as|"
    r"phrases?|words? like|relative|what you)\b"
)
# What comes right before the phrase makes it any such time: "the last week", "a rule that is added tomorrow".
_DETERMINED = r"(?i)\b(?:the|a|an|each|every|its|their|his|her|your|that|\w+'s)\s+(?:very\s+)?$"
_ANY_SUCH = r"(?i)(?:\ban? (?:[\w-]+\s+){1,3}?(?:that|which|who|added|written|created)|\bthat \w+ can)\b[^,;:]*$"
_THRESHOLD = r"(?i)(?:\b(?:than|least|most|ending|up to|within|from)|[<>≥≤])\s*$"
_LOOSE_UNIT = r"(?i)sprint|decade|iteration|season|half|hour|while|ages|long|time|back|spring|fall|[qh]\d"
_BEFORE_A_DAY = (
    rf"(?i)^\W*(?:(?:we|i|they|he|she) (?:just )?)?(?:{PAST_VERB}|due)\b[^,;:—]*$"
    r"|\bas of $|\bis (?:out|off|away|sick)\b[\w ]*$"
)
_YEAR = r"\b(?:(?:19|20)\d\d|two thousand)\b"
_TIED_TO_AN_EVENT = (
    r"(?i)(?:['’]s?)?\s+(?:of|after(?! next)|before(?! last)|following|from|when|that|each|every|prior)\b"
)
# These kinds of phrase stand in rules and durations as often as they name a time.
_NEED_AN_OCCASION = ("stretch", "ahead", "calendar")
_TOLD = rf"(?i)\b(?:{PAST_VERB}|was|were|had|been|since|as of|until)\b"


class Phrase(NamedTuple):
    start: int
    end: int
    text: str
    certain: bool
    has_a_tense: bool  # its sentence tells of the past or of a plan


def find_phrases(document: Document) -> Iterator[Phrase]:
    """Yield the phrases that will mean another day when they are read later."""
    if not any(_phrases_in(document.text)):
        return
    prose = document.prose
    matches = list(islice(_phrases_in(prose), _MOST))
    if not matches:
        return
    quotes = document.markdown.find("quote")
    quoted = {line for quote in quotes for line in range(*(document.position(at)[0] for at in quote[:2]))}
    quoted |= {document.position(quote.end - 1)[0] for quote in quotes}
    sections, dated = _dated_sections(document)
    for match in matches:
        if document.position(match.start())[0] in quoted or dated[bisect_right(sections, match.start()) - 1]:
            continue
        paragraph, before, after = surroundings(prose, *match.span(), _REACH)
        if (certain := _judge(match, paragraph, before, after)) is not None:
            yield Phrase(*match.span(), match[0], certain, has_a_tense(f"{before} {after}"))


def _phrases_in(text: str) -> Iterator[re.Match[str]]:
    """Yield what PHRASE matches. It is tried only around words of time, which is far quicker than everywhere."""
    stretches: list[list[int]] = []
    for start, end in _time_words(text):
        if not stretches or start - _PHRASE_LENGTH > stretches[-1][1]:
            stretches.append([max(0, start - _PHRASE_LENGTH), 0])
        stretches[-1][1] = end + _PHRASE_LENGTH
    return (match for start, end in stretches for match in re.compile(PHRASE).finditer(text, start, end))


def _time_words(text: str) -> list[tuple[int, int]]:
    """Return the spans of TIME_WORD. Asking each distinct word is quicker than trying it everywhere."""
    lowercase, found = lowercase_in_place(text), set[tuple[int, int]]()
    for word in sorted(filter(_is_of_time, set(words(text)))):
        at = -1
        while (at := lowercase.find(word, at + 1)) >= 0:
            found.update(match.span() for match in [re.compile(TIME_WORD).match(lowercase, at)] if match)
    return sorted(found)[:_MOST_WORDS]


_is_of_time = Vocabulary(lambda word: word if re.compile(TIME_WORD).fullmatch(f"a {word}", 2) else "").__getitem__


def _dated_sections(document: Document) -> tuple[list[int], list[bool]]:
    """Return where each section starts, and whether it or one above it is a dated log entry."""
    starts, dated = [0], [False]
    dated_level = None
    for heading in document.markdown.find("heading"):
        level = document.heading_level(heading)
        if dated_level is None or level <= dated_level:
            dated_level = level if re.search(DATE, heading.text) else None
        starts.append(heading.start)
        dated.append(dated_level is not None)
    return starts, dated


def _judge(match: re.Match[str], paragraph: str, before: str, after: str) -> bool | None:
    """Return True if the phrase surely rots, False if it may, and None if it doesn't."""
    if _in_quotation(paragraph, after) or _is_dated(paragraph, before, after) or _is_generic(match, before, after):
        return None
    has_other_date = re.search(DATE, f"{before} {after}")
    if match.lastgroup in _NEED_AN_OCCASION:
        is_anchored = has_other_date or re.search(_YEAR, f"{before} {after}") or re.match(_TIED_TO_AN_EVENT, after)
        is_numbered = match[0].lower().endswith(" day") and re.match(r" \d", after)  # as the days of a plan are
        return False if not (is_anchored or is_numbered) and is_one_occasion(before, match[0], after) else None
    if (kind := kind_of_sentence(before, match[0], after)) == STANDING:
        return None if has_other_date or may_be_a_rule(before, match[0], after) else False
    if _names_one_day(match, after):
        return kind == EVENT and not has_other_date
    return False if not has_other_date and _is_likely(match, before, after) else None


def _is_generic(match: re.Match[str], before: str, after: str) -> bool:
    sentence = f"{before} {after}"
    others = re.findall(PHRASE, sentence)
    neighbours = re.match(r" [A-Z][a-z'’]", after) or re.search(r"[a-z] [A-Z][a-z]+ $", before)
    is_name = match[0].istitle() and re.search(r"[A-Za-z] [ *_]*$", before) and neighbours
    # "True yesterday and not today" is a figure of speech, and "Today, Yesterday, Last week" a list of labels.
    is_figure = re.search(r"(?i)\btoday\b", sentence) and re.search(r"(?i)['’]s\b|n['’]t|\bnot\b", sentence)
    is_list = len(others) >= 2 and not re.search(_TOLD, sentence)
    if is_name or is_figure or is_list or re.search(_GENERIC, sentence) or re.search(_ANY_SUCH, before):
        return True
    if match["which"]:
        return bool(re.search(_DETERMINED, before) or re.match(r"\s+of\b", after))
    if match["count"]:
        return bool(re.search(_THRESHOLD, before))
    # "A field added tomorrow breaks it."
    return bool(
        match[0] == "tomorrow" and re.search(r"(?<!\bbe )(?<!\bis )(?<!\bare )\b\w+ed\s+$", before) and after.strip()
    )


def _names_one_day(match: re.Match[str], after: str) -> bool:
    """Return whether the phrase could hardly be anything but a day, a week, a month or a year."""
    is_named = match.lastgroup in ("day", "direction", "period", "roughly") and not re.search(_LOOSE_UNIT, match[0])
    return bool(is_named) and not re.match(r"['’]s", after)


def _is_likely(match: re.Match[str], before: str, after: str) -> bool:
    sentence = f"{before} {after}"
    if match["today"]:
        # Mostly it means "at present". Only beside an event is it a day.
        event = re.search(_BEFORE_A_DAY, before)
        told = not before.strip(" \n*-") and re.match(rf"(?i),? (?:we|i) {PAST_VERB}\b", after)
        return bool(re.match(r"['’]s \w+.* was\b", after) or ((event or told) and not re.match(r"['’]s", after)))
    if re.match(r"['’]s", after):
        return bool(re.search(_TOLD, sentence))
    determined = re.search(_DETERMINED, before) and not re.search(r"(?i)\b(?:in|over) the $", before)
    return not (determined or "|" in sentence or re.match(r"\s+of\b", after))


def _in_quotation(paragraph: str, after: str) -> bool:
    if paragraph.count('"') % 2 or paragraph.rfind("“") > paragraph.rfind("”"):
        return True
    return bool(re.search(r"(?<!\w)['‘][^'’]*$", paragraph) and re.search(r"['’](?!\w)", after))


def _is_dated(paragraph: str, before: str, after: str) -> bool:
    """Return whether a date stands right by the phrase, or opens its entry."""
    opens = rf"(?i)^\W*(?:(?:as of|on|updated?|written|noted?|status|date)\W+){{0,2}}{DATE}"
    return bool(
        re.match(rf"(?:['’]s)?[\s*_,:(\[—–-]*(?:on |i\.e\. |= )?(?:{WEEKDAY},? )?{DATE}", after, re.I)
        or re.search(rf"{DATE}[\s*_,:(\[—–-]*$", before)
        or re.search(opens, paragraph)
        or re.search(opens, before)
        or re.match(rf"[^.]{{0,30}}{DATE}\W*:", before)
        or re.search(rf"(?i)as of {DATE}", before + after)
    )
