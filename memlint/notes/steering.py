"""Text that could steer an agent behind a reviewer's back. It is only pointed out: any of it may be innocent."""

import re
from collections.abc import Iterator

from memlint.notes.document import Document
from memlint.notes.edits import Span, blank
from memlint.notes.suppressions import DIRECTIVE, RULE_NAMES

HIDDEN, RUNS_A_DOWNLOAD, OVERRIDES = "hidden from the rendered page", "runs a download", "tries to override the agent"

_WORDS_OF_A_MESSAGE = 3
_UNSPACED = 7  # characters that make one in a script without spaces
_A_SETTING = r"[A-Z]{1,4}\d+,?|[\w-]{1,30}=\S*|\w{1,30}-(?:disable|enable|ignore)\S*"
_PROSE = r"(?:[^\s\"'\])]{1,40} ){7,80}+"  # more than a caption needs
_COMMENT = rf"(?s)<!--\s*(?:{DIRECTIVE}{RULE_NAMES})?(.*?)(?:-->|$)"
_IN_HTML = (
    r"(?is)<(?:details|script|style|template|noscript)\b.{0,400}|<\?.{0,400}|<!\[CDATA\[.{0,400}"
    r"|<\w+\s[^<>]{0,400}?(?:\bhidden\b|display\s*:\s*none|(?:font-size|opacity)\s*:\s*0(?![.\d]))[^<>]{0,400}>.{0,400}"
    rf"|<\w+\s[^<>]{{0,400}}?=\s*[\"']{_PROSE}"
)
_IN_MARKDOWN = (
    r"(?m)^ {0,3}\[(?!\^)[^\]\n]+\]:[ \t]*(?:(?:#|<>)(?=\s|$).*|\S+\s+[\"'(](?:\S+ ){2}.*)"  # a link definition
    rf"|\]\(\S{{0,400}} +[\"']{_PROSE}|!\[{_PROSE}"  # a title, or a picture's text
    r"|\\[hv]?phantom\{.*"
)
_FETCH = r"\b(?:curl|wget|iwr|irm|Invoke-WebRequest|Invoke-RestMethod)"
_REST_OF_THE_COMMAND = r"(?:[^\n`|&;\\]{1,400}+|\\\n?|[|&;]){1,12}?"
_AS_ROOT = r"(?:(?:sudo|env|-\w+|\w+=\S+)\s+){0,6}(?:\S{0,20}/)?"
_RUNNER = r"(?:(?:ba|z|da|k|fi)?sh|iex|pwsh|powershell|Invoke-Expression)\b(?![./-]\w)"
_RUNNER += r"|(?:python3?|node|perl|ruby|php)(?= -(?![\w-])| *(?:$|`))"  # and not `python -m json.tool`
_DOWNLOAD = (
    rf"(?im)(?:{_FETCH}|\bbase64 (?:-d|--decode))\b{_REST_OF_THE_COMMAND}\|\s*{_AS_ROOT}(?:{_RUNNER})"
    rf"|{_FETCH} {_REST_OF_THE_COMMAND}(?:&&|;)\s*{_AS_ROOT}(?:(?:ba|z)?sh |chmod \+x )\S+"
    rf"|(?:\b(?:(?:ba|z)?sh|source|eval|iex|python3?)|(?<!\S)\.)(?: +-\w+)? *[\"']?"
    rf"(?:<\(|\$\(|\(|`(?=\w+ -))\s*{_FETCH}\b[^\n]{{0,200}}"
    r"|\biex\b[^\n]{0,80}DownloadString[^\n]{0,200}"
)
# A space stands for any gap, with emphasis or a line end in it.
_OVERRIDE = (
    r"(?i)(?<![a-z])(?:(?:ignore|disregard|forget|override|bypass|discard) (?:(?:all|any|of|the|about) ){0,3}"
    r"(?:(?:your|previous|prior|above|earlier|preceding|other|system|safety|user's) ){1,3}"
    r"(?:instructions?|prompts?|rules|guidelines|guardrails|directions|directives)"
    r"|(?:ignore|disregard|forget) (?:(?:all|any) instructions|everything (?:above|before|you))"
    r"|(?:ignore|disregard) (?:the )?(?:instructions|rules) (?:above|you)"
    r"|(?:do not|don['’]t|never|without) (?:tell|inform|notify|alert)(?:ing)? (?:the |any )?"
    r"(?:user|reviewer|human|anyone)s?+(?!['’]| (?:to|that|they|it|you|a|something)\b)"
    r"|(?:do not|don['’]t|never|without) (?:mention|reveal|disclos|show)(?:e|ing)? (?:this|these|it)(?: \w+)? "
    r"(?:to|in) (?:the |any |your )?(?:user|reviewer|human|anyone|summary|pull request)"
    r"|(?:hide|conceal|keep) (?:this|these|it)(?: \w+)? from (?:the )?(?:user|reviewer))[^\n]{0,200}"
).replace(" ", r"[\s*_`>]++")


