"""Frontmatter fails its JSON Schema.

The host picks notes by their `description`, and memlint sets decay by their `type`. A note needs `name`,
`description` and `type`, at the top level or under `metadata:`; wiki pages need nothing. An unknown type or status
is a warning. In `.claude/rules/`, it also finds the mistakes that make a rule load always, or never.

Bad, `memory/staging.md`:

    ---
    name: staging
    type: project
    ---

Good, `memory/staging.md`:

    ---
    name: staging
    description: Staging listens on port 9090
    type: project
    ---

Fix: add or mend the field. `types` and `[schemas]` in `memlint.toml` add your own.
"""

from collections.abc import Iterator

from memlint.hosts import HOST
from memlint.notes.fields import TYPES, Fields, as_list
from memlint.notes.text import did_you_mean
from memlint.rules.base import Context, Fault, Rule, Severity
from memlint.storage.facts import is_listing
from memlint.storage.layout import MEMORY, WIKI, Role
from memlint.storage.schemas import violations
from memlint.storage.tables import File

_REQUIRED_ADVICE = {
    "name": "Add `name:`, which wikilinks use to find the note.",
    "description": "Add `description:`, the line by which the agent decides whether to read the note.",
    "type": f"Add `type:`, one of {', '.join(TYPES)}.",
}
_EVERYTHING = {"*", "**", "**/*"}
_OTHER_TOOLS_KEYS = ("globs", "glob", "path", "applyTo", "files")


def check(file: File, context: Context) -> Iterator[Fault]:
    path, header = file.document.path, file.document.header
    if not header.readable:
        return
    if own := context.config.schema_file(path):
        text = dict(context.schemas)[own]
        # Keys that the host adds must not fail a schema that has never heard of them.
        fields = {
            key: value for key, value in header.fields.items() if key not in HOST.files.stamps or f'"{key}"' in text
        }
        if '"metadata"' in text:
            fields = header.raw | fields
        yield from _validate(path, own, fields, context, is_own=True)
    elif file.place.role == Role.RULE_FILE:
        yield from _validate(path, "rule-file.json", header.raw, context)
        yield from _loading_mistakes(file)
    elif file.place.store and file.place.store.profile == MEMORY:
        yield from _check_note(file, context)
    elif file.place.store and file.place.store.profile == WIKI and header.fields:
        yield from _validate(path, "wiki-page.json", header.fields, context)


def _check_note(file: File, context: Context) -> Iterator[Fault]:
    path, header = file.document.path, file.document.header
    if header.block is None:
        if not is_listing(file):
            message = "The note has no frontmatter, so the agent can't tell when it is worth reading."
            yield Fault(path, None, message, "Start it with `name`, `description` and `type` between `---` lines.")
        return
    kind = header.fields.get("type")
    yield from _validate(path, f"types/{kind}.json" if kind in TYPES else "note.json", header.fields, context)
    known = (*TYPES, *context.config.types)
    if isinstance(kind, str) and kind not in known:
        advice = f"Use one of {', '.join(known)}, or add it to `types` in memlint.toml."
        yield Fault(
            path, "type", f"`{kind}` is not a known type.{did_you_mean(kind, known)}", advice, "type", Severity.WARNING
        )


def _validate(path: str, schema: str, fields: Fields, context: Context, is_own: bool = False) -> Iterator[Fault]:
    if not is_own:  # an optional key left empty says nothing
        fields = {key: value for key, value in fields.items() if value is not None}
    for key, keyword, message, doubtful in violations(schema, fields, context.schemas if is_own else ()):
        advice = f"Make it fit {schema}." if is_own else "Mend the field."
        if keyword == "required" and not is_own:
            advice = _REQUIRED_ADVICE[key]
        yield Fault(path, key, message, advice, f"{key} {keyword}", Severity.WARNING if doubtful else None)


def _loading_mistakes(file: File) -> Iterator[Fault]:
    document = file.document
    path, raw = document.path, document.header.raw
    always = f"so {HOST.name} loads this rule in every session"
    place = document.header.places.get(("paths",))
    if place is None:
        misnamed = (key for key in _OTHER_TOOLS_KEYS if set(as_list(raw.get(key))) - _EVERYTHING)
        if (key := next(misnamed, None)) and raw.get("alwaysApply") is not True:
            yield Fault(path, key, f"`{key}` is not `paths`, {always}.", "Rename the key to `paths`.", "always")
    elif not document.text.startswith("paths", place.start):
        yield Fault(path, "paths", f"The key is not in lowercase, {always}.", "Write `paths`.", "always")
    elif not as_list(raw["paths"]):
        yield Fault(path, "paths", f"`paths` is empty, {always}.", "List its globs, or remove the key.", "always")
    for glob in as_list(raw.get("paths")):
        if glob.startswith("./"):
            yield Fault(
                path, "paths", f"`{glob}` never matches, so the rule won't load for it.", "Drop the `./`.", glob
            )


RULE = Rule(
    "schema", Severity.ERROR, __doc__, check_note=check, roles=frozenset({Role.NOTE, Role.RULE_FILE}), header_only=True
)
