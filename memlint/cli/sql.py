"""`memlint sql`."""

from __future__ import annotations

import click

from memlint.cli.common import format_option, show, with_workspace
from memlint.memory.workspace import Workspace
from memlint.recall.sql.running import SECONDS, describe, run_query
from memlint.render.sql import answer_csv, answer_data, answer_text, tables_text


@click.command()
@click.argument("query", required=False)
@click.option("--all", "every_scope", is_flag=True, help="Read every scope, not only this project's.")
@click.option(
    "--timeout", type=click.IntRange(1, 3600), default=SECONDS, metavar="SECONDS", show_default=True,
    help="Stop the query after this long.",
)  # fmt: skip
@format_option("csv")
@with_workspace
def sql(workspace: Workspace, query: str | None, every_scope: bool, timeout: int, output: str) -> None:
    """Query notes, links, events and sessions with SQL. It only reads.

    Without QUERY, list the tables and their columns. Every frontmatter field is a column of `notes`.

    \b
    Examples:
      memlint sql "select type, count(*) from notes group by 1"
      memlint sql "select path, freshness from notes where freshness < 0.5" --format csv
    """
    if query is None:
        answer = describe(workspace, every_scope)
    else:
        answer = run_query(workspace, query, every_scope=every_scope, seconds=timeout)
    if output == "csv":
        click.echo(answer_csv(answer), nl=False)
    else:
        show(output, lambda: (tables_text if query is None else answer_text)(answer), lambda: answer_data(answer))
