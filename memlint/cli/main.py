"""The `memlint` command: its groups of subcommands, and how failures end."""

import io
import sys
from importlib import import_module

import click

from memlint import __version__
from memlint.cli.process import fail

# Job -> command -> its module in this package, which is imported only when that command runs.
from memlint.notes.text import did_you_mean
from memlint.progress import timed
from memlint.render.output import escaped

COMMANDS = {
    "Set up": {"setup": "setup", "init": "setup", "link": "link", "doctor": "setup", "uninstall": "setup"},
    "Check": {"check": "check", "claims": "claims", "rule": "rule", "status": "status"},
    "Write": {
        "add": "write",
        "verify": "write",
        "mv": "write",
        "merge": "write",
        "archive": "write",
        "restore": "write",
        "undo": "write",
        "ingest": "ingest",
        "curate": "curate",
    },
    "Audit": {"log": "audit", "blame": "audit", "show": "audit", "review": "review"},
    "Share": {"sync": "sync"},
    "Recall": {
        "route": "route",
        "search": "search",
        "sql": "sql",
        "index": "search",
        "transcript": "search",
        "forget": "search",
    },
    "Look": {"report": "report"},
    "Called by programs": {"hook": "hook", "mcp": "mcp", "merge-driver": "sync", "make-way": "sync"},
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for commands in COMMANDS.values() for name in commands]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module = next((commands[cmd_name] for commands in COMMANDS.values() if cmd_name in commands), None)
        return getattr(import_module(f"memlint.cli.{module}"), cmd_name.replace("-", "_")) if module else None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        names = self.list_commands(ctx)
        if args[0] not in names and not args[0].startswith("-") and not ctx.resilient_parsing:
            ctx.fail(f"No such command {args[0]!r}.{did_you_mean(args[0], names)}")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for job, names in COMMANDS.items():
            commands = {name: command for name in names if (command := self.get_command(ctx, name))}
            with formatter.section(job):
                formatter.write_dl(
                    [(name.ljust(12), command.get_short_help_str(70)) for name, command in commands.items()]
                )

    def invoke(self, ctx: click.Context) -> object:
        try:
            with timed("whole command"):
                return super().invoke(ctx)
        except (BrokenPipeError, KeyboardInterrupt, EOFError) as error:  # click would say only "Aborted!"
            fail(error)
        except click.UsageError as error:  # it may quote an argument
            raise click.UsageError(escaped(error.format_message()), error.ctx) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="memlint")
def cli() -> None:
    """Keep an AI agent's long-term memory true.

    \b
    Examples:
      memlint setup          one memory for all your agents and projects
      memlint init           check every commit from now on
      memlint check --fix    find what has rotted, and mend what is safe to

    Exit status: 0 fine, 1 errors found or a write refused, 2 could not run.
    """


def run() -> None:
    if sys.stdin is None:  # closed by the caller
        sys.stdin = io.TextIOWrapper(io.BytesIO())
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # for click's own help and prompts
    try:
        cli(prog_name="memlint")
    except Exception as error:
        fail(error)
