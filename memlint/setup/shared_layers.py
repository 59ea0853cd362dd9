"""Adding a shared layer to a project, and taking one away."""

import os
from contextlib import nullcontext
from pathlib import Path
from zlib import crc32

from memlint.errors import MemlintError
from memlint.files import write_json
from memlint.git.remote import cloned
from memlint.git.repository import discover, without_credentials
from memlint.memory.view import View
from memlint.notes.words import slugify
from memlint.setup.team_notices import named_layers
from memlint.storage.config_file import CONFIG_FILE
from memlint.storage.personal_scope import address_of
from memlint.storage.project import Project
from memlint.storage.settings import LocalSettings, SharedLink, load_settings


def add_shared(project: Project, place: str | None, scope: str | None) -> None:
    """Add the layer in a folder or at a git URL or, with neither, all that the config names."""
    places = [place] if place else named_layers(View(project.with_its_memory()))
    if not places:
        raise MemlintError(f"{CONFIG_FILE} names no `shared` memory. Give its folder or git URL.")
    for each in places:
        known = [link for link in _links(project) if _is_meant(project, link, each)]
        if known and (Path(known[0].root) / ".git").exists() and not (_folder(project, each) / ".git").exists():
            link = _checked(project, known[0]._replace(scope=scope or known[0].scope))
        else:
            link = _linked(project, each, scope, may_be_a_folder=bool(place))
        others = [other for other in _links(project) if not _is_meant(project, other, link.url or link.root)]
        _record(project, [*others, link])


def remove_shared(project: Project, place: str | None) -> None:
    """Take one layer out of view or, with None, all. Their files stay."""
    kept = [link for link in _links(project) if place and not _is_meant(project, link, place)]
    if kept == _links(project):
        raise MemlintError("no such shared layer is linked here. `memlint status` lists them.")
    _record(project, kept)


def _linked(project: Project, place: str, scope: str | None, may_be_a_folder: bool) -> SharedLink:
    folder = _folder(project, place)
    if may_be_a_folder and (folder / ".git").exists():
        repository = discover(folder)
        url = repository and repository.main_remote()
        return _checked(project, SharedLink(str(folder), scope, url and without_credentials(url)))
    if "::" in place.partition("/")[0] or (
        folder.is_dir() and not any((folder / n).exists() for n in ("HEAD", ".git"))
    ):
        raise MemlintError(f"{without_credentials(place)} is neither a git URL nor the root of a repository.")
    url = str(folder) if folder.is_dir() else place
    address = address_of(without_credentials(url))
    name = f"{slugify(' '.join(address[-1:]))}-{crc32(ascii(address).encode()):08x}"
    root = project.data_folder.resolve() / "shared" / name  # one clone serves every project
    with nullcontext() if (root / ".git").exists() else cloned(url, root):
        return _checked(project, SharedLink(str(root), scope, without_credentials(url)))


def _checked(project: Project, link: SharedLink) -> SharedLink:
    root, name = Path(link.root), link.url or link.root
    if root in (project.checkout.root, project.personal_root, Path(project.settings.memory or project.checkout.root)):
        raise MemlintError(f"{root} is this project's own memory already.")
    memory = View(project.linked_to(root, None)).main
    if not (memory.places or any(path.endswith(".toml") for path in memory.snapshot.files)):
        raise MemlintError(f"{name} holds no memory. Run `memlint init` in a clone of it, and push that.")
    scopes = sorted({store.scope for store in memory.stores if store.scope})
    if link.scope is not None and link.scope not in scopes:
        raise MemlintError(f"{name} has no scope {link.scope!r}. It has: {', '.join(scopes) or 'none'}.")
    return link


def _is_meant(project: Project, link: SharedLink, place: str) -> bool:
    spellings = (place, str(_folder(project, place)))
    is_its_name = f"/{link.name}".endswith(f"/{place}")
    return (
        is_its_name or link.root in spellings or bool(link.url and address_of(link.url) in map(address_of, spellings))
    )


def _folder(project: Project, place: str) -> Path:
    return ((project.options.folder or Path.cwd()) / os.path.expanduser(place)).resolve()


def _links(project: Project) -> list[SharedLink]:
    return list(load_settings(project.settings_file).shared)


def _record(project: Project, links: list[SharedLink]) -> None:
    settings = load_settings(project.settings_file) if project.settings_file.exists() else LocalSettings(agents=[])
    write_json(project.settings_file, settings._replace(shared=links)._asdict())
