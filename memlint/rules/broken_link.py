"""A link, index entry, anchor, import or `supersedes` leads nowhere.

The agent follows it and finds nothing; the host drops a dead import without a word. A wikilink is broken if its
target was deleted or renamed. Letter case counts on every system. Web addresses, git-ignored files and paths outside
the repository are not judged. An unclosed code fence is reported too, since it hides the links after it. A log's link
to a page that has gone, one to a folder that may be empty, and one to code under a folder that was never here, are
information. See [links](notes.md#links).

Given, `memory/deploys.md`:

    # Rolling back

Bad, `memory/MEMORY.md`:

    - [Deploys](deploy.md#rolling-back)

Good, `memory/MEMORY.md`:

    - [Deploys](deploys.md#rolling-back)

Fix: `--fix` follows a rename, and mends letter case.
"""

import posixpath
import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from memlint.memory.affected_files import linking_files
from memlint.memory.citations import files_meant
from memlint.memory.graph import Edge
from memlint.memory.memory import Memory
from memlint.memory.reach import catalogued, catalogues
from memlint.notes.anchors import by_its_words
from memlint.notes.link_edits import retarget
from memlint.notes.links import IMPORT, LINE_SUFFIX, LINK, SUPERSEDES, WIKILINK, Link, path_from
from memlint.notes.records import is_dated
from memlint.notes.text import did_you_mean
from memlint.rules.base import Context, Fault, Fix, Rule, Severity, span_of
from memlint.storage.facts import is_of_another_author
from memlint.storage.layout import CODE_FILE, STEERING, Role, is_markdown
from memlint.storage.tables import File

_IMPORTABLE = r"\.(?:md|txt|json|ya?ml|toml|py|[jt]s|sh)$"
_EXAMPLE = r"(?i)\b(?:example\W*:|e\.g\.|such as|like this:)\W*$"
_FEW_ANCHORS = 300
_BUILT_IN_ANCHOR = r"top$|l\d+|\^|fn[:-]|:~:"  # the page's top, a line, a block, a footnote, a text fragment


def check_fences(file: File, context: Context) -> Iterator[Fault]:
    document = file.document
    for start, end, *_ in document.markdown.find("open-fence"):
        hides_links = re.search(r"\]\(|\[\[", document.text[end:]) and file.place.role != Role.PROCEDURE
        message = "This code fence is never closed, so the rest of the file is code and its links go unchecked."
        yield Fault(
            document.path, (start, end), message, "Close the fence.", "fence", None if hides_links else Severity.INFO
        )


def check(memory: Memory) -> Iterator[Fault]:
    graph, sources = memory.graph, linking_files(memory)
    for source, link, _ in graph.unresolved(sources):
        if link.kind == WIKILINK:
            if former := graph.former_target(source, link):
                yield _dead(memory, source, link, [former])
        elif link.kind == SUPERSEDES:
            yield _dead(memory, source, link, list(filter(None, [graph.former_target(source, link)])))
        else:
            yield _dead(memory, source, link, graph.candidates(source, link.target))
    for source, link, target in memory.host.dead_imports():
        # `@scope/pkg`, `@next.js` and `@someone` are no files, so an import must look like one, or have been one.
        in_a_folder = posixpath.dirname(target) in memory.snapshot.folders or link.target.startswith(".")
        has_suffix = re.search(_IMPORTABLE, target) if "/" in link.target else is_markdown(target)
        is_a_file = (in_a_folder and has_suffix) or target in memory.past.gone
        if source in memory.notes and is_a_file and not memory.ignored([target]):
            yield _dead(memory, source, link, [target])
    yield from filter(None, (_dead_anchor(memory, edge) for edge in graph.anchored(sources)))
    yield from _dead_in_catalogues(memory)


def _dead_in_catalogues(memory: Memory) -> Iterator[Fault]:
    for path in catalogues(memory):
        for line, value in catalogued(memory, path):
            if is_markdown(value) and not re.search(r"://|\s.*\s", value):
                is_there = memory.graph.resolve(path, Link(LINK, value, "", 0, 0)) or files_meant(
                    memory.snapshot, path, value
                )
                if not (is_there or memory.ignored(memory.graph.candidates(path, value))):
                    message = f"Line {line:,} lists {value}, which doesn't exist."
                    yield Fault(path, None, message, "Point it at the right file, or remove the entry.", value)


def _dead(memory: Memory, source: str, link: Link, meant: list[str]) -> Fault:
    """Return the fault of a link that leads nowhere. `meant` holds the paths that it may have stood for."""
    past = memory.past
    gone = next((path for path in meant if path in past.gone or path in memory.snapshot.files), None)
    moved = past.successor(gone) if gone else _elsewhere(memory, source, link, meant)
    cause = "doesn't exist" if not gone else "has moved" if moved else "was deleted"
    hint = "" if not moved else f" It is now {moved}." if gone else f" Did you mean {moved}?"
    shown = {WIKILINK: f"[[{link.target}]]", IMPORT: f"@{link.target}"}.get(link.kind, link.target)
    cost = {IMPORT: "the import is skipped without a word", SUPERSEDES: "nothing is superseded"}
    lost = (
        "the index sends the agent nowhere" if memory.places[source].role == Role.INDEX else "the agent can't follow it"
    )
    # A log that tells of a page is not wrong once that has gone.
    is_doubtful = _is_a_log(memory, source) if gone else _may_be_no_fault(memory, source, link, meant, bool(moved))
    return Fault(
        source,
        (link.start, link.end),
        f"{shown} {cause}, so {cost.get(link.kind, lost)}.{hint}",
        "Point it at the right file." if moved else "Point it at the right file, restore the file, or remove the link.",
        subject=posixpath.basename(link.target.rstrip("/")),
        severity=Severity.INFO if is_doubtful else None,
        detail=f"{gone or ''}\0{moved}" if moved else "",
    )


