"""A query's answer as a table, JSON or CSV."""

import csv
import io
import textwrap
from itertools import groupby

from memlint.notes.text import plural
from memlint.recall.sql.running import Answer, Cell
from memlint.render.terminal import bold, dim, table

_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def answer_text(answer: Answer) -> str:
    # As text, since a year or a port takes no thousands separator.
    rows = [["" if cell is None else str(cell) for cell in row] for row in answer.rows]
    lines = table(answer.columns, rows, indent="")
    return "\n".join([*lines, dim(plural(len(rows), "row"))])


def tables_text(answer: Answer) -> str:
    lines = []
    for name, rows in groupby(answer.rows, lambda row: str(row[0])):
        columns = ", ".join(str(column) for _, column in rows)
        lines += [bold(name), textwrap.indent(textwrap.fill(columns, 98), "  ")]
    return "\n".join(lines)


def answer_data(answer: Answer) -> dict[str, object]:
    return {"columns": answer.columns, "rows": [dict(zip(answer.columns, row, strict=True)) for row in answer.rows]}


def answer_csv(answer: Answer) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(_as_text, row) for row in (answer.columns, *answer.rows))
    return text.getvalue()


def _as_text(cell: Cell) -> Cell:
    """Return a cell with an apostrophe in front, if a spreadsheet would otherwise run it as a formula."""
    if not isinstance(cell, str):
        return cell
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA_STARTS) else cell
