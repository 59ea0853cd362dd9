"""Reading on from a search result."""

from pathlib import Path
from typing import NamedTuple

from memlint.errors import MemlintError
from memlint.hosts.turns import ACTIVITY, PROSE, Turn
from memlint.recall.archive.store import TURN, Archive, open_archive

_SHORTEST = 4


class Excerpt(NamedTuple):
    session: str
    turns: list[Turn]
    hit: str | None  # the uuid of the turn that was asked for
    earlier: int  # turns that were left out
    later: int
    agent: str  # such as "Codex"


def read_excerpt(folders: list[Path], wanted: str, context: int = 3, tools: bool = False) -> Excerpt:
    """Return the turns around one turn, or a whole session. `wanted` is the id of either, or its start."""
    for folder in folders:
        with open_archive(folder) as archive:
            if uuid := complete(archive, "uuid", wanted):
                return _around(archive, uuid, context, tools)
            if session := complete(archive, "session", wanted):
                turns = _conversation(archive, session, "", activity=False)
                shown = [turn for turn in turns if tools or turn.role in PROSE]
                return Excerpt(session, shown, None, 0, 0, archive.host_of(session))
    raise MemlintError(f"no archived turn or session has the id {wanted!r}. `memlint search` prints ids.")


def complete(archive: Archive, column: str, start: str) -> str | None:
    """Return the one value in a column of `turns` that starts so."""
    start = start.strip().encode(errors="replace").decode()
    query = f"select distinct {column} from turns where {column} between ?1 and ?1 || char(1114111) order by 1 limit 2"
    found: list[str] = [value for (value,) in archive.database.execute(query, (start,))]
    if start in found:
        return start
    if len(start) < _SHORTEST:
        raise MemlintError(f"{start!r} is too short for an id. Give at least {_SHORTEST} characters.")
    if len(found) > 1:
        raise MemlintError(f"{start!r} could be {found[0]} or {found[1]}. Give more of the id.")
    return found[0] if found else None


def _around(archive: Archive, uuid: str, context: int, tools: bool) -> Excerpt:
    hit = Turn(*archive.database.execute(f"select {TURN} from turns where uuid = ?", (uuid,)).fetchone())
    turns = _conversation(archive, hit.session, hit.agent, hit.role == ACTIVITY)
    if hit.role in PROSE and not tools:
        turns = [turn for turn in turns if turn.role in PROSE]
    at = turns.index(hit)
    first, end = max(0, at - context), min(len(turns), at + context + 1)
    return Excerpt(hit.session, turns[first:end], uuid, first, len(turns) - end, archive.host_of(hit.session))


def _conversation(archive: Archive, session: str, agent: str, activity: bool) -> list[Turn]:
    query = f"select {TURN} from turns where session = ? and agent = ? and (role = ?) = ? order by id"
    return list(map(Turn._make, archive.database.execute(query, (session, agent, ACTIVITY, activity))))
