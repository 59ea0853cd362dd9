"""Whether one file bears a claim out. The patterns fit what most languages share, and know none of them."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from memlint.memory.truth.grades import Evidence, Grade, Strength, grade_of
from memlint.memory.truth.source import Place, Source, squash
from memlint.notes.claims.claim import ANY, Claim, Kind
from memlint.notes.claims.names import is_file_name
from memlint.notes.claims.values import LITERAL, LOOSELY, is_distinct, plain_value, readings_of, simplest

Sighting = tuple[Strength, int]  # with its offset

_KEYWORD = (
    r"(?:\b(?:def|defp|defn|class|fn|func|function|fun|type|struct|enum|interface|trait|impl|mod|module|defmodule|"
    r"record|object|protocol|extension|sub|define|namespace|model|message|(?i:table))[ *(]+(?:\([^()]*\) |\w+[.:])?|"
    r"macro_rules! |\bimpl\b.* |^(?:\w+ )*(?:const|let|var|val|static|readonly|export) (?:mut )?)$"
)
_AT_THE_TOP = r" *(?:: *[\w\[\], |]+)?=(?!=)| *(?:<-|:: )|(?: \w+)+ = |\(.*\) *->"
_STATEMENTS = "return|await|new|else|if|import|from|use|throw|assert|print|echo|raise|yield"
_MODIFIERS = rf"(?!.*\b(?:{_STATEMENTS})\b)[\s\w<>\[\]?*&$@:-]*(?:(?:self|this)\.)?"
_OPENS_A_BODY = r"(?:<.*>)?\(.*\)(?: *:[^=;]*| throws .*| const)? *(?:async *)?\{.*$| *\{ *(?:get|$)"
_IS_SET = r"""["']?[?!]? *(?::(?!:)|[:?]?=(?!=))"""
_READS_THE_ENVIRONMENT = r"""(?i:env\w*|secrets|vars)(?:\.|::var\(|(?:\.\w+)?[(\[] *)["']?$|\$\{?$"""
_PARSES_FLAGS = r"""(?i)add_?arg|option|flag|#\[(?:arg|clap|structopt)|argv|args?\.in|\bcase\b|pars"""
_SETS = r"""["']?\]?[?!]? *(?::[\w\[\]<>|&' .]*?=|:?=>?|\?=|:-?|\|\||\?\?)(?!=)|["'] *,|(?= +[\d"'][^ ]* *$)"""
_VERSION = r"(?:\[[\w,]*\]|[^\w#]|\b(?:artifactid|version|v(?=\d))){1,60}?(\d+(?:\.\d+)*)"
_END_OF_ATTRIBUTE = r"""(?<=[}"])(?:\s+[\w:-]+=[{"']|\s*/?>)"""


def evidence_in(source: Source, claim: Claim, enough: int = Strength.DECLARED) -> Evidence | None:
    """Return a file's strongest evidence, or its first that is strong `enough`."""
    if (grade := grade_of(claim, source.path)) == Grade.NOWHERE:
        return None
    best: Sighting | None = None
    for sighting in _FINDERS[claim.kind](source, claim):
        best = min(sighting, best or sighting)
        if best[0] <= enough:
            break
    if best and best[0] == Strength.QUOTED and grade == Grade.CODE:
        grade = Grade.SECONDARY  # data and messages may name a thing long after it has gone
    return best and Evidence(int(grade), int(best[0]), source.path, source.line_number(best[1]))


def strength_at(place: Place) -> Strength:
    """Return what a line does with a name."""
    return _strength(place.before[-120:], place.after)


@lru_cache(64)
def definitions(source: Source, name: str) -> list[Place]:
    return [place for place in source.places(name) if strength_at(place) <= Strength.DEFINED]


def setting_at(place: Place) -> str | None:
    """Return, as it is written, the value that a name is given here."""
    is_an_attribute = place.after.startswith(("={", '="'))  # in markup, others follow on its line
    return _setting(re.split(_END_OF_ATTRIBUTE, place.after)[0] if is_an_attribute else place.after)


def version_at(manifest: Source, place: Place, package: str) -> str | None:
    if re.search(r"(?<!requires)(?<!\.com)[/-]$", place.before):  # `@types/react` is another package
        return None
    version = re.compile(_VERSION).match(manifest.code, place.offset + len(package))
    return version and version[1]


def spelt_out(claim: Claim) -> tuple[str, str] | None:
    """Return the folder and the name of a path, if it is distinct enough to be known in the code's text."""
    folder, _, name = claim.name.removeprefix("~/").rpartition("/")
    return (folder, name) if len(name) > 2 and (folder or (is_file_name(name) and name[0] != ".")) else None


@lru_cache(2**15)  # a file's versions share most of their lines
def _strength(before: str, after: str) -> Strength:
    if re.search(_KEYWORD, before) or (not before and re.match(_AT_THE_TOP, after)):
        return Strength.DECLARED
    opens_line = re.fullmatch(_MODIFIERS, before)
    # Where a type or `public` comes first, the body may open on the next line.
    is_typed = re.match(r"\s*(?:pub|pr[io]|static|async |void|Future)|\w.* \*?$", before) and re.match(
        r"\((?!.*\);$)", after
    )
    if opens_line and (is_typed or (re.match(_OPENS_A_BODY, after) and after.count("(") == after.count(")"))):
        return Strength.DECLARED
    is_key = re.match(_IS_SET, after) and (opens_line or re.search(r"""(?:^|[{,])\s*["']$""", before))
    is_section = re.fullmatch(r"\[[\w.]*", before) and after[:1] == "]"
    is_a_string = before[-1:] == after[:1] in ('"', "'")
    is_defined = is_key or is_section or is_a_string or re.search(_READS_THE_ENVIRONMENT, before)
    return Strength.DEFINED if is_defined else Strength.USED


@lru_cache(2**15)
def _setting(after: str) -> str | None:
    if not (sets := re.match(_SETS, after)):
        return None
    rest = after[sets.end() :].strip()
    if sets[0].endswith(","):  # the name is an argument, and its default another
        return default if (default := simplest(arguments := f"_, {rest}")) != arguments else None
    # In an object or a call on one line, the value ends where the next entry starts.
    value = re.match(rf"(?:{LITERAL}|[\w./-]+)(?=,|\s*[)}}])", rest)
    return (value[0] if value else rest.rstrip(",; ")) or None


@lru_cache(2**15)
def _values_in(text: str) -> frozenset[str]:
    return frozenset(map(plain_value, re.findall(rf"{LITERAL}|\w+", text)))


def _symbol(source: Source, claim: Claim) -> Iterator[Sighting]:
    # Outside a config file, a name with a hyphen is some other program's: an attribute, a class of CSS or a command.
    is_foreign = "-" in claim.name and not source.path.endswith((".json", ".toml", ".yaml", ".yml"))
    for place in source.find(claim.name):
        strength = Strength.USED if is_foreign else strength_at(place)
        is_quoted = strength == Strength.USED and not is_foreign and _is_in_a_string(place)
        yield Strength.QUOTED if is_quoted else strength, place.offset


def _is_in_a_string(place: Place) -> bool:
    is_filled_in = place.before.endswith(("$", "{", "(", ".")) or place.after.startswith("(")
    return place.before.count('"') % 2 == 1 and not is_filled_in


def _flag(source: Source, claim: Claim) -> Iterator[Sighting]:
    def is_parsed(place: Place) -> bool:
        return re.search(_PARSES_FLAGS, _before(source, place) + place.after) is not None

    for place in source.places(claim.name):
        is_a_case = re.fullmatch(r"\s*(?:-\w *\| *)?", place.before) and re.match(r"(?:=\*)? *[|)]", place.after)
        is_own = is_a_case or (re.search(r"""["'](?:-\w,? )?$""", place.before) and is_parsed(place))
        yield Strength.DEFINED if is_own else Strength.USED, place.offset
    # Many parsers make the flag from a bare word, or from a field's name.
    bare = claim.name[2:]
    for place in (place for spelling in {bare, bare.replace("-", "_")} for place in source.places(spelling)):
        if "-" in bare and strength_at(place) == Strength.USED and re.match(" *[:=]", place.after):
            yield Strength.HINTED, place.offset
        elif strength_at(place) <= Strength.DEFINED and (
            "-" in bare or place.before[-1:] == '"' or "#[" in _before(source, place)
        ):
            yield Strength.DEFINED if is_parsed(place) else Strength.HINTED, place.offset


def _before(source: Source, place: Place) -> str:
    return source.code[max(0, place.offset - 120) : place.offset]


def _member(source: Source, claim: Claim) -> Iterator[Sighting]:
    owner = claim.detail
    opening = definitions(source, owner)
    if owner in re.split("[/.]", source.path) and not (opening and owner[0].isupper()):
        bodies = [(0, len(source.code))]  # a module
    else:
        bodies = [(place.offset, source.block_end(place)) for place in opening]
    for place in source.places(claim.name) if bodies or source.places(owner) else ():
        if place.before.rstrip(") ").endswith(owner) and place.before.startswith("func ("):  # Go's receiver
            yield Strength.DECLARED, place.offset
        elif any(start <= place.offset < end for start, end in bodies):
            yield strength_at(place), place.offset
        elif place.before.rstrip(".:#->?\\").endswith(owner):
            yield Strength.HINTED, place.offset


def _spelt_out(source: Source, claim: Claim) -> Iterator[Sighting]:
    """Find a path that the code spells out: of a file that it writes, or of a route or a package."""
    folder, name = spelt_out(claim) or ("", "")
    for offset, before, _ in source.places(name) if name else ():
        parent = folder.rpartition("/")[2]
        if before.endswith(f"{folder}/") if folder else before[-1:] != ".":
            yield Strength.USED, offset
        elif re.search(r"(?:\$\w+|\})/$", before.removesuffix(f"{parent}/")) and before.endswith(f"/{parent}/"):
            yield Strength.USED, offset  # under a variable, as in `$ROOT/cache/state.json`
        elif before.rstrip("\"'(), /+").endswith(parent) and not before.endswith(f"/{parent}/"):
            yield Strength.HINTED, offset  # it is put together from pieces


def _command(source: Source, claim: Claim) -> Iterator[Sighting]:
    for offset, before, after in source.places(claim.name):
        is_key = re.fullmatch(r'(?:.*[{,]|\[tasks\.)?\s*"?', before) and re.match(r'"? *(?::(?![=\w])|=|\])', after)
        is_target = re.fullmatch(r"(?:@|[\w.-]+ )*", before) and re.match(r"(?: [^:]*)?:(?!=)", after)
        if is_key or is_target or re.search(r"task[ (]+:?$", before):
            yield Strength.DECLARED, offset


def _value(source: Source, claim: Claim) -> Iterator[Sighting]:
    for place in source.places(claim.name):
        if (value := setting_at(place)) and (claim.detail == ANY or claim.detail in readings_of(value)):
            yield strength_at(place), place.offset
        elif not value and is_distinct(claim.name) and claim.detail.lstrip(LOOSELY) in _values_in(place.after):
            yield Strength.HINTED, place.offset


def _version(source: Source, claim: Claim) -> Iterator[Sighting]:
    manifest = source.lowercase
    is_a_script = claim.detail == ANY and not claim.files and "docker" in source.path.lower()  # any word may be in one
    for place in () if is_a_script else manifest.places(claim.name):
        version = version_at(manifest, place, claim.name)
        if version and (claim.detail == ANY or f"{version}.0.0.".startswith(f"{claim.detail}.")):
            yield Strength.DECLARED, place.offset


def _quote(source: Source, claim: Claim) -> Iterator[Sighting]:
    # A quotation often stops at a `{` or a `:`, where the code goes on.
    if (quoted := squash(claim.name).rstrip("{:").removesuffix(")")) in source.squashed:
        lines = enumerate(source.code.split("\n"))
        yield Strength.DECLARED, source.offset_of(next((at for at, line in lines if quoted[:20] in squash(line)), 0))


_FINDERS: dict[str, Callable[[Source, Claim], Iterator[Sighting]]] = {
    Kind.TEXT: _spelt_out,
    Kind.SYMBOL: _symbol,
    Kind.MEMBER: _member,
    Kind.FLAG: _flag,
    Kind.COMMAND: _command,
    Kind.VALUE: _value,
    Kind.VERSION: _version,
    Kind.QUOTE: _quote,
}
