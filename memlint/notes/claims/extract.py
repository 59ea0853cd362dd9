"""Every claim that a file makes, in its sentences and its code blocks."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import chain, islice

from memlint.notes.claims import figures, past_and_planned
from memlint.notes.claims.claim import Claim, Found, Kind, Mention
from memlint.notes.claims.names import commands, is_file_name, names, planned_things
from memlint.notes.claims.passage import Passage
from memlint.notes.claims.trees import drawn_paths
from memlint.notes.claims.values import LOOSELY
from memlint.notes.document import Document
from memlint.notes.edits import Span, blank
from memlint.notes.sentences import sentence_spans
from memlint.notes.suppressions import suppressions

MAX_CLAIMS = 5000  # in one file
_LONGEST_PASSAGE = 2000
_MOST_FILES = 6
_NEAR = 80  # characters
_MOST_SILENCERS = 100
_SHORTEST_QUOTE = 10
# Addresses, link targets and imports, which `broken-link` checks; comments, and what is struck out.
_SAYS_NOTHING = (
    r"""://(?<!["'=]https://)(?<!["'=]http://)"""  # unless it is a value
    r"[^\s)>`]+|\]\([^()\n]*\)|\[\[[^\[\]\n]*\]\]|\n\[[^\]\n]+\]: +\S+|@(?<!\S@)[\w./~-]+\.md\b"
    r"|<!--(?s:.{0,2000}?)-->|~~[^~\n]+~~"
)
_OTHER_PROGRAM = r"\b(?:git|gh|docker|kubectl|curl|pip|brew|cargo|pytest|rsync|grep|rg)(?: (?!-- )[^\s`|;&]+)* $"
_LABEL = r"(?mi)^ *(?:(?:name|tags|aliases|permalink):.*|[\w-]+:)"  # in the frontmatter
# Most sentences are prose alone, and have none of these. The opening set lets the engine skip ahead.
_MAY_CLAIM = r"[`_/\\0-9(:.A-Z-](?:(?<=[`_/\\0-9])|(?<=--)|(?<=::)|(?<=\()\)|(?<=\.)[A-Za-z]|(?<=[a-z][A-Z]))"
_WORDS = ("npm ", "yarn ", "bun ", "make ", "rake ", "poe ", "deno ", "mise ", "composer ", "efile", "rfile", "mfile")
_LONGEST_SNIPPET = 4  # lines, with the fences
_IN_ANY_SKETCH = (Kind.SYMBOL, Kind.MEMBER, Kind.VALUE)
_ABOUT_A_FILE = (Kind.SYMBOL, Kind.FLAG, Kind.VALUE)


def mentions(document: Document) -> list[Mention]:
    """Return the claims in reading order. A secret is masked first, and so is never one."""
    text = document.masked
    labels = re.compile(_LABEL).finditer(text, 0, document.header.body)
    silent = [match.span() for match in chain(labels, re.finditer(_SAYS_NOTHING, text))]
    text = blank(text, [*silent, *past_and_planned.past_passages(document)])
    stories, found = past_and_planned.story_sections(document), list[Mention]()
    silencers = list(islice(suppressions(document), _MOST_SILENCERS))
    for passage, claims in _claims(document, text):
        around, sentence = (passage.start, passage.end), text[passage.start : passage.end]
        is_a_story = past_and_planned.is_a_story(sentence) or any(
            start <= passage.start < end for start, end in stories
        )
        if past_and_planned.may_tell_of_a_removal(sentence):
            claims = [one for one in claims if not past_and_planned.is_said_to_be_gone(text, one.start, one.end)]
        for claim, start, end in claims:
            is_banned = past_and_planned.is_banned(text, start)
            if is_banned and claim.kind == Kind.VALUE:
                continue
            is_made_up = passage.is_in_a_sketch and claim.kind in _IN_ANY_SKETCH
            is_doubtful = is_a_story or is_banned or is_made_up or _is_foreign(claim, text, start)
            is_waived = any(s.rule == claim.rule and s.covers_start <= start <= s.covers_end for s in silencers)
            written, line = _as_written(claim, text[start:end]), document.position(start)[0]
            found.append(
                Mention(claim, written, line, (start, end), around, passage.is_planned, is_doubtful, is_waived)
            )
        if len(found) >= MAX_CLAIMS:
            break
    return sorted(found, key=lambda mention: mention.span)


def _is_foreign(claim: Claim, text: str, start: int) -> bool:
    return claim.kind == Kind.FLAG and re.search(_OTHER_PROGRAM, text[max(0, start - 80) : start]) is not None


