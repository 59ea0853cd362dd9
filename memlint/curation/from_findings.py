"""Items for what `check` finds, with the evidence and the command that it has no room for."""

from collections import defaultdict
from collections.abc import Iterator

from memlint.curation import overlaps
from memlint.curation.code import changes_under_note
from memlint.curation.items import APPLY, Item
from memlint.curation.oversize import index_item, instruction_items, is_full
from memlint.lint.findings import Finding
from memlint.memory.freshness import freshness
from memlint.memory.memory import Memory
from memlint.memory.truth.judged_claims import corrections
from memlint.memory.view import View
from memlint.notes.claims.claim import LISTED, Kind
from memlint.notes.links import LINK
from memlint.notes.text import join_first, plural, quoted, short_id
from memlint.rules.base import Severity
from memlint.rules.registry import RULES
from memlint.storage.layout import Role, is_markdown, stem_of

_COMMITS_SHOWN = 3
_FIXES_SHOWN = 10
_FIX_ALL = ("check", "--fix", "--unsafe")
_REFERENCES = (*LISTED, Kind.SYMBOL, Kind.MEMBER, Kind.FLAG, Kind.COMMAND)


def finding_items(view: View, findings: list[Finding]) -> Iterator[Item]:
    memory = view.main
    deleted = _deleted_targets(memory)
    groups: dict[tuple[str, str], list[Finding]] = defaultdict(list)
    missed: dict[str, list[str]] = defaultdict(list)
    fixable: dict[str, list[Finding]] = defaultdict(list)
    for finding in (finding for finding in findings if finding.fix):
        fixable[finding.path].append(finding)
    for finding in findings:
        rule, path, place = finding.rule, finding.path, memory.places.get(finding.path)
        if finding.fix and finding.fix.safe:
            groups["orphan" if rule == "orphan" else "fix", path].append(finding)
        elif rule == "orphan" and finding.fix:
            summary = "A commit took it out of the index. Archive it, or list it again with `check --fix --unsafe`."
            yield Item("orphan", path, summary, command=("archive", path))
        elif rule == "broken-link" and not finding.fix and (target := deleted.get(finding.location[:3])):
            missed[target].append(f"{path}:{finding.location.line}")
        elif rule in ("size-cap", "context-budget") and is_full(memory, path):
            groups["index", path].append(finding)
        elif rule in ("size-cap", "misplaced-content") and place and place.role == Role.INSTRUCTIONS:
            groups["instructions", path].append(finding)
        elif rule in ("stale", "expired") and place:
            yield _decay_item(view, finding)
        elif RULES[rule].is_of_claims:
            groups["claims", path].append(finding)
        elif finding.severity == Severity.ERROR and rule not in overlaps.KIND_OF_RULE:
            yield _with_its_fixes(_error_item(memory, finding), fixable)
    for (kind, path), group in groups.items():
        yield from (_with_its_fixes(item, fixable) for item in _group_items(memory, kind, path, group))
    if missed:
        yield _deleted_item(missed)


def _with_its_fixes(item: Item, fixable: dict[str, list[Finding]]) -> Item:
    """Say all that a command would change which applies every fix in the item's file."""
    if item.command[:-1] != _FIX_ALL:
        return item
    fixes = [f"{f.fix.description} (line {f.location.line})" for f in fixable[item.path] if f.fix]
    effect = f"The command will {join_first(fixes, _FIXES_SHOWN)}, and nothing else."
    return item._replace(evidence=(effect, *item.evidence))


def _deleted_item(missed: dict[str, list[str]]) -> Item:
    """Return one item for all the deleted notes, since a tidying that left links behind has usually deleted many."""
    paths = sorted(missed, key=lambda path: (-len(missed[path]), path))
    links = plural(sum(map(len, missed.values())), "link")
    summary = f"Deleting {plural(len(paths), 'note')} broke {links}. They can lead into the archive."
    evidence = tuple(f"{path}: linked from {join_first(missed[path], 2)}" for path in paths)
    return Item("deleted-note", paths[0], summary, evidence, ("restore", *paths, "--to-archive"))


def _group_items(memory: Memory, kind: str, path: str, group: list[Finding]) -> Iterator[Item]:
    first, *others = sorted(group, key=lambda finding: not finding.fix)  # so the command does what the summary says
    rest = tuple(f"line {finding.location.line}: {finding.message}" for finding in others)
    if kind == "index":
        yield index_item(memory, path, group)
    elif kind == "instructions":
        yield from instruction_items(memory, path, group)
    elif kind == "claims":
        claims = corrections(memory, [path]) if path in memory.places else []
        is_all_gone = all(claim.mention.claim.kind in _REFERENCES for claim in claims)
        kind = "gone-reference" if is_all_gone else "outdated-claim"
        command = (*_FIX_ALL, path) if first.fix else ("verify", path)
        yield Item(kind, path, first.message, rest, command, line=first.location.line, weight=len(group))
    else:
        yield Item(kind, path, first.message, rest, APPLY, mechanical=True, line=first.location.line)


def _error_item(memory: Memory, finding: Finding) -> Item:
    location = finding.location
    command: tuple[str, ...] = ()
    if finding.rule == "private-note":
        command = ("mv", finding.path, "--personal")
    elif finding.rule == "schema" and "`name:`" in finding.advice:
        command = ("add", "--update", finding.path, "--name", stem_of(finding.path))
    elif finding.fix:
        command = (*_FIX_ALL, finding.path)
    evidence = (quoted(location.source, 160),) if location.source else ()
    return Item(
        "error",
        finding.path,
        f"{finding.message} {finding.advice}",
        evidence,
        command,
        line=location.line,
        is_a_leak=RULES[finding.rule].is_safety,
    )


def _deleted_targets(memory: Memory) -> dict[tuple[str, int, int], str]:
    """Return the deleted note that each dead link led to, by the link's place."""
    graph, past, found = memory.graph, memory.past, {}
    for source, link, _ in graph.unresolved():
        meant = graph.candidates(source, link.target) if link.kind == LINK else [graph.former_target(source, link)]
        for path in filter(None, meant):
            if path in past.gone and is_markdown(path) and memory.store_of(path) and not past.successor(path):
                found[source, *memory.document(source).position(link.start)] = path
    return found


def _decay_item(view: View, finding: Finding) -> Item:
    path = finding.path
    fresh = freshness(view.main, path)
    changes = changes_under_note(view, path, fresh.since) if fresh.since else []
    evidence = [f"{short_id(c.commit)} {c.day} {c.path}: {quoted(c.subject)}" for c in changes[:_COMMITS_SHOWN]]
    if len(changes) > _COMMITS_SHOWN:
        evidence.append(f"and {plural(len(changes) - _COMMITS_SHOWN, 'earlier commit')} to the code that it cites")
    kind = "behind-sources" if fresh.new_sources else finding.rule
    weight = bool(changes) + 1 - (fresh.value or 0)
    return Item(kind, path, finding.message, tuple(evidence), ("verify", path), weight=weight)
