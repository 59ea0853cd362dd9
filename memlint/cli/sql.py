"""`memlint sql`."""

import click

import memlint
from memlint.cli.common import format_option, with_project
from memlint.recall.sql.running import SECONDS
from memlint.render.output import Output
from memlint.render.sql import answer_csv, answer_data, answer_text, tables_text
from memlint.storage.layer import ProjectOptions


@click.command()
@click.argument("query", required=False)
@click.option("--all", "every_scope", is_flag=True, help="Read every scope, not only this project's.")
@click.option(
    "--timeout", type=click.IntRange(1, 3600), default=SECONDS, metavar="SECONDS", show_default=True,
    help="Stop the query after this long.",
)  # fmt: skip
@format_option("csv")
@with_project
def sql(project: ProjectOptions, query: str | None, every_scope: bool, timeout: int, output: Output) -> None:
    """Query notes, links, claims, events, usage and sessions with SQL. It only reads.

    Without QUERY, list the tables and their columns. Every frontmatter field is a column of `notes`.

    \b
    Examples:
      memlint sql "select type, count(*) from notes group by 1"
      memlint sql "select path, freshness from notes where freshness < 0.5" --format csv
    """
    answer = memlint.sql(query, every_scope=every_scope, seconds=timeout, project=project)
    output.emit(answer, text=tables_text if query is None else answer_text, json=answer_data, csv=answer_csv)
