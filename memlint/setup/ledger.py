"""A ledger of what crossed from and to the hosts' own memory."""

from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from memlint.files import read_json, write_json
from memlint.storage.project import Project
from memlint.storage.settings import folder_key


class Ledger(NamedTuple):
    """It outlives `uninstall`, so that linking again imports nothing twice."""

    memory: str  # the root that was linked
    scope: str | None
    settled: list[str]  # digests of the host's files and index lines that the store has, or had
    known: list[str] | None  # ids of the notes that need no copying back; None until linking ends
    commit: str | None = None  # of that root, after the last import
    copies: Mapping[str, list[str]] = {}  # for each of the hosts' files, the name and the digest of its copy


def ledger_for(project: Project) -> Ledger:
    """Return the project's ledger if it is this memory's, or a new one.

    A repository is known by its history, as it may move.
    """
    ledger, root, repository = load_ledger(project), str(project.main.root), project.main.repository
    if ledger and project.is_guest:
        return ledger._replace(memory=root, scope=project.main.scope)
    if ledger and ledger.scope == project.main.scope:
        # The project's own commits may be squashed away, but its ledger goes where it goes.
        if ledger.commit and repository and project.is_linked:
            is_same = repository.commit_id(ledger.commit) is not None
        else:
            is_same = ledger.memory == root
        if is_same:
            return ledger._replace(memory=root)
    return Ledger(root, project.main.scope, [], None)


def load_ledger(project: Project) -> Ledger | None:
    fields = read_json(_ledger_file(project))
    return Ledger(**fields) if fields else None


def save_ledger(project: Project, ledger: Ledger) -> None:
    write_json(_ledger_file(project), ledger._asdict())


def _ledger_file(project: Project) -> Path:
    # The hosts keep memory by a project's path. A new clone there joins unasked, and must not take it in again.
    own = project.settings_file.with_suffix(".ledger.json")
    by_path = project.data_folder / "ledgers" / f"{folder_key(project.main_checkout)}.json"
    return by_path if not own.exists() and (project.is_guest or by_path.exists()) else own


def digest_of(data: bytes) -> str:
    return sha256(data).hexdigest()[:16]
