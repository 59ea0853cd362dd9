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
