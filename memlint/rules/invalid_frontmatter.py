"""Frontmatter is unreadable, unclosed, has a key twice, or silently loses text.

Agents write prose into YAML, where `: ` is an error and ` #` starts a comment. Other tools then skip the note or
cut its description, and a rule file with broken YAML loads in every session. The note still counts for every
other rule. An unquoted `[[link]]`, which YAML takes for nested lists, is a warning.

Bad, `memory/uploads.md`:

    ---
    description: Retry fix from PR #88 for uploads
    ---

Good, `memory/uploads.md`:

    ---
    description: "Retry fix from PR #88 for uploads"
    ---

Fix: `--fix` quotes the value.
"""

from collections.abc import Iterator

from memlint.hosts import HOST
from memlint.memory.memory import Memory
from memlint.notes.edits import Edit
from memlint.notes.fields import KNOWN_FIELDS, TEXT_FIELDS, as_list
from memlint.rules.base import Context, Fault, Fix, Rule, Severity, span_of
from memlint.storage.layout import Role
from memlint.storage.tables import File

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
    for kind, span, key, detail in file.document.header.problems:
        template, advice = _WORDS[kind]
        message = template.format(key=f"`{key}`" if key else "this item", detail=detail)
        if file.place.role == Role.RULE_FILE and kind not in ("cut", "wikilink") and key != "description":
            message += f" {HOST.name} then loads this rule in every session."
        yield Fault(
            file.document.path,
            (span.start, span.end),
            message[0].upper() + message[1:],
            advice,
            subject=f"{kind} {key}",
            severity=Severity.WARNING if kind == "wikilink" else None,
            detail=detail if advice == _QUOTE else "",
        )


def fix(fault: Fault, memory: Memory) -> Fix | None:
    from memlint.notes.yaml_values import yaml_value

    start, end = span_of(fault)
    if fault.advice == _SPACE:
        return Fix("use a plain space", (Edit(start, end, " " * (end - start)),))
    if not fault.detail:
        return None
    kind, _, key = fault.subject.partition(" ")
    if kind == "cut" and key == "tags":
        tags = [tag.removeprefix("#") for tag in as_list(fault.detail)]
        return Fix("list the tags", (Edit(start, end, yaml_value(tags)),))
    # After a status, a date or a glob, `#soon` may well be a comment.
    is_sure = kind != "cut" or key in TEXT_FIELDS or key not in KNOWN_FIELDS - {"source"}
    return Fix("quote the value", (Edit(start, end, yaml_value(fault.detail)),), safe=is_sure)


RULE = Rule("invalid-frontmatter", Severity.ERROR, __doc__, check_note=check, fix=fix)
