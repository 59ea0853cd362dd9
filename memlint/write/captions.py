"""Meeting transcripts, from WebVTT or SubRip cues to paragraphs."""

import html
import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

_TIME = r"(?:(\d+):)?(\d{1,2}):(\d\d)(?:[.,:]\d+)?"
# The line above a timing is the cue's identifier, if it stands first in its block or is a bare number.
_TIMING = re.compile(rf"(?:(?<=\n\n).*\S.*\n|^[ \t]*\d+[ \t]*\n)??^[ \t]*{_TIME}[ \t]*-->.*", re.M)
_VOICE = re.compile(r"<v(?:\.[\w.-]+)?[ \t]+([^<>]+)>")
_NAMED = re.compile(r"(?:- |>> )?([^\W\d][\w .,/|@&'’()\[\]-]{0,59}): (.*)")
_COMMENT = re.compile(r"(?<=\n\n)NOTE(?:[ \t].*)?$(?:\n(?!.*-->).+)*", re.M)
_WORD_TIME = re.compile(r"<[\d:.]+><c>")
_MARKUP = re.compile(r"</?(?:[biuv]|c|font|lang|ruby|rt)(?:[. ][^<>]*)?>|<[\d:.]+>|\{\\an?\d+\}")
_PARAGRAPH = 600  # characters after which one speaker's turn gets a new time


class Cue(NamedTuple):
    time: str
    speaker: str
    text: str


def transcript_text(captions: str) -> str | None:
    """Return one paragraph for each turn, with its time and speaker. None if there are no cues."""
    turns: list[Cue] = []
    cues = _cues(captions)
    if _WORD_TIME.search(captions):  # rolling captions, which show each line again above the next
        cues = (next(repeats) for _, repeats in groupby(cues, lambda cue: cue.text))
    for cue in cues:
        if turns and turns[-1].speaker == cue.speaker and len(turns[-1].text) < _PARAGRAPH:
            turns[-1] = turns[-1]._replace(text=f"{turns[-1].text} {cue.text}")
        else:
            turns.append(cue)
    paragraphs = (f"[{time}] {speaker}: {text}" if speaker else f"[{time}] {text}" for time, speaker, text in turns)
    return "\n\n".join(paragraphs) or None


def _cues(captions: str) -> Iterator[Cue]:
    captions = re.sub(r"(?m)^[^\S\n]+$", "", captions)
    if captions.startswith("WEBVTT"):
        captions = _COMMENT.sub("", captions)
    timings = list(_TIMING.finditer(captions))
    for timing, end in zip(timings, [*(later.start() for later in timings[1:]), len(captions)], strict=False):
        hours, minutes, seconds = (int(part or 0) for part in timing.groups())
        for speaker, text in _speeches(captions[timing.end() : end]):
            yield Cue(f"{hours:02}:{minutes:02}:{seconds:02}", speaker, text)


def _speeches(payload: str) -> Iterator[tuple[str, str]]:
    """Yield each line with its speaker, who is named by a voice tag, or before a colon at the start of a line."""
    unvoiced, *voiced = _VOICE.split(payload)
    for voice, marked_up in [("", unvoiced), *zip(voiced[::2], voiced[1::2], strict=True)]:
        speaker = html.unescape(voice).strip()
        for line in html.unescape(_MARKUP.sub("", marked_up)).splitlines():
            text = " ".join(line.split())
            if not voice and (named := _NAMED.fullmatch(text)) and _is_name(named[1]):
                speaker, text = named.groups()
            if text:
                yield speaker, text


def _is_name(words: str) -> bool:
    """Return whether words are a name, as `Doe, Jane (she/her)` and `jane doe` are and `The reason` is not."""
    first, *rest = re.sub(r"\(.*\)", "", words).split()
    return len(rest) < 2 if first.islower() else not (rest and rest[-1].islower())
