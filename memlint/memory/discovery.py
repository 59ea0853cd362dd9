"""What the contents of a few files tell of where memory is: vaults, folders that instructions name, vendored skills."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator

from memlint.git.snapshot import Snapshot
from memlint.hosts.agents import AGENTS, LAUNCH_FILES, SOUL_MD
from memlint.memory.discovery_probes import (
    Readings,
    blanks_to_fill,
    folders_named,
    kinds_of_link,
    marks_of_publishing,
    subject_of_an_inbox,
)
from memlint.storage.cache import Cache
from memlint.storage.config import Config
from memlint.storage.layout import HOST_INDEX, Layout, folders_above, is_markdown, stem_of
from memlint.storage.matching import matching
from memlint.storage.roles import INBOXES, SPARE_INBOX, LayoutSigns, markdown_folders
from memlint.storage.stores import FRONT_PAGES, KNOWN_STORES, NO_STORES, OBSIDIAN, SIDEBARS, count_pages, outermost

_TEMPLATE_SETTINGS = {"templates.json": "folder", "plugins/templater-obsidian/data.json": "templates_folder"}
_SKILL_LOCKS = ("skills-lock.json", ".agents/.skill-lock.json", ".clawhub/lock.json", ".clawdhub/lock.json")
_SHIPPED_WITH_A_SKILL = ("LICENSE", "LICENSE.txt", "LICENSE.md", "_meta.json", ".clawhub/origin.json")
_TELLING = ("/SKILL.md", *INBOXES, *SIDEBARS, ".json")
_NAMED_MEMORY = r"(?i)(?<![a-z])(?:memor(?:y|ies)|knowledge(?:base)?|kb|brain|wiki)(?![a-z])[^/]*$"
_NAMED_NOTES = r"(?i)(?<![a-z])(?:(?<!release.)notes|learnings|lessons(?:.learned)?|context|handbook|vault)$"
_MANUALS = r"(?i)(?:^|/)(?:(?:\w+_)?docs?|documentation|site|website|content|blog|\.\w+)(?:/|$)"
_OF_A_PROGRAM = r"(?:^|/)(?:src|lib|plugins|config|resources|assets|data|[._]?raw)(?:/|$)"
_FEWEST_PAGES = 3
_PAGES_PER_SCRIPT = 10


class Discovery:
    def __init__(self, snapshot: Snapshot, config: Config, cache: Cache) -> None:
        self._snapshot = snapshot
        self._config = config
        self._cache = cache
        self._readings = Readings(snapshot, cache)
        self.files_read = self._readings.files

    def signs(self) -> LayoutSigns:
        telling = [path for path in self._snapshot.files if path.endswith(_TELLING)]
        vaults = sorted({path.partition(OBSIDIAN)[0] for path in telling if f"/{OBSIDIAN}" in f"/{path}"})
        forge_wikis = [path[: path.rfind("/") + 1] for path in telling if self._is_forge_sidebar(path)]
        roots = {
            *(prefix[:-1] for prefix in (*vaults, *forge_wikis)),
            *filter(self._is_surely_a_store, self._pointed_to()),
        }
        inboxes = (path for path in telling if posixpath.basename(path) in INBOXES and not path.endswith(SPARE_INBOX))
        named_so = (path for path in self._snapshot.files if "emplate" in path and is_markdown(path))
        templates = (
            path for path in named_so if "emplate" in stem_of(path) and self._readings.of(path, blanks_to_fill)
        )
        signs = LayoutSigns(
            stores=tuple(outermost(filter(self._can_be_adopted, roots))),
            vaults=tuple(vaults),
            forge_wikis=tuple(forge_wikis),
            material=(*self._template_folders(vaults), *self._vendored_skills(telling), *templates),
            pages=tuple(path for path in inboxes if self._readings.of(path, subject_of_an_inbox)),
            instructions=tuple(self._configured_instructions()),
        )
        self._readings.save()
        return signs

    def likely_stores(self, layout: Layout) -> dict[str, int]:
        """Return the folders that look like memory and are in no store, with their numbers of pages."""
        folders = markdown_folders(self._snapshot, self._config)
        pages = Counter[str]()
        for folder, paths in folders.items():
            if not folder.startswith(layout.folders):
                pages.update(
                    dict.fromkeys(("", *folders_above(folder)), sum(path not in layout.places for path in paths))
                )
        pointed = set(self._pointed_to())
        large = [root for root, count in pages.items() if count >= _FEWEST_PAGES]
        found = {root: pages[root] for root in outermost(root for root in large if self._is_likely(root, pointed))}
        self._readings.save()
        return found

    def _is_likely(self, root: str, pointed: set[str]) -> bool:
        if re.search(NO_STORES, f"{root}/") or re.search(_OF_A_PROGRAM, root):
            return False
        is_vault = (self._snapshot.root / root / OBSIDIAN).is_dir()  # git often ignores that folder
        links = self._links_of_front_page(root)
        is_read = root in pointed and (re.search(_NAMED_NOTES, root) or (links and not re.search(_MANUALS, root)))
        has_a_sign = is_vault or is_read or re.search(_NAMED_MEMORY, root) or "wikilinks" in links
        return bool(has_a_sign and count_pages(self._snapshot, root))

    def _is_surely_a_store(self, root: str) -> bool:
        """Return whether a folder that instructions point to is memory, and not a manual."""
        if (
            any(f"/{root}".endswith(f"/{name}") for name in KNOWN_STORES)
            or f"{root}/{HOST_INDEX}" in self._snapshot.files
        ):
            return False  # its path says so already
        links = self._links_of_front_page(root)
        has_a_log = f"{root}/log.md" in self._snapshot.files and not re.search(_MANUALS, root)
        is_kept_by_an_agent = has_a_log or re.search(_NAMED_NOTES, root)
        is_named_so = re.search(_NAMED_MEMORY, root) and count_pages(self._snapshot, root, per_script=_PAGES_PER_SCRIPT)
        return bool(is_named_so or "wikilinks" in links or (links and is_kept_by_an_agent))

    def _can_be_adopted(self, root: str) -> bool:
        """Return whether a folder holds pages. A repository that has a store of its own is not one as a whole."""
        if re.search(NO_STORES, f"{root}/") or self._config.excludes(f"{root}/"):
            return False
        inner = (SOUL_MD, *(f"wiki/{name}" for name in FRONT_PAGES), *([f"/{HOST_INDEX}"] if self._config.id else []))
        if not root and (self._config.stores or any(path.endswith(inner) for path in self._snapshot.files)):
            return False
        return count_pages(self._snapshot, root) > 0

    def _pointed_to(self) -> Iterator[str]:
        for path in filter(None, map(self._snapshot.follow, LAUNCH_FILES.intersection(self._snapshot.files))):
            yield from self._readings.of(path, folders_named)

    def _links_of_front_page(self, root: str) -> list[str]:
        pages = (posixpath.join(root, name) for name in (*FRONT_PAGES, "README.md"))
        return next((self._readings.of(page, kinds_of_link) for page in pages if page in self._snapshot.files), [])

    def _is_forge_sidebar(self, path: str) -> bool:
        folder, name = posixpath.split(path)
        homes = (posixpath.join(folder, home) for home in ("Home.md", "home.md"))
        return name in SIDEBARS and any(home in self._snapshot.files for home in homes)

    def _template_folders(self, vaults: list[str]) -> Iterator[str]:
        for vault in vaults:
            for file, key in _TEMPLATE_SETTINGS.items():
                named = (folder.strip("/") for folder in self._readings.setting(vault + OBSIDIAN + file, key))
                yield from (f"{vault}{folder}/" for folder in named if folder)

    def _vendored_skills(self, telling: list[str]) -> Iterator[str]:
        skills = [path for path in telling if re.search(r"(?:^|/)skills?/.+/SKILL\.md$", path)]
        locked = {name for lock in _SKILL_LOCKS if skills for name in self._readings.setting(lock, "skills")}
        for path in skills:
            above = f"/{path}".rpartition("/skills/")[0]
            if "/." not in f"/{path}" and f"{above}/{SOUL_MD}"[1:] not in self._snapshot.files:
                continue  # no agent looks here, so the skill is this project's product
            folder = posixpath.dirname(path)
            is_shipped = any(f"{folder}/{name}" in self._snapshot.files for name in _SHIPPED_WITH_A_SKILL)
            if is_shipped or posixpath.basename(folder) in locked or self._readings.of(path, marks_of_publishing):
                yield f"{folder}/"

    def _configured_instructions(self) -> Iterator[tuple[str, str]]:
        for agent in AGENTS:
            if agent.config and (globs := self._readings.setting(*agent.config)):
                pages = (path for path in self._snapshot.files if is_markdown(path))
                from_the_root = [f"./{glob.removeprefix('./')}" for glob in globs]
                yield from ((agent.name, path) for path in matching(self._cache, from_the_root, pages))