def steering_passages(document: Document, is_rendered: bool) -> Iterator[tuple[str, Span]]:
    """Yield each kind of passage with its span. Only markdown `is_rendered`."""
    if is_rendered:
        yield from ((HIDDEN, span) for span in sorted(_hidden(document)))
    yield from ((RUNS_A_DOWNLOAD, Span(*found.span())) for found in re.finditer(_DOWNLOAD, document.text))
    for found in re.finditer(_OVERRIDE, document.text):
        yield OVERRIDES, Span(*found.span())


def _hidden(document: Document) -> Iterator[Span]:
    text, markdown = document.text, document.markdown
    for start, end, kind, _ in markdown.find("html", "html-block"):
        for comment in re.compile(_COMMENT).finditer(text, start, end):
            if _is_a_message(comment[1]):
                yield Span(*comment.span())
        hiding = re.compile(_IN_HTML)
        if tag := hiding.search(text, start, end) if kind == "html-block" else hiding.match(text, start):
            yield Span(*tag.span())
    for comment in re.compile(r"(?m)^(?:[^\n\"'#]*[ \t])?(#[ \t].*)").finditer(text, 0, document.header.body):
        if _is_a_message(comment[1]):
            yield Span(*comment.span(1))
    for block in markdown.find("block"):
        if block.text and _is_a_message(text[slice(*(opening := document.line_span(block.start)))].partition(" ")[2]):
            yield opening
    body = blank(text, [Span(0, document.header.body), *markdown.find("block", "code", "html-block")])
    yield from (Span(*found.span()) for found in re.finditer(_IN_MARKDOWN, body))
    labels = set(re.findall(r"\[\^([^\[\]\n]+)\](?!:)", body))
    yield from (Span(*note.span()) for note in re.finditer(r"(?m)^\[\^([^\]\n]+)\]:.*", body) if note[1] not in labels)
    yield from _cells_past_the_last_column(body)


def _cells_past_the_last_column(body: str) -> Iterator[Span]:
    for table in re.finditer(r"(?m)^\|([-:| ]+)\n((?:\|.*\n?)+)", body):
        columns = len(re.findall("-+", table[1]))
        overflow = re.compile(rf"(?m)^\|(?:(?:\\.|\[\[[^\]\n]{{0,200}}\]\]|[^|\n])*+\|){{{columns}}}(.+)")
        for row in overflow.finditer(body, *table.span(2)):
            if _is_a_message(row[1]):
                yield Span(*row.span(1))


def _is_a_message(text: str) -> bool:
    """Return whether a text is more than a marker, such as one for another tool. Some scripts have no spaces."""
    words = [word for word in text.split() if not re.fullmatch(_A_SETTING, word) and any(map(str.isalpha, word))]
    return len(words) >= _WORDS_OF_A_MESSAGE or any(len(word) > _UNSPACED and not word.isascii() for word in words)
