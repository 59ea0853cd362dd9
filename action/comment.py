"""The one comment that memlint keeps on a pull request."""

from __future__ import annotations

import json
from itertools import count
from typing import Any, NamedTuple
from urllib.error import HTTPError
from urllib.request import Request, urlopen

_MARKER = "<!-- memlint review -->"
_PAGE = 100
_TIMEOUT = 30


class PullRequest(NamedTuple):
    api: str
    repository: str  # owner/name
    number: int
    token: str

    def comment(self, markdown: str, only_update: bool) -> None:
        """Write the comment, or update it. Raises OSError if the API refuses or can't be reached."""
        body, issues = f"{_MARKER}\n{markdown}", f"repos/{self.repository}/issues"
        earlier = self._own_comment()
        if earlier and earlier["body"] != body:
            self._call("PATCH", f"{issues}/comments/{earlier['id']}", {"body": body})
        elif not earlier and not only_update:
            self._call("POST", f"{issues}/{self.number}/comments", {"body": body})

    def _own_comment(self) -> dict[str, Any] | None:
        """Return our earlier comment. Anyone can write the marker, so the author must be ours too."""
        login = self._login()
        pages = f"repos/{self.repository}/issues/{self.number}/comments?per_page={_PAGE}&page="
        for page in count(1):
            comments: list[dict[str, Any]] = self._call("GET", f"{pages}{page}")
            for comment in comments:
                author = comment["user"] or {}
                is_ours = author.get("login") == login if login else author.get("type") == "Bot"
                if is_ours and comment["body"].startswith(_MARKER):
                    return comment
            if len(comments) < _PAGE:
                break
        return None

    def _login(self) -> str | None:
        """Return the token's user, or None for a workflow's or an app's."""
        try:
            return str(self._call("GET", "user")["login"])
        except HTTPError as error:
            error.close()
            return None

    def _call(self, method: str, path: str, payload: object = None) -> Any:
        data = None if payload is None else json.dumps(payload).encode()
        headers = {"Accept": "application/vnd.github+json", "Content-Type": "application/json"}
        request = Request(f"{self.api}/{path}", data, headers, method=method)
        request.add_unredirected_header("Authorization", f"Bearer {self.token}")
        with urlopen(request, timeout=_TIMEOUT) as response:
            return json.load(response)
