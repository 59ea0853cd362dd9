"""The template's GitHub workflows, and the address from which they install memlint."""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from memlint.errors import MemlintError
from memlint.git.repository import discover
from memlint.memory.draft import Draft
from memlint.resources import TEMPLATE

FOLDER = ".github/workflows"
# Nothing that YAML, a shell or a workflow expression would act on. Credentials and a query are matched, and dropped.
_ADDRESS = re.compile(
    r"(?:git\+)?(?:(?P<scheme>https?|ssh|git|file)://(?:(?P<user>[^/:]*)(?::[^/]*)?@)?(?P<host>[\w.:-]*)/"
    r"|(?P<scp_user>\w[\w.-]*)@(?P<scp_host>[\w.-]+):)"
    r"(?P<path>[\w./~%+-]+)(?:@(?P<ref>\w[\w./+-]*))?(?:[?#].*)?",
    re.ASCII,
)
_ALSO_HTTPS = ("github.com", "gitlab.com")  # a runner has no SSH key


class Origin(NamedTuple):
    url: str
    ref: str


def parse_origin(written: str) -> Origin:
    """A git URL, with an optional `@REF` as pip takes it."""
    if not (address := _ADDRESS.fullmatch(written.strip())):
        raise MemlintError(
            "--from needs memlint's git URL, as https://HOST/PATH or git@HOST:PATH, with an optional @REF."
        )
    scheme, host, path = address["scheme"], address["host"] or address["scp_host"] or "", address["path"]
    if host in _ALSO_HTTPS:
        url = f"https://{host}/{path}"
    elif scheme is None:
        url = f"{address['scp_user']}@{host}:{path}"
    else:
        login = f"{address['user']}@" if scheme == "ssh" and re.fullmatch(r"[\w.-]+", address["user"] or "") else ""
        url = f"{scheme}://{login}{host}/{path}"
    return Origin(url, address["ref"] or "HEAD")


def recorded_origin() -> Origin | None:
    """The remote that this install came from, directly or through a clone. None if it has none."""
    from importlib.metadata import PackageNotFoundError, distribution

    try:
        record = json.loads(distribution("git-memlint").read_text("direct_url.json") or "{}")
        if "vcs_info" in record:
            origin = parse_origin(f"{record['url']}@{record['vcs_info']['commit_id']}")
        else:
            origin = parse_origin(_remote_of(record["url"]) if "dir_info" in record else "")
    except (PackageNotFoundError, MemlintError):
        return None
    return None if origin.url.startswith("file:") else origin


def add(draft: Draft, origin: Origin) -> list[str]:
    """Returns the workflows that were there already, and are left as they are."""
    kept = []
    for file in sorted((TEMPLATE / FOLDER).iterdir()):
        path = f"{FOLDER}/{file.name}"
        if draft.read(path) is None:
            text = file.read_text("utf-8").replace("${{ vars.MEMLINT_URL }}", json.dumps(origin.url))
            draft.write(path, text.replace("MEMLINT_REF: HEAD", f"MEMLINT_REF: {json.dumps(origin.ref)}").encode())
        else:
            kept.append(path)
    return kept


def _remote_of(folder_url: str) -> str:
    from urllib.request import url2pathname

    folder = Path(url2pathname(urlsplit(folder_url).path)).resolve()
    repository = discover(folder) if folder.is_dir() else None
    # A copy that lies inside some other repository didn't come from that one's remote.
    return (repository.config("remote.origin.url") or "") if repository and repository.root == folder else ""
