"""`memlint add`, `verify`, `mv`, `merge`, `archive`, `restore` and `undo`."""

import re
import sys
from collections.abc import Callable
from datetime import date
from functools import wraps
from typing import Any, Literal, TypedDict

import click

import memlint
from memlint.cli.common import DAY, Callback, as_day, format_option, with_project
from memlint.notes.fields import LIST_FIELDS, TEXT_FIELDS, as_list, canonical_key, items_of
from memlint.notes.limits import MAX_BYTES
from memlint.notes.shapes import with_parts
from memlint.render.changes import result_data, result_text
from memlint.render.output import Output
from memlint.storage.layer import ProjectOptions
from memlint.write.change import WriteResult
from memlint.write.moving import COMMON, PERSONAL, SHARED, TEAM


class Writing(TypedDict):
    preview: bool
    project: ProjectOptions


def verb(command: Callable[..., WriteResult]) -> Callback:
    """Add the options of a command that writes, pass them to it first, and print what it did."""

    @click.option("--diff", is_flag=True, help="Show what would change, and write nothing.")
    @format_option()
    @with_project
    @wraps(command)
    def callback(project: ProjectOptions, diff: bool, output: Output, **options: Any) -> None:
        output.emit(command(Writing(preview=diff, project=project), **options), text=result_text, json=result_data)

    return callback


def _text_or_stdin(context: click.Context, parameter: click.Parameter, value: str | None) -> str | None:
    if value != "-":
        return value
    return sys.stdin.buffer.read(MAX_BYTES + 1).decode(errors="surrogateescape")


def _pairs(context: click.Context, parameter: click.Parameter, values: tuple[str, ...]) -> list[tuple[str, str]]:
    if not all(value.find("=") > 0 for value in values):
        raise click.BadParameter(f"write it as {parameter.metavar}.")
    return [(key.strip(), text) for key, _, text in (value.partition("=") for value in values)]


@click.command()
@click.argument("body", required=False, callback=_text_or_stdin)
@click.option("--type", "kind", help="user, feedback, project, reference, decision, pattern, blocker or session.")
@click.option("--description", help="One line that tells the agent when to read it.")
@click.option("--name", help="What links call it. By default it comes from the description.")
@click.option("--why", metavar="TEXT", help="Its Why part.")
@click.option("--how", metavar="TEXT", help="Its How to apply part.")
@click.option("--part", "parts", multiple=True, metavar="LABEL=TEXT", callback=_pairs, help="Any other part.")
@click.option(
    "--set", "settings", multiple=True, metavar="FIELD=VALUE", callback=_pairs,
    help="A field, such as commands, paths or expires. [a, b] is a list, as is a repeat; no value removes it.",
)  # fmt: skip
@click.option("--common", is_flag=True, help="Write to the top level, which every scope sees.")
@click.option("--update", metavar="NOTE", help="Change this note, and add none. BODY replaces its text.")
@click.option("--append", is_flag=True, help="With --update: add BODY to its text.")
@verb
def add(
    writing: Writing,
    body: str | None,
    kind: str | None,
    description: str | None,
    name: str | None,
    why: str | None,
    how: str | None,
    parts: list[tuple[str, str]],
    settings: list[tuple[str, str]],
    common: bool,
    update: str | None,
    append: bool,
) -> WriteResult:
    """Write a note and its index line, after checking it.

    A duplicate or a secret is refused, and "yesterday" becomes a date. With `-` for BODY, it is read from stdin.

    \b
    Examples:
      memlint add --type reference --description "Staging listens on port 9090"
      memlint add --type feedback --description "Don't mock the database" --why "A mock hid a bad migration"
      memlint add --update staging --append "It needs the VPN."
    """
    labelled = {label: text for label, text in (("Why", why), ("How to apply", how)) if text} | dict(parts)
    fields = _fields(settings)
    if update:
        fields |= {key: value for key, value in (("name", name), ("type", kind)) if value}
        addition = with_parts((body or "") if append else "", kind or "", labelled)
        body = None if append else body
        return memlint.update(update, body=body, append=addition, description=description, fields=fields, **writing)
    if kind is None or description is None or append:
        raise click.UsageError("A new note needs --type and --description. To change one, use --update NOTE.")
    return memlint.add(
        kind, description, body or "", name=name, parts=labelled, fields=fields, common=common, **writing
    )


