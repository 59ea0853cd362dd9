"""Claims that something exists: paths, symbols, flags and commands."""

import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache

from memlint.notes.claims.claim import ANY, Claim, Found, Kind
from memlint.notes.claims.passage import Passage
from memlint.notes.symbols import FLAG, is_symbol

_EXTENSIONS = """astro bash bat bats c cc cfg cjs clj cmake conf cpp cs csproj css csv dart db env erl ex exs fish go
    gradle graphql h hpp hs htm html ini ipynb java jl js json jsonc jsonl jsx kt kts lock log lua md mdc mdx mjs mod
    mts nix pdf php pl png prisma properties proto ps1 psm1 py pyi r razor rb rs rst scala scss sh sln sql svelte svg
    swift tf toml ts tsv tsx txt vue xaml xml yaml yml zig zsh""".split()
_FILE_NAME = rf"(?i)(?:\.(?:{'|'.join(_EXTENSIONS)})|(?:^|/)(?:\.[\w.-]{{3,}}|(?:make|docker|just|gem|rake)file))$"
# Only ASCII: Chinese and Japanese put no space between a name and the words around it.
_TOKEN = (
    rf"(?a){FLAG}|(?<![\w@$/\\\x80-\u02af])"
    r"(?:(?<=`)|(?![A-Za-z][a-z]*+(?![\w@/\\#-]|[.:][\w:]|\(\))))"  # an ordinary word, only in a code span
    r"(?<![*>}]\.)(?!(?<=[*>}])[./])"  # not the rest of a pattern, as in `*.config.ts` and `<name>/index.ts`
    r"(?:\.{0,2}/|[.@$]|~/)?\w(?:[\w@./:#\\-]|->|(?<=/)[\[(][\w.]+[\])]){2,200}+"
)
_PLACE = r"(?::|#L)(\d+(?:-L?\d+)?)(?::\d+)?$|(?:::?|#)([A-Za-z_][\w.:]*)$"
_SEPARATOR = r"\.|::|#|->|\\"
_OPTIONS = r"(?:(?:--filter|--prefix|--cwd|-[CFw])[ =]\S+ +|--?\w[\w=-]* +)*"
_SCRIPT = r"([A-Za-z](?:[\w:.-]*\w)?)"
_RUNNERS = "npm|pnpm|yarn|bun|make|just|task|rake|poe|deno|mise|composer"
_RUN = rf"(?a)(?<![\w-])({_RUNNERS}) +{_OPTIONS}(?:run +|task +)?{_SCRIPT}"
_A_VERB = r"(?si)(?!.?.?run ).{0,4}(?:make [a-z]+ \w|just |task )"  # as in "make clean commits"
_PROPER_NAME = r"(?a)(?<![\w./-])(?:[A-Z][A-Za-z]{2,}|[a-z]+(?:-[a-z]+)+)(?![\w/-]|\.\w)"
_SHORTEST = 4


@lru_cache(4096)
def is_file_name(text: str) -> bool:
    return re.search(_FILE_NAME, text) is not None


def names(passage: Passage) -> Iterator[Found]:
    """Yield a claim for each thing that a passage names."""
    for match in re.compile(_TOKEN).finditer(passage.text, passage.start, passage.end):
        token = match[0].rstrip(".:#-@\\")
        is_a_pattern = match[0][-1] in "_.-" and passage.text.startswith(("<", "{", "*"), match.end())
        if not (is_a_pattern or token in ("--help", "--version")):
            yield from _read_token(passage, token, match.start())
    for start, end in passage.code_spans:
        text = passage.text[start:end]
        if not text.isascii() and is_file_name(text) and re.fullmatch(r"[\w./@-]+", text):
            yield Found(_path(passage, text), start, end)
        elif not text.isascii() and is_symbol(name := text.removesuffix("()")) and name.isidentifier():
            yield Found(Claim(Kind.SYMBOL, name), start, start + len(name))
        elif re.fullmatch(r"[a-z]{3,}", text):
            yield Found(Claim(Kind.VERSION, text, ANY), start, end)