def _may_be_no_fault(memory: Memory, source: str, link: Link, meant: list[str], has_a_namesake: bool) -> bool:
    """Return whether a link to what was never here may still be right."""
    may_be_empty = link.target.endswith("/") and not _was_a_folder(memory, meant)  # git can't see an empty folder
    may_be_elsewhere = not has_a_namesake and _is_of_another_repository(memory, link)
    return may_be_empty or may_be_elsewhere or _is_quoted(memory, source, link)


def _is_quoted(memory: Memory, source: str, link: Link) -> bool:
    """Return whether a link is only quoted: from an outside document, or to show how one is written."""
    place, note = memory.places[source], memory.notes[source]
    if place.role not in STEERING:
        return link.kind == LINK and is_of_another_author(place, note.fields | {"type": note.type})
    return re.search(_EXAMPLE, memory.document(source).text[max(0, link.start - 30) : link.start]) is not None


def _is_of_another_repository(memory: Memory, link: Link) -> bool:
    """Return whether a link leads to code under a folder that was never here, as in memory that is kept apart."""
    top, _, rest = re.sub(LINE_SUFFIX, "", link.target).partition("/")
    is_code = link.kind == LINK and top.strip(".") and re.search(CODE_FILE, rest)
    return bool(is_code) and top not in memory.snapshot.folders and not _was_a_folder(memory, [top])


def _was_a_folder(memory: Memory, paths: list[str]) -> bool:
    prefixes = tuple(f"{path}/" for path in paths)
    return any(path.startswith(prefixes) for path in memory.past.gone)


def _is_a_log(memory: Memory, path: str) -> bool:
    return memory.places[path].role == Role.LOG or (is_dated(path) and not memory.is_index(path))


def _elsewhere(memory: Memory, source: str, link: Link, meant: list[str]) -> str | None:
    """Return the one file that has the name which the link gives, whatever its folder and letter case."""
    name = posixpath.basename(link.target)
    namesakes = memory.snapshot.files_named(name) or memory.snapshot.files_named(f"{name}.md")
    same_ending = [path for path in namesakes if f"/{path}".endswith(f"/{link.target.lstrip('./')}")]
    same_place = [path for path in namesakes if path.casefold() in map(str.casefold, meant)]
    same_store = [
        path for path in namesakes if (place := memory.places.get(path)) and place.store == memory.places[source].store
    ]
    found = same_place or same_store or same_ending or namesakes
    return found[0] if len(found) == 1 else None


def _dead_anchor(memory: Memory, edge: Edge) -> Fault | None:
    source, link, target = edge
    anchors = memory.anchors(target) if target else None
    wanted = unicodedata.normalize("NFC", link.anchor).lower().removeprefix("user-content-")
    if anchors is None or wanted in anchors or re.match(_BUILT_IN_ANCHOR, wanted):
        return None
    is_by_text = link.kind != LINK or " " in wanted or source.startswith(memory.signs.vaults)  # as in Obsidian
    if is_by_text and by_its_words(wanted) in _worded(anchors):
        return None
    severity = None if link.kind == LINK else Severity.WARNING  # a wikilink still opens its page
    is_shorthand = wanted.isdigit() and any(anchor.startswith(f"{wanted}-") for anchor in anchors)  # for "3. Retries"
    hint = did_you_mean(wanted, sorted(anchors)) if len(anchors) <= _FEW_ANCHORS else ""
    return Fault(
        source,
        (link.start, link.end),
        f"{'This file' if target == source else target} has no heading for #{link.anchor}.{hint}",
        "Use the heading's present anchor.",
        subject=f"#{wanted}",
        severity=Severity.INFO if is_shorthand or _is_quoted(memory, source, link) else severity,
    )


@lru_cache(16)
def _worded(anchors: frozenset[str]) -> set[str]:
    return set(map(by_its_words, anchors))


def fix(fault: Fault, memory: Memory) -> Fix | None:
    gone, _, moved = fault.detail.partition("\0")
    if not moved:
        return None
    source = fault.path
    facts = memory.host.files.get(source)
    written = (*memory.graph.links(source), *map(Link._make, facts.imports if facts else ()))
    link = next(link for link in written if (link.start, link.end) == span_of(fault))
    target = path_from(source, moved) if link.kind in (LINK, IMPORT) else memory.graph.name_as(source, link, moved)
    line = re.search(LINE_SUFFIX, link.target) if link.kind == LINK else None
    edit = retarget(memory.document(source), link, target)
    if edit and line:
        edit = edit._replace(text=edit.text + line[0])
    # A namesake in another folder is a guess, unless the link's own file has moved away from it.
    only_case = target.casefold() == posixpath.normpath(link.target).casefold()
    safe = (
        (bool(gone) and memory.past.is_surely_the_same(gone, moved))
        or only_case
        or _moved_away(memory, source, link, moved)
    )
    return Fix(f"point it at {target}", (edit,), safe=safe) if edit else None


def _moved_away(memory: Memory, source: str, link: Link, target: str) -> bool:
    folders = {posixpath.dirname(version.path) for version in memory.past.versions(source)}
    folders |= {
        posixpath.dirname(change.source) for change in memory.pending if change.path == source and change.source
    }
    return target in {posixpath.normpath(posixpath.join(folder, link.target)) for folder in folders}


RULE = Rule(
    "broken-link", Severity.ERROR, __doc__, check_note=check_fences, check_memory=check, fix=fix, sees_code=True
)
