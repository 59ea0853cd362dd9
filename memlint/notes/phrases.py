"""English phrases that are tied to the day of writing, and the dates that they stand for."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from datetime import date, timedelta
from typing import NamedTuple

from memlint.notes.document import Document

_COUNTS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_MONTHS = "january february march april may june july august september october november december".split()
_MONTH = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in _MONTHS) + "|sept"
_SEASON = f"{_MONTH}|spring|summer|autumn|winter|easter|christmas"
_WEEKDAY = "(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_COUNT = rf"\d{{1,3}}|an?|{'|'.join(_COUNTS)}|eleven|twelve|twenty|thirty|forty|(?:a )?few|several|a couple(?: of)?"
_UNIT = rf"(?:day|week|fortnight|month|quarter|year|{_WEEKDAY})s?"
_PERIOD = rf"week|weekend|work(?:ing )?week|fortnight|month|quarter|year|decade|sprint|{_WEEKDAY}"
_PHRASE = rf"""(?ix) (?<![\w/.=$-]) (?:
    (?P<day> (?:the\ )?day\ (?:before\ yesterday|after\ tomorrow) | yesterday | tomorrow | tonight
           | last\ night | this\ (?:morning|afternoon|evening) | (?:earlier|later)\ today )
  | (?P<today> today )
  | (?P<count> {_COUNT.replace(" ", "[ ]")} ) \s (?P<unit> {_UNIT} ) \s (?P<direction> ago | from\ now )
  | (?P<which> last | next | this(?:\ (?:past|coming|upcoming))? ) \s (?P<period> {_PERIOD.replace(" ", "[ ]")} )
  | (?P<season> (?:last|next) \s (?:{_SEASON}) )
  | (?P<window> next \s (?:{_COUNT.replace(" ", "[ ]")}) \s (?:day|week|month)s )
) (?![\w/=-]|\.\w)"""
# Far quicker than _PHRASE, since each starts with fixed text. Most notes have none.
_CLUES = {
    **dict.fromkeys(("yesterday", "tomorrow", "tonight", "today", "from now"), ""),
    "ago": r"(?<=\sago)\b",
    "this": rf"\s(?:past|coming|upcoming|morning|afternoon|evening|{_PERIOD})",
    **dict.fromkeys(("last", "next"), rf"\s(?:night|{_SEASON}|{_PERIOD}|{_COUNT})\b"),
}
DATE = (
    rf"(?i:\b(?:19|20)\d\d[-/.](?:\d\d?[-/.]\d\d?|W\d\d|Q[1-4]|[01]\d)\b|\b\d\d?[/.]\d\d?[/.]20\d\d\b|\bQ[1-4] 20\d\d"
    rf"|\b(?:\d\d?(?:st|nd|rd|th)? )?(?:{_MONTH})\.?(?: \d\d?(?:st|nd|rd|th)?)?,? (?:19|20)\d\d\b)"
)
_DAYS = {"day before yesterday": -2, "yesterday": -1, "last night": -1, "tomorrow": 1, "day after tomorrow": 2}
_REACH = 300  # how far to look for the rest of the sentence

# The phrase belongs to a rule or a hypothesis, and not to an event.
_GENERIC = (
    r"(?i)\b(?:if|whether|whenever|unless|would|might|e\.g|i\.e|such as|for example|suppose|imagine|"
    r"counts as|phrases?|words? like|relative|whatever|whoever|anyone|someone|anything|always|never)\b"
)
_DETERMINED = r"(?i)\b(?:the|a|an|each|every|its|their|his|her|your|whose|that|\w+'s)\s+(?:very\s+)?$"
_THRESHOLD = r"(?i)(?:\b(?:than|least|most|ending|up to|within)|[<>≥≤])\s*$"
_PAST = (
    r"(?:\w{2,}[^e\W]ed|agreed|broke|went|found|met|ran|wrote|made|took|got|said|told|sent|began|built|hit|lost|"
    r"came|chose|fell|saw|left|did|due)"
)
_PREPOSITION = (
    r"(?i)\b(?:since|until|till|by|from|before|after|of|for|to|through|than|starting|between|and|or|on|in|"
    r"during|around)\s+$"
)
# What narrows or shifts a phrase, so that putting a date in its place could change the meaning.
_QUALIFIED_BEFORE = (
    rf"(?i)(?:\b(?:about|around|almost|nearly|roughly|over|some|"
    rf"{_WEEKDAY}|{_MONTH}|{_UNIT}|{_COUNT}|hundred|q[1-4]|\d+(?:st|nd|rd|th)?)(?:\s+(?:of|in|and|or|to))?,?|~)\s*$"
)
_QUALIFIED_AFTER = rf"(?i)['’]s|,?\s+(?:on\s+)?(?:{_WEEKDAY}|\d|or\b|morning|afternoon|evening|night)"


class Phrase(NamedTuple):
    start: int
    end: int
    text: str
    certain: bool


def find_phrases(document: Document) -> Iterator[Phrase]:
    """Phrases that will mean another day when they are read later."""
    lowercase = document.lowercase
    if not any(word in lowercase and re.search(word + rest, lowercase) for word, rest in _CLUES.items()):
        return
    prose = document.prose
    matches = list(re.finditer(_PHRASE, prose))
    if not matches:
        return
    quotes = document.markdown.find("quote")
    quoted = {line for quote in quotes for line in range(*(document.position(at)[0] for at in quote[:2]))}
    quoted |= {document.position(quote.end - 1)[0] for quote in quotes}
    sections, dated = _dated_sections(document)
    for match in matches:
        if document.position(match.start())[0] in quoted or dated[bisect_right(sections, match.start()) - 1]:
            continue
        if (certain := _judge(match, prose)) is not None:
            yield Phrase(*match.span(), match[0], certain)


def _dated_sections(document: Document) -> tuple[list[int], list[bool]]:
    """Where each section starts, and whether it or one above it is a dated log entry."""
    starts, dated = [0], [False]
    dated_level = None
    for heading in document.markdown.find("heading"):
        marks = document.text[heading.start : heading.start + 6]
        level = len(marks) - len(marks.lstrip("#"))
        if dated_level is None or level <= dated_level:
            dated_level = level if re.search(DATE, heading.text) else None
        starts.append(heading.start)
        dated.append(dated_level is not None)
    return starts, dated


def _judge(match: re.Match[str], prose: str) -> bool | None:
    """True if the phrase surely rots, False if it may, None if it doesn't."""
    paragraph = re.split(r"\n\s*\n|\n\s*(?:[-*+|#]|\d+\.)", prose[max(0, match.start() - _REACH) : match.start()])[-1]
    before = re.split(r"(?<!e\.g)(?<!i\.e)[.!?]\**\s", paragraph)[-1]
    after = re.split(r"[.!?]\**(?:\s|$)|\n\s*(?:\n|[-*+|#]|\d+\.)", prose[match.end() : match.end() + _REACH])[0]
    sentence = f"{before} {after}"
    if _in_quotation(paragraph, after) or _is_dated(paragraph, before, after) or re.search(_GENERIC, sentence):
        return None
    certain = not re.search(DATE, sentence)
    if match["today"]:
        # Mostly it means "at present". Only beside an event is it a day.
        event = re.search(rf"(?i)^\W*(?:(?:we|i|they|he|she) (?:just )?)?{_PAST}\b[^,;:—]*$|\bas of $", before)
        told = not before.strip(" \n*-") and re.match(rf"(?i),? (?:we|i) {_PAST}\b", after)
        return False if certain and (event or told) and not re.match(r"['’]s", after) else None
    if re.search(r"(?i)\btoday\b", sentence) and re.search(r"(?i)['’]s\b|n['’]t|\bnot\b", sentence):
        return None  # a figure of speech: "true yesterday and not today"
    if match["window"] or match["period"] in ("sprint", "decade") or match["season"]:
        determined = re.search(_DETERMINED, before) and not re.search(r"(?i)\b(?:in|over) the $", before)
        return None if determined or not certain or "|" in sentence or re.match(r"\s+of\b", after) else False
    if match["which"] and (re.search(_DETERMINED, before) or re.match(r"\s+of\b", after)):
        return None
    if match["count"] and (re.search(_THRESHOLD, before) or re.search(r"(?i)\bfrom $", before)):
        return None
    if re.search(r"(?i)\ban? (?:[\w-]+\s+){1,3}?(?:that|which|who|added|written|created)\b[^,;:]*$", before):
        return None  # any such thing, at any time: "a rule added tomorrow"
    if match[0] == "tomorrow" and re.search(r"(?<!\bbe )(?<!\bis )(?<!\bare )\b\w+ed\s+$", before) and after.strip():
        return None
    if re.match(r"['’]s", after):
        return False if certain else None
    return certain


