"""The personal store: a user's own notes about a team's projects, in a repository of their own."""

from __future__ import annotations

import posixpath
import re
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from memlint.git import repository as git
from memlint.memory.config import CONFIG_FILE
from memlint.memory.settings import data_folder, folder_key
from memlint.memory.workspace import Workspace
from memlint.notes.words import slugify

if TYPE_CHECKING:
    from memlint.memory.draft import Draft

_SCOPE_SETTING = "memlint.personalScope"


def personal_workspace(workspace: Workspace) -> Workspace:
    """The personal repository, scoped to the workspace's project. It may not exist yet: the first write makes it."""
    project, root = workspace.project, data_folder().resolve() / "personal"
    # Only its own repository counts, not one around the home folder.
    repository = git.discover(root) if (root / ".git").exists() else None
    cached = workspace.cache.folder is not None
    return Workspace(root, repository, today=workspace.today, cached=cached, scope=_scope(project), project=project)


def personal_draft(draft: Draft) -> Draft:
    """A draft of the personal repository, saved together with the project's."""
    project = draft.base.workspace.project
    workspace = personal_workspace(project)
    personal = draft.beside(workspace)

    def settle() -> None:
        if workspace.repository is None:
            git.create(workspace.root)
            workspace.root.chmod(0o700)
        if project.repository:  # so that a new remote or folder name doesn't lose the notes
            project.repository.run("config", "--local", _SCOPE_SETTING, _scope(project))

    personal.on_save = [settle]
    if personal.read(CONFIG_FILE) is None:
        personal.write(CONFIG_FILE, b'audience = "personal"\n')
    return personal


def move_to_personal(draft: Draft, path: str) -> Path:
    """Move a note and its index line. Links to it become plain text. Returns where it now is."""
    from memlint.memory.indexing import add_entry, remove_entries
    from memlint.notes.links import unlink

    note, data = draft.memory.notes[path], draft.document(path).data
    personal = personal_draft(draft)
    store = personal.base.home()
    name = posixpath.basename(path)[:-3]
    names = (f"{store.prefix}{name}{f'-{number}' if number > 1 else ''}.md" for number in count(1))
    new_path = next(candidate for candidate in names if personal.read(candidate) in (None, data))
    if personal.read(new_path) is None:
        personal.write(new_path, data)
        add_entry(personal, store, new_path, note)
    remove_entries(draft, path)
    inbound = [edge for edge in draft.memory.graph.inbound(path) if edge.source != path]
    for source in {edge.source for edge in inbound}:
        document = draft.document(source)
        draft.edit(source, filter(None, (unlink(document, edge.link) for edge in inbound if edge.source == source)))
    draft.write(path, None)
    return personal.base.snapshot.root / new_path


def _scope(project: Workspace) -> str:
    """Named after the remote, so that it is the same on every machine."""
    repository = project.repository
    if repository and (chosen := slugify(repository.config(_SCOPE_SETTING, "--local") or "", 100)):
        return chosen
    if repository and (url := repository.config("remote.origin.url")):
        return slugify(" ".join(re.split(r"[/:\\]", url.rstrip("/").removesuffix(".git").rpartition("@")[2])[-2:]))
    home = repository.common_dir.parent if repository else project.root
    return slugify(folder_key(home))
