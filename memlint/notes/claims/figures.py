"""Claims with a figure in them: values, versions and counts.

They are read generously, since one that the code never bore out is no claim.
"""

import re
from collections.abc import Iterator

from memlint.notes.claims.claim import Claim, Found, Kind
from memlint.notes.claims.passage import Passage
from memlint.notes.claims.values import LITERAL, LOOSELY, NUMBER, is_distinct, plain_value
from memlint.notes.symbols import FLAG
from memlint.notes.words import STOP_WORDS

_NAME = r"(?<![\w/-])(?!\w+:\d+(?:-\d+)?`)(?P<name>[A-Za-z_][\w-]{2,80}+)"
_SYMBOL = rf"(?P<name>{FLAG}|(?<![\w/-])(?=[a-z]++[A-Z_]|[A-Z][A-Z\d]*+_|_)\w{{4,80}}+)"
_ANNOTATION = r": ?(?!\w*_)[\w\[\]]+ ?(?==)"
# The value is only looked at, since after a label it may be the next name: "Limit: `MAX_ROWS = 5`".
_ASSIGNED = rf"""(?a){_NAME}[`"*]{{0,3}} ?(?:{_ANNOTATION})?(?::?=|:)[ `*]{{0,4}}(?=(?P<value>{LITERAL}|[\w\[({{]))"""
_BESIDE = rf"(?a){_SYMBOL}`?(?P<between>[^\d`_;.=\n]{{1,24}}?)(?:`?(?P<value>{NUMBER})|`(?P<quoted>{LITERAL})`)"
_BEFORE = rf"(?a)(?P<value>{NUMBER})[^\d`(;.\n]{{0,20}}\(`?{_SYMBOL}`?\)"
_A_BOUND = r"(?i)least|most|than|above|below|under|over|exceed|[<>≥≤]"
_OR_LATER = r"(?i)[`*]* (?:or|and) (?:later|newer|higher|above|up)"
_VERSION = r"(?a)(?<![\w.])v?(\d{1,4}(?:\.\d+){0,3})(?![\d+%]|[.,/-]\d|[a-wyz])"
_PACKAGE = r"(?a)@?[A-Za-z][\w./-]*\w"
_BEFORE_A_FULL_VERSION = 16  # characters
_UPGRADE = r"→|->|=>"
_GLOB = r"(?a)(?<![\w./*-])(?=[\w.])(?:[\w.*-]+/)+[\w.*{},-]*|(?<=`)\*[\w.*/-]+(?=`)"
_UNITS = r"(?:m?s|sec|min|hour|day|week|time|line|char|byte|[kmg]i?b|px)(?:onds?|utes?|acters?|s)?\b"
_COUNT = rf"(?ai)(?<![\w.,/:#-])(?:[2-9]|[1-9]\d{{1,3}})(?=[ *]{{0,3}}+(?!{_UNITS})[^\0-@\[-`{{-\x7f]|\))"
_NEAR = 30  # characters between a glob and its count


def values(passage: Passage) -> Iterator[Found]:
    """Yield `NAME = value`, and a symbol that has a number beside it."""
    text, assigned = passage.text, set()
    for match in re.compile(_ASSIGNED).finditer(text, passage.start, passage.end):
        name, (start, end) = match["name"], _expression(passage, match)
        is_code, is_literal = passage.is_code(match.start()), re.fullmatch(LITERAL, text[start:end]) is not None
        if is_distinct(name) and ("_" in name or name[0].islower() or (is_code and "=" in match[0])):
            is_a_value = is_literal or (is_code and passage.is_code(start) and end > start)
        else:
            is_a_value = is_literal and is_code and not passage.is_in_block
        if is_a_value:
            assigned.add(match.start())
            loosely = LOOSELY * bool(not passage.is_code(start) and re.fullmatch(NUMBER, text[start:end]))
            yield Found(Claim(Kind.VALUE, name, loosely + plain_value(text[start:end])), match.start(), end)
    for pattern in (
        (_BESIDE, _BEFORE) if re.compile(r"""\d|`["'tfTF]""").search(text, passage.start, passage.end) else ()
    ):
        for match in re.compile(pattern).finditer(text, passage.start, passage.end):
            if match.start() not in assigned and not (pattern is _BESIDE and re.search(_A_BOUND, match["between"])):
                value = LOOSELY + plain_value(match["value"] or match["quoted"])
                yield Found(Claim(Kind.VALUE, match["name"], value), *match.span())