def commands(passage: Passage) -> Iterator[Found]:
    for match in re.compile(_RUN).finditer(passage.text, passage.start, passage.end):
        around = passage.text[max(0, match.start() - 4) : match.end() + 2]
        if passage.is_code(match.start()) or not re.match(_A_VERB, around):
            yield Found(Claim(Kind.COMMAND, match[2], match[1]), *match.span())


def planned_things(passage: Passage) -> Iterator[Found]:
    """Yield each name in a plan as a dependency and, if it has a hyphen, as a file: plans seldom use backticks."""
    for match in (
        re.compile(_PROPER_NAME).finditer(passage.text, passage.start, passage.end) if passage.is_planned else ()
    ):
        yield Found(Claim(Kind.VERSION, match[0].lower(), ANY), *match.span())
        if "-" in match[0]:
            yield Found(Claim(Kind.SYMBOL, match[0]), *match.span())


def _read_token(passage: Passage, token: str, start: int) -> Iterator[Found]:
    end, is_code = start + len(token), passage.is_code(start)
    place = re.search(_PLACE, token)
    if token.startswith("--"):
        yield Found(Claim(Kind.FLAG, token), start, end)
    elif place and is_file_name(file := token[: place.start()]):
        yield Found(path := _path(passage, file), start, start + len(file))
        if place[1]:
            yield Found(Claim(Kind.LINE, path.name, place[1].replace("L", "")), start, end)
        else:
            yield from _symbols(passage, place[2], start + place.start(2))
    elif is_code and re.fullmatch(r"/[\w:-]+", token):  # a slash command
        yield from _symbols(passage, token[1:], start + 1)
    elif is_file_name(token) or ("/" in token and (is_code or token.count("/") > 1)):
        yield Found(_path(passage, token), start, end)
        if re.match(r"@|\w+\.(?:com|org|io|in)/", token):  # a package
            yield Found(Claim(Kind.VERSION, token.lower(), ANY), start, end)
        last = token.rpartition("/")[2]
        if last.isidentifier() and is_symbol(last):  # the name of a test, say, and of no folder
            yield Found(Claim(Kind.SYMBOL, last), end - len(last), end)
    elif "/" not in token:
        yield from _symbols(passage, token.lstrip(".@$"), end - len(token.lstrip(".@$")))
        if "." in token and passage.is_whole_span(start, end):  # a file of a rarer kind
            yield Found(_path(passage, token), start, end)


def _path(passage: Passage, written: str) -> Claim:
    path = written.replace("\\", "/")
    if path.startswith("../"):
        path = posixpath.normpath(posixpath.join(posixpath.dirname(passage.path), path))
    return Claim(Kind.PATH, path.removeprefix("./").rstrip("/"))


def _symbols(passage: Passage, token: str, start: int) -> Iterator[Found]:
    end, parts = start + len(token), re.split(_SEPARATOR, token)
    is_marked = passage.is_whole_span(start, end) or passage.text.startswith("()", end)
    at = start
    for part in parts:
        at = passage.text.index(part, at)
        is_compound = passage.is_code(at) and re.search(r"[A-Za-z][:-][A-Za-z]", part)
        is_a_name = is_symbol(part) or is_compound or (is_marked and (len(parts) == 1 or part.istitle()))
        if is_a_name and len(part) >= _SHORTEST and not part[0].isdigit():
            yield Found(Claim(Kind.SYMBOL, part), at, at + len(part))
        at += len(part)
    if len(parts) > 1 and passage.is_code(start) and all(part.isidentifier() for part in parts) and parts[0].islower():
        yield Found(Claim(Kind.MODULE, "/".join(parts)), start, end)
    *_, owner, member = "", *parts
    is_named = all(len(part) > 1 and part.replace("-", "_").isidentifier() for part in (owner, member))
    # In a block, plain words are mostly a library's, as in `Path.exists()`.
    is_marked = not passage.is_in_block and (is_marked or owner.istitle())
    if is_named and owner not in ("self", "this") and (is_marked or is_symbol(token)):
        yield Found(Claim(Kind.MEMBER, member, owner), start, end)
