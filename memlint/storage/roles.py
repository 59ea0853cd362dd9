"""Giving each file its role. Paths decide, so that it can be done for any commit."""

import re
from itertools import groupby, islice, repeat
from typing import NamedTuple

from memlint.git.snapshot import Snapshot
from memlint.hosts.agents import INSTRUCTION_FILES, LAUNCH_FILES, PROCEDURE_FOLDERS, RULE_FOLDERS, WORKSPACE_FILES
from memlint.notes.limits import MARKDOWN
from memlint.storage.config import Config
from memlint.storage.conflicts import is_conflict_copy
from memlint.storage.layout import (
    HOST_INDEX,
    WIKI,
    FileRole,
    Layout,
    Role,
    Store,
    holds_code,
    scope_of,
    scope_prefix,
)
from memlint.storage.stores import BACKUP, FRONT_PAGES, SAMPLES, Folders, find_stores, find_workspaces

INBOX, SPARE_INBOX = "inbox.md", "_inbox.md"  # the second, where a page has the first name
INBOXES = (INBOX, "Inbox.md", SPARE_INBOX)
_NOT_OURS = f"(?:^|/)(?:{SAMPLES})/"
_NUMBERED = r"(?i)/[\d_. -]*"  # people sort their folders with a prefix, as in `90 Templates`
ARCHIVE_FOLDER = rf"{_NUMBERED}(?:archived?|archives)/"
_RAW = "raw(?:[-_ ](?:sources?|data|notes|docs|files|inputs?))?"
_MATERIAL = rf"{_NUMBERED}(?:{_RAW}|clippings|transcripts|templates?|templater|node_modules|third_party)/"
_BACKUP = rf"{_NUMBERED}{BACKUP}/"
_SPECIAL_NAME = (
    rf"(?:(?P<instructions>{'|'.join(re.escape(name[:-3]) for name in INSTRUCTION_FILES)})"
    r"|(?P<material>(?i:_?template|_template[-_ ].*|.*\.(?:template|tpl|bak|orig|old|backup)(?:[-_.][\dT_-]+)?)"
    rf"|.*[-_]backup[-_]20\d\d[\d_-]*|.*[-_]TEMPLATE|.*\([Tt]ranscript\)|{HOST_INDEX[:-3]}[-_ ](?i:backup|bak).*)"
    rf"|(?P<index>{HOST_INDEX[:-3]}(?:[-_ ][^.]*)?|_?index|INDEX|_[Ss]idebar)"
    r"|(?P<guide>README|[Rr]eadme|CONTRIBUTING|LICENSE|SKILL|_Footer|SCHEMA|Welcome(?: to .*)?)"
    r"|(?P<log>log|log-[0-9][^.]*|hot|CHANGELOG|DREAMS|[0-9]{4}-[0-9]{2}-[0-9]{2})"
    r")\.md"
)


class LayoutSigns(NamedTuple):
    """What only the contents of files can tell of a layout."""

    stores: tuple[str, ...] = ()
    vaults: tuple[str, ...] = ()  # the prefixes that Obsidian opens
    forge_wikis: tuple[str, ...] = ()  # those that GitHub or GitLab shows
    material: tuple[str, ...] = ()  # templates and vendored skills, as prefixes or paths
    pages: tuple[str, ...] = ()  # notes that have the name of an inbox
    instructions: tuple[tuple[str, str], ...] = ()  # an agent's name, and a file that its settings have it read


def find_layout(
    snapshot: Snapshot, config: Config, only: tuple[str, ...] = (), signs: LayoutSigns | None = None
) -> Layout:
    """Return the stores, and each file's role. With `only`, those folders are the stores."""
    signs = signs or LayoutSigns()
    folders = markdown_folders(snapshot, config)
    named = (*zip(signs.stores, repeat(None)), *config.stores)
    stores = find_stores(snapshot, folders, named, only)
    placer = _Placer(snapshot, stores, tuple(find_workspaces(folders)), signs)
    places: dict[str, FileRole] = {}
    for folder, paths in folders.items():
        places |= placer.place(folder, paths)
    found = list(stores.values())
    for path in (path for paths in folders.values() for path in paths) if config.schemas else ():
        if path not in places and config.schema_file(path):  # with a schema of its own it is a note, wherever it is
            store = Store(path.rpartition("/")[0], WIKI, None)
            places[path] = FileRole(Role.NOTE, store)
            found += [] if store in found else [store]
    prefixes = tuple(stores)
    if "" in stores and "" not in (*only, *dict(named)) and _is_mostly_code(snapshot, places):
        # Beside code, a MEMORY.md at the root doesn't make every markdown file a note.
        places = {path: place for path, place in places.items() if place.store != stores[""] or path == HOST_INDEX}
        prefixes = tuple(filter(None, stores))
    return Layout(sorted(found, key=lambda store: store.root), places, prefixes, placer.workspaces)


def markdown_folders(snapshot: Snapshot, config: Config) -> Folders:
    paths = [path for path in snapshot.files if path.endswith(MARKDOWN)]
    if config.exclude:
        paths = [path for path in paths if not config.excludes(path)]
    folders: Folders = {}
    for folder, members in groupby(paths, lambda path: path.rpartition("/")[0]):
        folders.setdefault(folder and f"{folder}/", []).extend(members)
    return folders


