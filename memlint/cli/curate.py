"""`memlint curate`."""

from __future__ import annotations

import sys
from pathlib import Path

import click

from memlint.cli.common import echo, format_option, require_memory, show, store_options, with_workspace
from memlint.curation.due import mark_curated
from memlint.curation.items import APPLY, Item
from memlint.curation.plan import apply_plan, make_plan
from memlint.errors import MemlintError
from memlint.memory.workspace import Workspace
from memlint.notes.secrets import mask
from memlint.recall.semantic import paraphrases
from memlint.render.changes import result_data, result_text
from memlint.render.plan import item_lines, mechanical_lines, plan_data, plan_text
from memlint.render.terminal import coloured, safe_lines
from memlint.rules.base import ERROR
from memlint.write.change import perform
from memlint.write.scopes import as_seen_from

_SHOWN = 15


@click.command()
@click.option("--apply", is_flag=True, help="Do the mechanical items: safe fixes, archiving, splitting a full index.")
@click.option("--diff", is_flag=True, help="Show what --apply would change, and write nothing.")
@click.option("--list", "only_list", is_flag=True, help="On a terminal too, print the plan and ask nothing.")
@click.option(
    "--limit", type=click.IntRange(0), metavar="N",
    help=f"List this many items; 0 for all. By default {_SHOWN} as text, and all as JSON.",
)  # fmt: skip
@format_option()
@with_workspace
def curate(workspace: Workspace, apply: bool, diff: bool, only_list: bool, limit: int | None, output: str) -> None:
    """List what memory needs, the most pressing first, and help do it.

    On a terminal it walks through the items. Nothing is deleted or committed, and age alone archives only session
    logs.

    \b
    Examples:
      memlint curate                  the weekly five minutes
      memlint curate --apply          only what takes no judgement
      memlint curate --format json    for an agent
    """
    workspace = as_seen_from(Path.cwd().resolve(), workspace)
    options = store_options(workspace)
    if apply or diff:
        result = perform(workspace, apply_plan, preview=diff)
        show(output, lambda: result_text(result), lambda: result_data(result))
    elif output == "text" and not only_list and sys.stdin.isatty() and sys.stdout.isatty():
        _walk_through(workspace, options)
    else:
        items = _plan(workspace)
        shown = _SHOWN if limit is None else limit or len(items)
        show(output, lambda: plan_text(items, shown, options), lambda: plan_data(items[: limit or None], options))
    if not diff:
        mark_curated(workspace)


def _plan(workspace: Workspace) -> list[Item]:
    memory = require_memory(workspace)
    return make_plan(memory, paraphrases(memory))


def _walk_through(workspace: Workspace, options: list[str]) -> None:
    items = _plan(workspace)
    if mechanical := [item for item in items if item.mechanical]:
        echo("\n".join(mechanical_lines(mechanical, _SHOWN)))
        if click.confirm("Do these now?", default=True):
            _run(workspace, APPLY, options)
            items = _plan(workspace)
    judged = [item for item in items if not item.mechanical]
    gone: set[str | None] = set()
    for number, item in enumerate(judged, 1):
        if gone.isdisjoint((item.path, item.other)):
            echo("\n".join(["", *item_lines(item, f"{number}/{len(judged)}", options)]))
            if (answer := _settle(workspace, item, options)) == "quit":
                break
            if answer in ("archive", "merge"):
                gone.add(item.path)
    echo("\nReview the changes with `git diff`, and commit them." if items else "Nothing to curate.")


def _settle(workspace: Workspace, item: Item, options: list[str]) -> str:
    """Ask until an answer has been carried out, and return it."""
    file, commands = workspace.root / item.path, _commands(item)
    answers = [*commands, *(["view", "edit"] if file.is_file() and not file.is_symlink() else []), "skip", "quit"]
    by_letter = {answer[0]: answer for answer in answers}
    question = "    " + ", ".join(f"[{answer[0]}]{answer[1:]}" for answer in answers)
    while True:
        answer = by_letter[click.prompt(question, "s", type=click.Choice(list(by_letter), False), show_choices=False)]
        if answer == "view":
            echo(safe_lines(mask(file.read_text("utf-8-sig", errors="replace"))))
        elif answer == "edit":
            click.edit(filename=str(file))
            return answer
        elif answer not in commands or _run(workspace, commands[answer], options):
            return answer


def _commands(item: Item) -> dict[str, tuple[str, ...]]:
    """What each answer runs."""
    commands: dict[str, tuple[str, ...]] = {}
    if item.command[:1] in (("mv",), ("restore",), ("add",)) and "..." not in item.command:
        commands["do it"] = item.command
    if item.kind in ("expired", "conflict", "behind-sources", "gone-reference", "stale"):
        commands["keep"] = ("verify", item.path)
    if "keep" in commands or item.other or item.kind == "conflict-copy":
        commands["archive"] = ("archive", item.path)
    if item.other:
        commands["merge"] = ("merge", item.path, "--into", item.other)
    return commands


def _run(workspace: Workspace, arguments: tuple[str, ...], options: list[str]) -> bool:
    """Run another memlint command in this process. False if it was refused."""
    context = click.get_current_context().find_root()
    assert isinstance(context.command, click.Group)
    command = context.command.get_command(context, arguments[0])
    assert command is not None
    try:
        command.main([*arguments[1:], *options, "--today", str(workspace.today)], standalone_mode=False)
    except MemlintError as error:
        echo(f"{coloured('memlint:', ERROR)} {safe_lines(mask(str(error)))}")
        return False
    return True
