"""The name under which a project's notes are kept in the personal store."""

import re
from pathlib import Path
from zlib import crc32

from memlint.git.repository import Repository, create
from memlint.git.urls import parse_url
from memlint.notes.words import slugify
from memlint.storage.layer import Layer
from memlint.storage.settings import folder_key

_SETTING = "memlint.personalScope"


def personal_scope(repository: Repository | None, main_checkout: Path, linked_scope: str | None) -> str:
    """Return the pinned name, or else one made from the remote, which is the same on every machine."""
    if repository and (chosen := slugify(repository.config(_SETTING, "--local") or "", 100)):
        return chosen
    if repository and (remote := repository.config("remote.origin.url")):
        url = parse_url(remote.lower())
        address = re.findall(r"[^/:\\]+", f"{url.host}/{url.repository}")
        # Two clients may each have a `platform/backend`, or have started from one template.
        return f"{slugify(' '.join(address[-2:]))}-{crc32(ascii([address, linked_scope]).encode()):08x}"
    return slugify(folder_key(main_checkout))


def settle_personal_store(personal: Layer) -> None:
    """Make the store a repository, and pin the project's scope so that a new remote or folder name keeps it."""
    if not (personal.root / ".git").exists():
        create(personal.root)
        personal.root.chmod(0o700)
    if personal.checkout.repository:
        personal.checkout.repository.set_config(_SETTING, personal.scope)