def _is_mostly_code(snapshot: Snapshot, places: dict[str, FileRole]) -> bool:
    """Return whether the root is a program's, and not a folder of notes that has gained a script."""
    notes = sum(
        "/" not in path and place.role == Role.NOTE and not path[:-3].isupper() for path, place in places.items()
    )
    return any(islice((path for path in snapshot.files if holds_code([path])), notes, None))


class _Placer(NamedTuple):
    snapshot: Snapshot
    stores: dict[str, Store]
    workspaces: tuple[str, ...]
    signs: LayoutSigns

    def place(self, folder: str, paths: list[str]) -> dict[str, FileRole]:
        """Return the role of each file of a folder that is memory."""
        places = self._by_path(folder, paths)
        return places | {
            path: places[path]._replace(role=Role.MATERIAL) for path in places.keys() & self.signs.material
        }

    def _by_path(self, folder: str, paths: list[str]) -> dict[str, FileRole]:
        store, base = self._store_around(folder), scope_prefix(scope_of(folder))
        if self.stores and folder.startswith(f"{base}sources/") and (store is None or len(store.prefix) <= len(base)):
            return dict.fromkeys(paths, FileRole(Role.SOURCE))
        if role := self._set_aside(folder, paths, store):
            return dict.fromkeys(paths, FileRole(role, store))
        if role := self._of_an_agent(folder):
            return dict.fromkeys(paths, FileRole(role))
        if store is None and re.search(_NOT_OURS, folder):
            return {}
        places = dict.fromkeys(paths, FileRole(Role.NOTE, store)) if store else {}
        for special in filter(None, map(re.compile(_SPECIAL_NAME).fullmatch, paths, repeat(len(folder)))):
            if special.lastgroup == Role.INSTRUCTIONS:
                places[special.string] = FileRole(Role.INSTRUCTIONS)
            elif store and special.lastgroup:
                places[special.string] = FileRole(Role(special.lastgroup), store)
        if store and folder == store.prefix:
            inboxes = {folder + name for name in INBOXES}.intersection(places).difference(self.signs.pages)
            places |= dict.fromkeys(inboxes, FileRole(Role.GUIDE, store))
            supplements = (path for path in paths if "+" in path and path.startswith(store.supplement_prefix))
            indexes = places.keys() & {store.index_path, *supplements} if store.index_path else ()
            places |= dict.fromkeys(indexes, FileRole(Role.INDEX, store))
        places |= dict.fromkeys(
            filter(self._at_launch(folder, base, store).__contains__, paths), FileRole(Role.INSTRUCTIONS)
        )
        copies = (path for path in paths if ".conflict-" in path and is_conflict_copy(path))
        return places | dict.fromkeys(copies, FileRole(Role.CONFLICT, store))

    def _store_around(self, folder: str) -> Store | None:
        prefix = folder
        while prefix and prefix not in self.stores:
            prefix = prefix[: prefix.rfind("/", 0, -1) + 1]
        is_hidden = "/." in f"/{folder[len(prefix) :]}"  # .github/, .obsidian/ and their like
        return None if is_hidden else self.stores.get(prefix)

    def _set_aside(self, folder: str, paths: list[str], store: Store | None) -> Role | None:
        """Return the role of a folder that holds no live notes."""
        inner = f"/{folder[len(store.prefix) :] if store else folder}"
        if store and re.search(ARCHIVE_FOLDER, inner):
            return Role.ARCHIVE
        is_material = folder.startswith(self.signs.material) or (store and re.search(_MATERIAL, inner))
        return Role.MATERIAL if is_material or self._is_backup(inner, paths, store) else None

    def _is_backup(self, folder: str, paths: list[str], store: Store | None) -> bool:
        """Return whether a folder holds copies of memory, and not pages about backups."""
        if "ba" not in folder.lower() or not re.search(_BACKUP, folder):
            return False
        is_dated = re.search(r"\d{4}", folder) is not None
        names = {path.rpartition("/")[2] for path in paths}
        if store is None:
            return HOST_INDEX in names or "/memory" in folder or (is_dated and not names.isdisjoint(INSTRUCTION_FILES))
        twins = (other for name in names - {*FRONT_PAGES, "README.md"} for other in self.snapshot.files_named(name))
        return is_dated or 2 * sum(other.startswith(store.prefix) and other not in paths for other in twins) > len(
            names
        )

    def _of_an_agent(self, folder: str) -> Role | None:
        """Return the role of a folder in which an agent looks for procedures or rules."""
        own = [f"{workspace}skills/" for workspace in self.workspaces if folder.startswith(f"{workspace}skills/")]
        if not (own or "/." in f"/{folder}"):
            return None
        for role, folders in ((Role.PROCEDURE, (*own, *PROCEDURE_FOLDERS)), (Role.RULE_FILE, RULE_FOLDERS)):
            for known in folders:
                above, is_there, below = f"/{folder}".partition(f"/{known}")
                if is_there and not re.search(_NOT_OURS, f"{above}/"):
                    is_sample = role == Role.PROCEDURE and re.search(f"/(?:{SAMPLES}|assets)/", below)
                    return Role.MATERIAL if is_sample else role
        return None

    def _at_launch(self, folder: str, base: str, store: Store | None) -> set[str]:
        """Return the instructions that only a project's root has."""
        workspace = (folder + name for name in WORKSPACE_FILES) if folder in self.workspaces else ()
        named = () if store and store.root else (path for _, path in self.signs.instructions)
        return {*workspace, *named, *(base + path for path in LAUNCH_FILES)}
