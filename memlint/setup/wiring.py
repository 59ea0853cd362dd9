"""Wiring the host to a project's memory, through settings and skills that git doesn't see."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from memlint.errors import MemlintError
from memlint.files import put_block, replace_file, write_json
from memlint.hosts import HOST
from memlint.hosts.settings import Wiring
from memlint.memory.audience import is_for_a_team
from memlint.memory.view import View
from memlint.setup import skills
from memlint.setup.host_folders import load_wiring, notes_folder, wiring_file
from memlint.storage.layout import SCOPES
from memlint.storage.project import Project

_SETTINGS = HOST.files.local_settings


class Wired(NamedTuple):
    settings: Path
    skills: list[str]
    kept_skills: list[str]  # the user's own, of the same names


def require_wirable(project: Project) -> None:
    file, repository = project.main_checkout / _SETTINGS, project.checkout.repository
    if file.resolve() != file:
        raise MemlintError(f"{file} is behind a symlink, so other projects may share it. Make it a plain file.")
    if repository and repository.is_tracked(_SETTINGS):
        raise MemlintError(
            f"{_SETTINGS} is tracked, and would carry this machine's paths to others. "
            f"Run `git rm --cached {_SETTINGS}`, and link again."
        )
    HOST.settings.our_hooks(project.main_checkout)


def wire(view: View) -> Wired:
    project = view.project
    root, before = project.main_checkout, load_wiring(project)
    program = [Path(sys.executable).as_posix(), "-P", "-m", "memlint"]
    folders = list(map(str, _outside_folders(view)))
    wanted = Wiring(HOST.settings.without_memlint(root, before), program, str(notes_folder(view)), folders, {})
    wiring, settings = HOST.settings.install(wanted)
    skills.remove(root, before.skills if before else {})
    wiring.skills.update(skills.install(root))
    _exclude(project, [_SETTINGS, *wiring.skills])
    write_json(wiring_file(project), wiring._asdict())
    replace_file(root / _SETTINGS, settings.encode())
    names = {path: Path(path).parent.name for path in skills.shipped()}
    kept = [name for path, name in names.items() if path not in wiring.skills]
    return Wired(root / _SETTINGS, [names[path] for path in wiring.skills], kept)


def unwire(project: Project) -> list[Path]:
    """Undo `wire`, and return the files and folders that were restored or removed."""
    if (wiring := load_wiring(project)) is None:
        return []
    root = project.main_checkout
    original = HOST.settings.without_memlint(root, wiring)
    replace_file(root / _SETTINGS, None if original is None else original.encode())
    removed = skills.remove(root, wiring.skills)
    with suppress(OSError):  # it holds more
        (root / _SETTINGS).parent.rmdir()
    # Settings that the host wrote in the meantime are no more fit for git than ours were.
    _exclude(project, [_SETTINGS] if original and wiring.original is None else [])
    wiring_file(project).unlink()
    return [root / _SETTINGS, *removed]


def _outside_folders(view: View) -> list[Path]:
    """Return where the notes are that hooks will point to: never a folder that holds another scope."""
    layer, personal, folders = view.layer, view.project.personal, []
    if layer.is_elsewhere:
        common = [store.root for store in view.main.stores if not store.scope and store.root not in ("", SCOPES)]
        folders += [layer.root / folder for folder in ([layer.base, *common] if layer.scope else [""])]
    if is_for_a_team(view.main) or (personal.root / personal.base).is_dir():
        folders.append(personal.root / personal.base)
    return folders


def _exclude(project: Project, paths: list[str]) -> None:
    if repository := project.checkout.repository:
        put_block(repository.exclude_file, "".join(f"/{path}\n" for path in paths))
