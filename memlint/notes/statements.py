"""Statements, and what each is about once its numbers, negation and choices are taken out."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise

from memlint.notes.document import Document
from memlint.notes.edits import LIST_ITEM, Span, blank
from memlint.notes.sentences import CLAUSE_END
from memlint.notes.terms import FILLERS, NEGATIONS, Vocabulary, stem, term_of
from memlint.notes.words import BREAK, spaced, words

Wording = tuple[int, ...]  # a statement's terms

_NUMERALS = frozenset("two three four five six seven eight nine ten twelve twenty thirty".split())
# Things of which a project picks one. Statements that differ only within a family may conflict.
_FAMILIES = (
    "monday tuesday wednesday thursday friday saturday sunday",
    "hourly daily nightly weekly monthly quarterly",
    "npm pnpm yarn bun",
    "pip poetry uv conda pipenv",
    "postgres postgresql mysql mariadb sqlite mongodb dynamodb",
    "redis memcached valkey",
    "kafka rabbitmq sqs",
    "aws gcp azure heroku vercel netlify",
    "jest vitest mocha",
    "pytest unittest",
    "tabs spaces",
    "enabled disabled",
    "allowed forbidden",
)
_FAMILY_OF = {word: family for family in _FAMILIES for word in family.split()}
_FAMILY_OF |= {f"{day}s": _FAMILIES[0] for day in _FAMILIES[0].split()}
_CHOOSING = frozenset("use uses prefer prefers chose choose picked adopted".split())
_OWNING = frozenset("owns leads maintains".split())
_VARYING = NEGATIONS | _NUMERALS | _CHOOSING | _OWNING | _FAMILY_OF.keys()
# References, tallies and past dates differ from note to note without disagreeing.
_NUMBERED = frozenset(
    """line lines pr prs adr rfc issue issues ticket chunk step phase part section session round item task case
    figure table sprint pass passed passing failed tests pytest commit score""".split()
)
_YEARS = frozenset(map(str, range(2000, 2100)))
_SCHEDULING = frozenset("is are will starts begins ends due expires ships launches".split())
_FRAGMENT = (
    r"[|#✅❌✓]|^\W*(?:No |[\w ./-]{1,40}\**:)|[A-Z]{2}-\d|\]\(|://|^[a-z]+s [A-Z]{2}|^\W*`[^`]*/[^`]*`\s*[—–-]|\""
)
_WHAT_NOT_TO_DO = r"(?i)\b(?:never|not|avoid|forbidden|prohibited|wrong|bad|mistakes|anti-?patterns?|don['’]?ts?)\b|❌"
_LIST_REACH = 2000

_END = re.compile(CLAUSE_END)
_LENGTHS = range(2, 21)  # in terms: a longer statement never recurs word for word
_HAS_DIGIT = re.compile("[0-9]").search


def wordings(text: str) -> Iterator[tuple[Wording, int | None]]:
    """Yield each statement's terms, and the claim that it makes, if any."""
    for statement in spaced(_END.sub(BREAK, text)).split(BREAK):
        if said := statement.split():
            wording = tuple(filter(None, map(term_of, said)))
            if len(wording) not in _LENGTHS:
                yield wording, None
            elif _VARYING.isdisjoint(said) and not _HAS_DIGIT(statement):
                yield wording, hash(wording)  # a tuple of ints hashes alike in every process, unlike a string
            else:
                yield wording, _varying_claim(said)


def non_assertions(document: Document) -> list[Span]:
    """Return the parts of the body that assert nothing: code blocks, headings, quotations and comments."""
    return [Span(*element[:2]) for element in document.markdown.find("block", "heading", "quote", "html-block")]


def statements(document: Document, claim: int) -> Iterator[Span]:
    """Yield where the description or the body makes this claim."""

    text, header = blank(document.text, non_assertions(document)), document.header
    description = header.place("description")
    for start, end in [*([(description.value, description.end)] if description else []), (header.body, len(text))]:
        ends = chain([(0, start)], (mark.span() for mark in _END.finditer(text, start, end)), [(end, 0)])
        for (_, first), (last, _) in pairwise(ends):
            statement = text[first:last]
            if any(made == claim for _, made in wordings(statement)):
                yield Span(last - len(statement.lstrip(" \n-*")), first + len(statement.rstrip()))


def disagree(first: str, second: str) -> bool:
    """Return whether two wordings of one claim can't both be true."""
    if any(re.search(_FRAGMENT, text) or text.count("(") != text.count(")") for text in (first, second)):
        return False
    said = [words(text) for text in (first, second)]
    about = [word for word in said[0] if _claim_stem(word) not in ("", "#")]
    only_numbers = all(map(_is_number, set(said[0]) ^ set(said[1])))
    # Anything shorter is a label, unless it names a choice: "Use pnpm".
    enough = 4 if only_numbers else 3 if _CHOOSING.isdisjoint(said[0]) else 2
    return len(about) >= 2 and min(map(len, said)) >= enough


def contradiction(claim: int, first: Document, second: Document) -> tuple[Span, Span] | None:
    """Return where two files last make a claim, if they can't both be true."""
    ours, theirs = ({span: d.text[slice(*span)] for span in statements(d, claim)} for d in (first, second))
    if not (ours and theirs) or (said := ours[max(ours)]) in theirs.values():
        return None
    if _is_listed_as_wrong(first.text, max(ours)) or _is_listed_as_wrong(second.text, max(theirs)):
        return None
    return (max(ours), max(theirs)) if disagree(said, theirs[max(theirs)]) else None


def _is_listed_as_wrong(text: str, statement: Span) -> bool:
    """Return whether a statement is an item of a list that a line such as "Never do:" leads."""
    *above, own = text[max(0, statement.start - _LIST_REACH) : statement.start].split("\n")
    lead = next((line for line in reversed(above) if line.strip() and not re.match(rf"{LIST_ITEM}|\s", line)), "")
    return bool(re.match(LIST_ITEM, own) and re.search(_WHAT_NOT_TO_DO, lead))


def _varying_claim(said: list[str]) -> int | None:
    if not _NUMBERED.isdisjoint(said) and _is_reference(said):
        return None
    if not _YEARS.isdisjoint(said) and _SCHEDULING.isdisjoint(said):
        return None
    if not _CHOOSING.isdisjoint(said):
        chosen = next(index for index, word in enumerate(said) if word in _CHOOSING) + 1
        if chosen < len(said) and said[chosen] not in FILLERS:
            del said[chosen]
    if len(said) > 1 and said[1] in _OWNING:
        del said[0]
    return hash(tuple(filter(None, map(_claim_term_of, said))))


def _is_reference(said: list[str]) -> bool:
    """Return whether a number stands by a word such as "line" or "tests"."""
    near = (said[max(0, index - 2) : index + 2] for index, word in enumerate(said) if word in _NUMBERED)
    return any(word[0].isdigit() for neighbours in near for word in neighbours)


def _is_number(word: str) -> bool:
    return word[0].isdigit() or word in _NUMERALS


def _claim_stem(word: str) -> str:
    if word in NEGATIONS:
        return ""
    return "#" if _is_number(word) else _FAMILY_OF.get(word) or stem(word)


_claim_term_of = Vocabulary(_claim_stem).__getitem__