def _fields(settings: list[tuple[str, str]]) -> dict[str, object]:
    fields: dict[str, object] = {}
    for key, text in settings:
        value, earlier = _field_value(canonical_key(key), text), fields.get(key)
        fields[key] = earlier + value if isinstance(earlier, list) and isinstance(value, list) else value
    return fields


def _field_value(key: str, text: str) -> object:
    """Return a field's value as typed. Lists and whole numbers keep their type, for the sake of schemas and `sql`."""
    if not text:
        return None
    if text.startswith("[") and text.endswith("]") and not text.startswith("[["):
        return as_list(text[1:-1])
    if key in LIST_FIELDS:
        return items_of(key, text)
    is_number = key not in TEXT_FIELDS and re.fullmatch(r"0|-?[1-9][0-9]{0,14}", text)
    return int(text) if is_number else text


@click.command()
@click.argument("notes", metavar="NOTE...", nargs=-1, required=True)
@click.option("--expires", type=DAY, callback=as_day, metavar="DATE", help="Also set the last day on which it holds.")
@verb
def verify(writing: Writing, notes: tuple[str, ...], expires: date | None) -> WriteResult:
    """Record that you read a note today, and that it still holds.

    \b
    Examples:
      memlint verify staging deploys
      memlint verify freeze --expires 2027-03-31
    """
    return memlint.verify(*notes, expires=expires, **writing)


@click.command()
@click.argument("note")
@click.argument("new", required=False)
@click.option("--personal", "to", flag_value=PERSONAL, help="Move it to your personal store.")
@click.option("--team", "to", flag_value=TEAM, help="Move it to this project's store, from your personal one.")
@click.option("--common", "to", flag_value=COMMON, help="Move it to the top level, which every scope sees.")
@click.option("--shared", "to", flag_value=SHARED, help="Move it to a shared layer, and propose it there.")
@click.option("--layer", metavar="NAME", help="With --shared: which one, if there are several.")
@verb
def mv(
    writing: Writing,
    note: str,
    new: str | None,
    to: Literal["personal", "team", "common", "shared"] | None,
    layer: str | None,
) -> WriteResult:
    """Rename or move a note, and mend every link to it.

    \b
    Examples:
      memlint mv deploys releasing               rename it
      memlint mv deploys wiki/                   move it to another store
      memlint mv my-editor --personal            take it out of the team's repository
      memlint mv on-call --shared                propose it to the company's memory
      memlint mv CLAUDE.md#troubleshooting       make a note of one section
    """
    return memlint.move(note, new, to=to, layer=layer, **writing)


@click.command()
@click.argument("note")
@click.option("--into", required=True, metavar="NOTE", help="The note that stays.")
@click.option("--keep-both", is_flag=True, help="Merge even statements that contradict each other.")
@verb
def merge(writing: Writing, note: str, into: str, keep_both: bool) -> WriteResult:
    """Add what a note says to another, and archive it as superseded.

    \b
    Example:
      memlint merge tunnel --into staging --diff
    """
    return memlint.merge(note, into, keep_both=keep_both, **writing)


@click.command()
@click.argument("notes", metavar="NOTE...", nargs=-1, required=True)
@verb
def archive(writing: Writing, notes: tuple[str, ...]) -> WriteResult:
    """Move a note to the archive, where only search finds it.

    \b
    Example:
      memlint archive old-freeze
    """
    return memlint.archive(*notes, **writing)


@click.command()
@click.argument("notes", metavar="NOTE...", nargs=-1, required=True)
@click.option("--at", metavar="REV_OR_DATE", help="Bring back the text that it had then.")
@click.option("--to-archive", is_flag=True, help="Bring a deleted note into the archive, so that links to it hold.")
@verb
def restore(writing: Writing, notes: tuple[str, ...], at: str | None, to_archive: bool) -> WriteResult:
    """Bring back a note that was archived, deleted or overwritten.

    \b
    Examples:
      memlint restore old-freeze
      memlint restore staging --at HEAD~3
    """
    return memlint.restore(*notes, at=at, to_archive=to_archive, **writing)


@click.command()
@verb
def undo(writing: Writing) -> WriteResult:
    """Take back the last command that changed memory.

    That is one of memlint's, or an agent's edit or shell command. Repeat it to go further back. Nothing is
    committed, and later edits stay.

    \b
    Example:
      memlint undo --diff
    """
    return memlint.undo(**writing)