def _as_written(claim: Claim, text: str) -> str:
    if claim.kind == Kind.VALUE and claim.detail.startswith(LOOSELY):
        return f"{claim.name} = {claim.detail[1:]}"
    text = text if claim.kind in (Kind.QUOTE, Kind.COUNT) else text.replace("**", "")
    return " ".join(text.replace("`", " ").split())


def _claims(document: Document, text: str) -> Iterator[tuple[Passage, list[Found]]]:
    blocks = [Span(*block[:2]) for block in document.markdown.find("block")]
    drawn = {entry.start: entry for block in blocks for entry in drawn_paths(text, *block)}
    source: tuple[str, ...] = ()  # the file that a code block quotes: named just before it, or on its first line
    named_until = 0  # the end of the last sentence, which names it only if nothing comes between
    for passage in _passages(document, text, blocks):
        found = list(_in_passage(passage))
        files = [one for one in found if one.claim.kind == Kind.PATH and is_file_name(one.claim.name)][:_MOST_FILES]
        cited = tuple(dict.fromkeys(file.claim.name for file in files))
        line = text[passage.start : passage.end].strip()
        if passage.is_in_block and named_until:
            source, named_until = () if text[named_until : passage.start].strip() else source, 0
        if entry := next(filter(None, map(drawn.get, range(passage.start, passage.end))), None) if drawn else None:
            found = [entry, *(other for other in found if other.start >= entry.end)]
        elif not passage.is_in_block:
            source, named_until = cited, passage.end
            found += _quotes(text, passage.code_spans, cited)
        elif cited and re.match(r"(?://|#|--|/\*) *(?:\w+: *)?\S+\W*$", line):
            source = cited
        else:
            found += _quotes(text, [Span(passage.start, passage.end)], source)
        if claims := [_about(one, files) for one in dict.fromkeys(found)]:
            yield passage._replace(is_in_a_sketch=False) if source else passage, claims


def _about(found: Found, files: list[Found]) -> Found:
    """Return a claim as one about its sentence's files, if it stands near one of them."""
    is_near = any(found.start - _NEAR < file.end and file.start < found.end + _NEAR for file in files)
    if not (is_near and found.claim.kind in _ABOUT_A_FILE):
        return found
    return found._replace(claim=found.claim._replace(files=tuple(dict.fromkeys(file.claim.name for file in files))))


def _passages(document: Document, text: str, blocks: list[Span]) -> Iterator[Passage]:
    code_spans = [
        Span(start + ticks, end - ticks)
        for start, end, *_ in document.markdown.find("code")
        if (ticks := len(text[start:end]) - len(text[start:end].lstrip("`")))
    ]
    in_header = re.compile(r"`([^`\n]+)`").finditer(text, 0, document.header.body)
    code_spans[:0] = (Span(*span.span(1)) for span in in_header)
    is_long = [text.count("\n", *block) > _LONGEST_SNIPPET for block in blocks]
    plans = past_and_planned.plans(document, text)
    may_claim = re.compile("|".join([_MAY_CLAIM, *(word for word in _WORDS if word in text)])).search
    for whole in sentence_spans(document):
        block = bisect_left(blocks, (whole.end,)) - 1 if blocks else -1
        is_in_block = block >= 0 and whole.start < blocks[block].end
        is_planned = bool(plans) and any(plan.start < whole.end and whole.start < plan.end for plan in plans)
        if not (is_in_block or is_planned or may_claim(text, *whole)):
            continue
        for start in range(whole.start, whole.end, _LONGEST_PASSAGE):
            end = min(whole.end, start + _LONGEST_PASSAGE)
            own = code_spans[bisect_left(code_spans, (start,)) : bisect_left(code_spans, (end,))]
            yield Passage(document.path, text, start, end, own, is_in_block, is_planned, is_in_block and is_long[block])


def _in_passage(passage: Passage) -> Iterator[Found]:
    readers = (names, commands, planned_things, figures.values, figures.versions, figures.counts)
    return chain.from_iterable(read(passage) for read in readers)


def _quotes(text: str, spans: list[Span], files: tuple[str, ...]) -> Iterator[Found]:
    """Yield those of the spans that are more than a name, as code from one of the files."""
    for start, end in spans if files else ():
        code = text[start:end].strip()
        if len(code) >= _SHORTEST_QUOTE and re.search(r"\w.*[ (=\[].*\w", code) and not code.startswith("```"):
            quote = Claim(Kind.QUOTE, " ".join(code.split()), files=files)
            yield Found(quote, text.index(code, start), end)
