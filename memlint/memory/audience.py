"""Who reads a repository: a team, or one person."""

from memlint.git.log import every_author
from memlint.memory.contents import Contents
from memlint.storage.layout import holds_code


def guess_audience(memory: Contents) -> tuple[str, str]:
    """Return the likely audience of a repository whose config names none, and the reason."""
    is_one_persons = "" in memory.layout.workspaces  # its scripts are its agent's tools
    if not is_one_persons and holds_code(memory.snapshot.files):
        return "team", "it holds code"
    if memory.layer.repository and len(dict(every_author(memory.layer.repository))) > 1:
        return "team", "it has several authors"
    return "personal", "it is one person's workspace" if is_one_persons else "it has one author and no code"


def is_for_a_team(memory: Contents) -> bool:
    return (memory.config.audience or guess_audience(memory)[0]) == "team"
