"""What a write verb did, as text and as data."""

from __future__ import annotations

from typing import Any

from click import unstyle

from memlint.notes.text import join_first
from memlint.render import terminal
from memlint.render.terminal import bold, dim, safe
from memlint.write.change import Outcome, Result

_JOINING = {"merged": "into", "archived": "as", "restored": "to", "filed": "as"}


def result_text(result: Result) -> str:
    if result.diff is not None:
        notices = [safe(notice) for outcome in result.outcomes for notice in outcome.notices]
        ending = "Nothing was written. Run it without --diff to make this change."
        return "\n".join([terminal.diff(result.diff), *notices, dim(ending)]) if result.diff else "Nothing to change."
    lines = [line for outcome in result.outcomes for line in _outcome_lines(outcome)]
    named = {path for outcome in result.outcomes for path in (outcome.path, outcome.former)}
    if others := [path for path in result.files if path not in named]:
        lines.append(dim(safe(f"Also changed: {join_first(others)}.")))
    return "\n".join(lines) or "Nothing to change."


def result_data(result: Result) -> dict[str, Any]:
    data: dict[str, Any] = {"changes": result.outcomes, "files": result.files}
    return data if result.diff is None else data | {"diff": unstyle(terminal.diff(result.diff))}


def _outcome_lines(outcome: Outcome) -> list[str]:
    action, path, former, notices = outcome
    origin = f"{safe(former)} {_JOINING.get(action, 'to')} " if former else ""
    return [f"{action.capitalize()} {origin}{bold(safe(path))}", *(f"  {safe(notice)}" for notice in notices)]
