"""The template's GitHub workflows, and the address from which they install memlint."""

import json
import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from memlint.errors import MemlintError
from memlint.git.repository import discover
from memlint.git.urls import parse_url
from memlint.memory.draft import Draft
from memlint.resources import TEMPLATE

FOLDER = ".github/workflows"
_ALSO_HTTPS = ("github.com", "gitlab.com")  # a runner has no SSH key
# Nothing that YAML, a shell or a workflow expression would act on.
_PATH_AND_REF = r"(?a)([\w./~%+-]+)(?:@(\w[\w./+-]*))?(?:[?#].*)?"


class Origin(NamedTuple):
    url: str
    ref: str


def parse_origin(written: str) -> Origin:
    """Read a git URL, with an optional `@REF` as pip takes it. Credentials and a query are dropped."""
    scheme, login, host, port, rest = parse_url(written.strip().removeprefix("git+"))
    user = login.partition(":")[0] if re.fullmatch(r"(?a)\w[\w.-]*(?::.*)?", login) else ""
    is_known = scheme in ("http", "https", "ssh", "git", "file") or (user and host and not scheme)
    if not (is_known and re.fullmatch(r"(?a)[\w.-]*", host) and (found := re.fullmatch(_PATH_AND_REF, rest))):
        raise MemlintError(
            "--from needs memlint's git URL, as https://HOST/PATH or git@HOST:PATH, with an optional @REF."
        )
    path, ref = found[1], found[2] or "HEAD"
    if re.fullmatch(r"(?=.*[a-f])[0-9a-f]{7,39}", ref):
        raise MemlintError(f"a runner can't fetch {ref}. Give --from the commit's whole hash, or a tag.")
    if host in _ALSO_HTTPS and not port:
        return Origin(f"https://{host}/{path}", ref)
    if not scheme:
        return Origin(f"{user}@{host}:{path}", ref)
    return Origin(
        f"{scheme}://{f'{user}@' * (scheme == 'ssh' and bool(user))}{host}{f':{port}' * bool(port)}/{path}", ref
    )


def recorded_origin() -> Origin | None:
    """Return the remote that this install came from, directly or through a clone. None if it has none."""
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
    """Write the workflows, and return those that were there already and are left as they are."""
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
