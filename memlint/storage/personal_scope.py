"""The name under which a project's notes are kept in the personal store."""

import re
from itertools import count
from pathlib import Path
from zlib import crc32

from memlint.files import read_file, replace_file
from memlint.git.repository import Repository, create
from memlint.git.urls import parse_url
from memlint.notes.words import slugify
from memlint.storage.config_file import CONFIG_FILE
from memlint.storage.layer import Layer
from memlint.storage.layout import SCOPE_NAME, SCOPES
from memlint.storage.settings import folder_key
from memlint.storage.stand_in import is_writable

PERSONAL_CONFIG = b'audience = "personal"\n'
REMOTES = "remotes"  # a folder in each scope
_SETTING = "memlint.personalScope"


def personal_scope(repository: Repository | None, main_checkout: Path, linked_scope: str | None, store: Path) -> str:
    """Return the pinned name, or else one that follows from the remote, and so is the same on every machine."""
    if repository and (chosen := repository.config(_SETTING, "--local")) and slugify(chosen):
        return (
            chosen if re.fullmatch(SCOPE_NAME, chosen) and (store / SCOPES / chosen).is_dir() else slugify(chosen, 100)
        )
    if not (repository and (remote := repository.main_remote())):
        return slugify(folder_key(main_checkout))
    noted = [] if linked_scope else sorted(store.glob(f"{SCOPES}/*/{remote_file(remote)[0]}"))
    if noted:
        return noted[0].parent.parent.name
    # The scope of that name may be for a project that began from this remote, and has gone its own way.
    names = (_name(remote, linked_scope) + f"-{number}" * (number > 1) for number in count(1))
    return next(name for name in names if not (store / SCOPES / name / REMOTES).is_dir() or linked_scope)


def remote_file(remote: str) -> tuple[str, str]:
    """Return the path, within a scope, and the text of the file which says that the scope is for a remote."""
    return f"{REMOTES}/{_name(remote, None)}.txt", "/".join(address_of(remote)) + "\n"


def noted_remote_file(checkout: Layer) -> Path:
    """Return the file that says which `remote_file` this clone last put in its scope."""
    return checkout.state_folder / "remote"


def address_of(remote: str) -> list[str]:
    """Return the parts of a URL that are the same over SSH and HTTPS."""
    url = parse_url(remote.lower())
    return re.findall(r"[^/:\\]+", f"{url.host}/{url.repository}")


def create_personal_store(root: Path) -> None:
    if not (root / ".git").exists():
        create(root)
        root.chmod(0o700)
        replace_file(root / CONFIG_FILE, read_file(root / CONFIG_FILE) or PERSONAL_CONFIG)


def _name(remote: str, linked_scope: str | None) -> str:
    address = address_of(remote)
    # Two clients may each have a `platform/backend`, or have started from one template.
    return f"{slugify(' '.join(address[-2:]))}-{crc32(ascii([address, linked_scope]).encode()):08x}"


def settle_personal_store(personal: Layer) -> None:
    """Make the store a repository, and pin the project's scope so that a new remote or folder name keeps it."""
    create_personal_store(personal.root)
    pin_scope(personal.checkout, personal.scope)


def pin_scope(checkout: Layer, scope: str | None) -> None:
    if checkout.repository and is_writable(checkout.repository.common_dir):
        checkout.repository.set_config(_SETTING, scope)