def _expression(passage: Passage, assignment: re.Match[str]) -> tuple[int, int]:
    """Return the span of what is assigned: in code, all that follows. It is empty where a command follows."""
    start, end = assignment.span("value")
    if not passage.is_code(start):
        return start, end
    last = next((span.end for span in passage.code_spans if span.start <= start < span.end), passage.end)
    rest = re.split(r" +(?:#|//)", passage.text[start:last])[0].rstrip(" \n,;")
    is_an_argument = re.match(r"[,)]", passage.text[end:last])
    is_for_a_command = " =" not in assignment[0] and re.match(r"\S+ +[\w.]", rest) and rest[0] not in "\"'[({"
    return start, end if is_an_argument and rest[0] not in "[({" else start if is_for_a_command else start + len(rest)


def versions(passage: Passage) -> Iterator[Found]:
    """Yield each number as a version of the word before it, and `1.2.3` as one of each of the last few words."""
    for match in re.compile(_VERSION).finditer(passage.text, passage.start, passage.end):
        if re.compile(_OR_LATER).match(passage.text, match.end()):
            continue
        if re.search(_UPGRADE, passage.text[max(passage.start, match.start() - 12) : match.end() + 4]):
            continue
        start = max(passage.start, match.start() - 80)
        words = list(re.compile(_PACKAGE).finditer(passage.text, start, match.start()))
        if match[1].count(".") > 1:
            words = [word for word in words if match.start() - word.end() <= _BEFORE_A_FULL_VERSION]
        else:
            gap = passage.text[words[-1].end() : match.start()] if words else ""
            words = words[-1:] if re.fullmatch(r"""[ @:|(*`"=^~>]{1,12}""", gap) else []
        for word in words:
            name = word[0].lower().removesuffix(".js")
            # The project's own version is written in full, right after the word.
            if name not in STOP_WORDS and (name != "version" or (word is words[-1] and match[1].count(".") == 2)):
                yield Found(Claim(Kind.VERSION, name, match[1]), word.start(), match.end())


def counts(passage: Passage) -> Iterator[Found]:
    """Yield each number that stands near a glob or a folder."""
    for glob in re.compile(_GLOB).finditer(passage.text, passage.start, passage.end):
        name = glob[0].rstrip(".,").removeprefix("./")
        if "*" in name or name.endswith("/"):
            near = max(passage.start, glob.start() - _NEAR), min(passage.end, glob.end() + _NEAR)
            for count in re.compile(_COUNT).finditer(passage.text, *near):
                if name.endswith("/") and not _counts_entries(passage.text, glob, count):
                    continue
                span = min(glob.start(), count.start()), max(glob.start() + len(name), count.end())
                yield Found(Claim(Kind.COUNT, name, count[0]), *span)


def _counts_entries(text: str, folder: re.Match[str], count: re.Match[str]) -> bool:
    """Return whether a number is right after a folder, or is of files or of what the folder is named for."""
    stem = re.escape(folder[0].rstrip("/").rpartition("/")[2].removesuffix("s"))
    is_beside = re.fullmatch(r"[`*]* ?[(（:—–-] ?", text[folder.end() : count.start()]) and count.start() > folder.end()
    return bool(
        is_beside
        or re.search(
            rf"(?i){stem}|file|datei|fichier|archiv|файл|文件|ファイル|파일", text[count.end() : count.end() + 24]
        )
    )