def _in_quotation(paragraph: str, after: str) -> bool:
    if paragraph.count('"') % 2 or paragraph.rfind("“") > paragraph.rfind("”"):
        return True
    return bool(re.search(r"(?<!\w)['‘][^'’]*$", paragraph) and re.search(r"['’](?!\w)", after))


def _is_dated(paragraph: str, before: str, after: str) -> bool:
    """Whether a date stands right by the phrase, or opens its entry."""
    opens = rf"(?i)^\W*(?:(?:as of|on|updated?|written|noted?|status|date)\W+){{0,2}}{DATE}"
    return bool(
        re.match(rf"(?:['’]s)?[\s*_,:(\[—–-]*(?:on |i\.e\. |= )?(?:{_WEEKDAY},? )?{DATE}", after, re.I)
        or re.search(rf"{DATE}[\s*_,:(\[—–-]*$", before)
        or re.search(opens, paragraph)
        or re.search(opens, before)
        or re.search(rf"(?i)as of {DATE}", before + after)
    )


def absolute(prose: str, start: int, written: date) -> str | None:
    """The words to put in place of the phrase at `start`. None if it could mean more than one thing."""
    match = re.compile(_PHRASE).match(prose, start)
    if match is None:
        return None
    before, after = prose[max(0, start - 40) : start], prose[match.end() : match.end() + 40]
    # "The 20th of" and "early" still read right before a month or a year, but not before a day or a week.
    narrowed = re.search(_QUALIFIED_BEFORE, before) and (match["period"] or "").lower() not in ("month", "year")
    if (
        narrowed
        or re.search(r"(?i)\b(?:all|rest|half|mid|(?:29|30|31)\w* of)[\s-]+$", before)
        or re.match(_QUALIFIED_AFTER, after)
    ):
        return None
    try:
        resolved = _resolve(match, written)
    except (ValueError, OverflowError):  # before year 1
        return None
    if resolved is None:
        return None
    preposition, when = resolved
    is_noun = re.search(_PREPOSITION, before) or re.match(r"\s+(?:is|was|will)\b", after)
    words = when if is_noun and preposition != "around" else f"{preposition} {when}"
    return words[0].upper() + words[1:] if match[0][0].isupper() else words


