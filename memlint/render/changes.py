"""What a write verb did, as text and as data."""

from typing import Any

from memlint.notes.text import join_first
from memlint.render.terminal import bold, diff_text, dim
from memlint.write.change import Outcome, WriteResult

_JOINING = {"merged": "into", "archived": "as", "filed": "as"}


def result_text(result: WriteResult) -> str:
    if result.diff is not None:
        notices = [notice for outcome in result.outcomes for notice in outcome.notices]
        ending = "Nothing was written. Run it without --diff to make this change."
        return "\n".join([diff_text(result.diff), *notices, dim(ending)]) if result.diff else "Nothing to change."
    lines = [line for outcome in result.outcomes for line in _outcome_lines(outcome)]
    named = {path for outcome in result.outcomes for path in (outcome.path, outcome.former)}
    if others := [path for path in result.files if path not in named]:
        lines.append(dim(f"Also changed: {join_first(others)}."))
    return "\n".join(lines) or "Nothing to change."


def result_data(result: WriteResult) -> dict[str, Any]:
    data: dict[str, Any] = {"changes": result.outcomes, "files": result.files}
    return data if result.diff is None else data | {"diff": "".join(result.diff.values())}


def _outcome_lines(outcome: Outcome) -> list[str]:
    action, path, former, notices = outcome
    origin = f"{former} {_JOINING.get(action, 'to')} " if former else ""
    return [f"{action.capitalize()} {origin}{bold(path)}", *(f"  {notice}" for notice in notices)]
