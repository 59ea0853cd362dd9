"""Frontmatter is unreadable, unclosed, has a key twice, or silently loses text.

Agents write prose into YAML, where `: ` is an error and ` #` starts a comment. Other tools then skip the note or
cut its description, and a rule file with broken YAML loads in every session. The note still counts for every
other rule. What may be a real comment is a warning. So are a page's unquoted `[[links]]`, which YAML takes for nested
lists, unless they are the store's [convention](notes.md#conventions).

Bad, `memory/uploads.md`:

    ---
    description: Retry fix from PR #88 for uploads
    ---

Good, `memory/uploads.md`:

    ---
    description: "Retry fix from PR #88 for uploads"
    ---

Fix: `--fix` quotes the value. For a warning that needs `--unsafe`, since it changes what valid YAML says.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from memlint.hosts.agents import Loads, rule_reader
from memlint.memory.memory import Memory
from memlint.notes.edits import Edit
from memlint.notes.fields import as_list
from memlint.rules.base import Context, Fault, Fix, Rule, Severity, span_of
from memlint.storage.layout import Role
from memlint.storage.tables import File

if TYPE_CHECKING:
    from memlint.notes.header import Problem

_QUOTE = "Put the value in double quotes."
_SPACE = "Type a plain space."
_WORDS = {
    "unquoted": ("{key} is not valid YAML without quotes, so a YAML reader rejects all the frontmatter.", _QUOTE),
    "cut": ("YAML takes ` #` for a comment, so the rest of {key} is silently lost.", _QUOTE),
    "wikilink": ("YAML reads an unquoted [[link]] as nested lists, not as a link.", _QUOTE),
    "space": ("This is a non-breaking space, which YAML doesn't take for a space.", _SPACE),
    "duplicate": ("{key} is set twice, and readers disagree on which one counts.", "Keep one of them."),
    "unclosed": ("The frontmatter is never closed, so its fields are read as text.", "End it with a line of `---`."),
    "unreadable": (
        "The frontmatter is not valid YAML: {detail}.",
        "Mend this line, or add the closing `---` if it is missing above.",
    ),
}


def check(file: File, context: Context) -> Iterator[Fault]:
    problems = [problem for problem in file.document.header.problems if not _is_read_as_meant(file, problem)]
    links = [problem for problem in problems if problem.kind == "wikilink"]
    for problem in (problem for problem in problems if problem.kind != "wikilink" or problem is links[0]):
        kind, span, key, detail = problem
        template, advice = _WORDS[kind]
        message = template.format(key=f"`{key}`" if key else "this item", detail=detail)
        if file.place.role == Role.RULE_FILE and kind not in ("cut", "wikilink") and key != "description":
            agent, rules = rule_reader(file.document.path)
            message += f" {agent.name} then loads this rule in every session." * (rules.default == Loads.ALWAYS)
        yield Fault(
            file.document.path,
            (span.start, span.end),
            message[0].upper() + message[1:],
            advice,
            subject="wikilink" if kind == "wikilink" else f"{kind} {key}",
            severity=Severity.WARNING if kind == "wikilink" or _may_be_right_as_it_is(problem) else None,
            habit="leave [[links]] in their frontmatter unquoted" if kind == "wikilink" else "",
        )


def _is_read_as_meant(file: File, problem: Problem) -> bool:
    """Return whether the agent that reads this file takes the value as it stands, though it is no YAML."""
    role, path = file.place.role, file.document.path
    if role == Role.RULE_FILE:
        return problem.kind in ("unquoted", "cut", "unreadable") and not rule_reader(path)[1].is_yaml
    is_shared = path.endswith("/SKILL.md")  # other agents read skills too, and strictly
    return role == Role.PROCEDURE and problem.kind == "unquoted" and (problem.key == "argument-hint" or not is_shared)


def _may_be_right_as_it_is(problem: Problem) -> bool:
    """Return whether valid YAML may say just what its author meant. `PR #88` and a value that is all hashtags don't."""
    if problem.kind != "cut":
        return problem.kind == "wikilink"
    return not re.match(r"#\w|(?:(?!\s#).)*\s#\d", problem.detail)


def fix(fault: Fault, memory: Memory) -> Fix | None:
    from memlint.notes.yaml_values import yaml_value

    problems = memory.document(fault.path).header.problems
    problem = next(
        problem for problem in problems if problem.span == span_of(fault) and _WORDS[problem.kind][1] == fault.advice
    )
    kind, (start, end), key, meant = problem
    if kind == "space":
        return Fix("use a plain space", (Edit(start, end, " " * (end - start)),))
    if kind == "cut" and key == "tags":
        return Fix("list the tags", (Edit(start, end, yaml_value([tag.removeprefix("#") for tag in as_list(meant)])),))
    alike = [other for other in problems if other.kind == kind] if kind == "wikilink" else [problem]
    edits = tuple(Edit(*other.span, yaml_value(other.detail)) for other in alike)
    return Fix("quote the value", edits, safe=not _may_be_right_as_it_is(problem)) if fault.advice == _QUOTE else None


RULE = Rule("invalid-frontmatter", Severity.ERROR, __doc__, check_note=check, fix=fix)
