"""The personal store: a user's own notes about a team's projects, in a repository of their own."""

from __future__ import annotations

import posixpath
import re
from pathlib import Path
from typing import TYPE_CHECKING
from zlib import crc32

from memlint.git import repository as git
from memlint.memory.workspace import Workspace
from memlint.notes.words import slugify
from memlint.storage.config import CONFIG_FILE
from memlint.storage.settings import data_folder, folder_key

if TYPE_CHECKING:
    from memlint.memory.draft import Draft
    from memlint.notes.document import Document
    from memlint.storage.layout import Store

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
    """Move a note and its index line. Returns where it now is."""
    personal = personal_draft(draft)
    return personal.base.snapshot.root / move_across(draft, path, personal, personal.base.home())


def move_across(origin: Draft, path: str, destination: Draft, store: Store, stem: str | None = None) -> str:
    """Move a note to a store of another repository. No link can follow, so its links become plain text."""
    from memlint.memory.index_file import add_entry, remove_entries
    from memlint.notes.links import unlink

    note, data = origin.memory.notes[path], _without_paths(origin.document(path))
    new_path = store.prefix + (f"{stem}.md" if stem else posixpath.basename(path))
    if destination.read(new_path) != data:
        new_path = destination.free_path(new_path[:-3])
        destination.write(new_path, data)
        add_entry(destination, store, new_path, note)
    remove_entries(origin, path)
    inbound = [edge for edge in origin.memory.graph.inbound(path) if edge.source != path]
    for source in {edge.source for edge in inbound}:
        document = origin.document(source)
        origin.edit(source, filter(None, (unlink(document, edge.link) for edge in inbound if edge.source == source)))
    origin.write(path, None)
    return new_path


def _without_paths(document: Document) -> bytes:
    """The note with `label (path)` for each of its links to a file."""
    from memlint.notes.edits import apply_edits
    from memlint.notes.links import LINK, links, unlink

    own = [(unlink(document, link), link) for link in links(document) if link.kind == LINK and link.target]
    edits = [edit._replace(text=f"{edit.text} (`{link.written}`)") for edit, link in own if edit]
    return apply_edits(document.data, edits)


def _scope(project: Workspace) -> str:
    """Named after the remote, so that it is the same on every machine."""
    repository = project.repository
    if repository and (chosen := slugify(repository.config(_SCOPE_SETTING, "--local") or "", 100)):
        return chosen
    if repository and (url := repository.config("remote.origin.url")):
        address = _address(url)
        # Two clients may each have a `platform/backend`, or have started from one template.
        identity = ascii([address, project.settings.scope]).encode()
        return f"{slugify(' '.join(address[-2:]))}-{crc32(identity):08x}"
    home = repository.common_dir.parent if repository else project.root
    return slugify(folder_key(home))


def _address(url: str) -> list[str]:
    """A remote's host and path, which are the same over SSH and HTTPS."""
    place = re.sub(r"^(?:[\w+]+://)?(?:[^/]*@)?([^/:]*)(?::\d+(?=/))?", r"\1", url.lower())
    return re.findall(r"[^/:\\]+", place.rstrip("/").removesuffix(".git"))
