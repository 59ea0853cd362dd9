"""`memlint curate`."""

import sys
from collections.abc import Sequence
from datetime import date

import click

import memlint
from memlint.cli.common import DAY, as_day, format_option, store_options, with_project
from memlint.curation.decisions import MOST
from memlint.curation.items import APPLY, Item
from memlint.errors import MemlintError
from memlint.render.changes import result_data, result_text
from memlint.render.output import Output, escaped
from memlint.render.plan import by_owner_text, item_lines, mechanical_lines, plan_data, plan_text
from memlint.render.terminal import coloured
from memlint.rules.base import Severity
from memlint.storage.layer import ProjectOptions
from memlint.storage.project import Project

_MAY_STILL_HOLD = ("conflict", "gone-reference", "outdated-claim", "done-plan", "old-report")


@click.command()
@click.argument("wanted", metavar="[ID]", required=False)
@click.option("--apply", is_flag=True, help="Do what is mechanical: safe fixes, archiving, splitting a full index.")
@click.option("--diff", is_flag=True, help="Show what --apply would change, and write nothing.")
@click.option("--snooze", metavar="ID", help="Put a decision off, by default for four weeks.")
@click.option("--until", type=DAY, callback=as_day, metavar="DATE", help="With --snooze: the day when it comes back.")
@click.option("--owner", metavar="NAME", help="Only this person's or team's: by CODEOWNERS, else by authorship.")
@click.option("--by-owner", is_flag=True, help="Print a plan for each owner.")
@click.option("--list", "only_list", is_flag=True, help="On a terminal too, print the plan and ask nothing.")
@click.option(
    "--limit", type=click.IntRange(0), default=MOST, metavar="N", help=f"By default {MOST}. With 0, every item apart."
)
@format_option()
@with_project
def curate(
    project: ProjectOptions,
    wanted: str | None,
    apply: bool,
    diff: bool,
    snooze: str | None,
    until: date | None,
    owner: str | None,
    by_owner: bool,
    only_list: bool,
    limit: int,
    output: Output,
) -> None:
    """List the few decisions that memory needs, the costliest to the agent first, and help make them.

    Like items are one decision: its ID lists them or, with --apply, does them. On a terminal it walks through the
    decisions. Nothing is deleted or committed, and age alone archives only session logs.

    \b
    Examples:
      memlint curate                  the weekly five minutes
      memlint curate --apply          only what takes no judgement
      memlint curate --snooze stale   not now
      memlint curate --format json    for an agent
    """
    options = [*store_options(project), *([] if owner is None else ["--owner", owner])]
    if (until and not snooze) or (snooze and (wanted or apply or diff)):
        raise click.UsageError("Write `--snooze ID`, alone or with --until.")
    if snooze:
        output.emit(
            memlint.snooze(snooze, until, project=project),
            text=lambda day: _snoozed_text(snooze, day, project.today or date.today()),
            json=lambda day: {"id": snooze, "until": day},
        )
    elif apply or diff:
        output.emit(
            memlint.tidy(wanted, owner=owner, preview=diff, project=project), text=result_text, json=result_data
        )
    elif output.format == "text" and not (only_list or by_owner) and sys.stdin.isatty() and sys.stdout.isatty():
        _walk_through(project, wanted, owner, limit, output)
    else:
        output.emit(
            memlint.curate(wanted, apart=not limit, owner=owner, by_owner=by_owner, project=project),
            text=lambda items: (by_owner_text if by_owner else plan_text)(items, limit or len(items), options),
            json=lambda items: plan_data(items, len(items) if by_owner else limit or len(items), options),
        )


def _snoozed_text(wanted: str, day: date, today: date) -> str:
    if day <= today:
        return "It is in the plan again."
    return f"It comes back on {day}, or now with `memlint curate --snooze {wanted} --until {today}`."


def _walk_through(project: ProjectOptions, wanted: str | None, owner: str | None, limit: int, output: Output) -> None:
    items = memlint.curate(wanted, owner=owner, project=project)
    only = () if owner is None else ("--owner", owner)
    if not wanted and (mechanical := [item for item in items if item.mechanical]):
        output.emit(mechanical, text=lambda items: "\n".join(mechanical_lines(items, MOST)))
        if click.confirm("Do these now?", default=True):
            _run(project, (*APPLY, *only), output)
            items = memlint.curate(owner=owner, project=project)
    items = [item._replace(command=(*item.command, *only)) if item.command[:1] == APPLY[:1] else item for item in items]
    _ask_about([item for item in items if wanted or not item.mechanical][: limit or None], project, output)
    output.say("\nReview the changes with `git diff`, and commit them." if items else "Nothing to curate.")


def _ask_about(items: Sequence[Item], project: ProjectOptions, output: Output) -> None:
    gone: set[str | None] = set()
    for number, item in enumerate(items, 1):
        if item.members or gone.isdisjoint((item.path, item.other)):
            lines = item_lines(escaped(item), f"{number}/{len(items)}", store_options(project))
            output.send("\n".join(["", *lines, ""]))
            if (answer := _settle(project, item, output)) == "quit":
                break
            if answer == "one by one":
                _ask_about(item.members, project, output)
            elif answer in ("archive", "merge"):
                gone.add(item.path)


def _settle(project: ProjectOptions, item: Item, output: Output) -> str:
    """Ask until an answer has been carried out, and return it."""
    file, commands = Project.find(project).main.root / item.path, _commands(item)
    looks = ["one by one"] if item.members else ["view", "edit"] if file.is_file() and not file.is_symlink() else []
    answers = [*commands, *looks, "skip", "quit"]
    by_letter = {answer[0]: answer for answer in answers}
    question = "    " + ", ".join(f"[{answer[0]}]{answer[1:]}" for answer in answers)
    while True:
        answer = by_letter[click.prompt(question, "s", type=click.Choice(list(by_letter), False), show_choices=False)]
        if answer == "view":
            output.say(file.read_text("utf-8-sig", errors="replace"))
        elif answer == "edit":
            click.edit(filename=str(file))
            return answer
        elif answer not in commands or _run(project, commands[answer], output):
            return answer


def _commands(item: Item) -> dict[str, tuple[str, ...]]:
    """Return what each answer runs."""
    commands: dict[str, tuple[str, ...]] = {}
    later = {"later": ("curate", "--snooze", item.id)}
    if item.command[:1] in (("mv",), ("restore",), ("add",), ("check",)) or item.command[:2] == APPLY:
        commands["do it"] = item.command
    if item.members:
        return commands | later
    if item.kind in _MAY_STILL_HOLD or item.command[:1] == ("verify",):
        commands["keep"] = ("verify", item.path)
    if "keep" in commands or item.other or item.kind == "conflict-copy":
        commands["archive"] = ("archive", item.path)
    if item.other:
        commands["merge"] = ("merge", item.path, "--into", item.other)
    return commands | later


def _run(project: ProjectOptions, arguments: tuple[str, ...], output: Output) -> bool:
    """Run another memlint command in this process. False if it was refused."""
    context = click.get_current_context().find_root()
    assert isinstance(context.command, click.Group)
    command = context.command.get_command(context, arguments[0])
    assert command is not None
    try:
        command.main(
            [*arguments[1:], *store_options(project), "--today", str(project.today or date.today())],
            standalone_mode=False,
        )
    except SystemExit:  # `check` always ends so
        pass
    except MemlintError as error:
        output.warn(str(error), f"{coloured('memlint:', Severity.ERROR)} ")
        return False
    return True
