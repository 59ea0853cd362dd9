"""A plan offers no command that would be refused, or miss its file. Its item says what to do first."""

from collections import defaultdict
from collections.abc import Iterator

from memlint.curation.items import Item
from memlint.lint.findings import Finding
from memlint.memory.view import View
from memlint.rules.base import Severity
from memlint.write.writing import VERIFIABLE

# Errors of a note as a whole, which its passages don't take along to another.
_LEFT_BEHIND = ("duplicate-topic", "orphan", "schema", "expired", "size-cap", "unportable-name")


def with_runnable_commands(view: View, items: list[Item], findings: list[Finding]) -> Iterator[Item]:
    errors = defaultdict(list)
    for finding in findings:
        if finding.severity == Severity.ERROR:
            errors[finding.path].append(finding)
    for item in items:
        if item.command[:1] == ("verify",) and not _can_be_verified(view, item.path):
            yield item._replace(command=())
        elif any(_has_a_namesake(view, word.partition("#")[0]) for word in item.command[1:]):
            advice = (
                "A command would take the project's file of this name. Run `memlint curate` in the memory's folder."
            )
            yield item._replace(command=(), evidence=(advice, *item.evidence))
        elif error := next(_in_the_way(item.command, errors), None):
            first = f"First mend {error.path}:{error.location.line}. {error.message}"
            yield item._replace(command=(), evidence=(first, *item.evidence))
        else:
            yield item


def _can_be_verified(view: View, label: str) -> bool:
    memory, path = view.labelled(label) or (view.main, label)
    return path in memory.places and memory.places[path].role in VERIFIABLE


def _has_a_namesake(view: View, path: str) -> bool:
    """Return whether a file of linked memory has the same path as one of the project's."""
    return path in view.main.places and view.is_in_checkout(path)


def _in_the_way(command: tuple[str, ...], errors: dict[str, list[Finding]]) -> Iterator[Finding]:
    match command:
        case ("merge", source, "--into", written):
            yield from (error for error in errors[source] if error.rule not in _LEFT_BEHIND)
        case ("verify", written) | ("add", "--update", written, *_):
            pass
        case _:
            return
    # Broken frontmatter is never edited, and a file over its cap may not grow.
    yield from (error for error in errors[written] if error.rule in ("invalid-frontmatter", "size-cap"))
