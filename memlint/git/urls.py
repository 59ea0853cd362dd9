"""Remote URLs, in all the forms that git takes."""

import re
from typing import NamedTuple

_URL = (
    r"(?s)(?:(?P<scheme>[\w+]+)://)?(?:(?P<login>(?(scheme)[^/]*|[^/:]*))@)?"
    r"(?P<host>[^/:]*)(?::(?P<port>\d+)(?=/))?[:/]?(?P<path>.*)"
)


class Url(NamedTuple):
    scheme: str  # empty in `git@host:path`, and in a local path
    login: str
    host: str
    port: str
    path: str

    @property
    def repository(self) -> str:
        """The path without its `.git`, which is the same over SSH and HTTPS."""
        return self.path.rstrip("/").removesuffix(".git")

    @property
    def name(self) -> str:
        """The last two parts of the path on a host, or the last of a local one."""
        parts = self.repository.split("/")
        return "/".join(parts[-2:]) if self.login or (self.scheme and self.host) else parts[-1]


def parse_url(url: str) -> Url:
    parts = re.fullmatch(_URL, url)
    assert parts is not None  # each of them is optional
    return Url(**parts.groupdict(""))


def request_url(remote_url: str, base: str, branch: str) -> str | None:
    """Return the page that opens a pull request, on a host that memlint knows."""
    from urllib.parse import quote  # hooks need only the rest of this module

    url = parse_url(remote_url)
    if any(forge in url.host for forge in ("github", "gitea", "forgejo", "codeberg")):
        return f"https://{url.host}/{url.repository}/compare/{quote(base)}...{quote(branch)}?expand=1"
    query = f"merge_request%5Bsource_branch%5D={quote(branch)}&merge_request%5Btarget_branch%5D={quote(base)}"
    return f"https://{url.host}/{url.repository}/-/merge_requests/new?{query}" if "gitlab" in url.host else None