def _resolve(match: re.Match[str], written: date) -> tuple[str, str] | None:
    if day := (match["day"] or match["today"] or "").lower():
        return "on", str(written + timedelta(_DAYS.get(day.removeprefix("the "), 0)))
    if count := (match["count"] or "").lower():
        number = int(count) if count.isdigit() else 1 if count in ("a", "an") else None
        number = _COUNTS.index(count) if count in _COUNTS else number
        unit = match["unit"].lower().rstrip("s")
        if number is None or unit not in ("day", "week", "month"):
            return None
        number *= -1 if match["direction"].lower() == "ago" else 1
        if unit == "month":
            return "around", _month(written, number)
        return (
            ("on", str(written + timedelta(number)))
            if unit == "day"
            else ("around", str(written + timedelta(weeks=number)))
        )
    step = {"last": -1, "this": 0, "next": 1}.get((match["which"] or "").lower())
    period = (match["period"] or "").lower()
    if step is None:
        return None
    if period == "week" and written.weekday() != 6:  # Sunday ends a week for some and starts one for others
        return "in", f"the week of {written + timedelta(7 * step - written.weekday())}"
    if period == "month":
        return "in", _month(written, step)
    return ("in", str(written.year + step)) if period == "year" else None


def _month(day: date, shift: int) -> str:
    year, month = divmod(day.year * 12 + day.month - 1 + shift, 12)
    return f"{_MONTHS[month].title()} {year}"
