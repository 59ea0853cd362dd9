"""The one comment that memlint keeps on a pull request."""

from __future__ import annotations

from http import HTTPStatus
from typing import Any, NamedTuple

from api import Api, ApiError

_MARKER = "<!-- memlint review -->"


class PullRequest(NamedTuple):
    api: Api
    repository: str  # owner/name
    number: int

    def comment(self, markdown: str, only_update: bool) -> None:
        """Write the comment, or update it. Raises ApiError."""
        body, issues = f"{_MARKER}\n{markdown}", f"repos/{self.repository}/issues"
        if earlier := self._own_comment():
            try:
                if earlier["body"] != body:
                    self.api.ask("PATCH", f"{issues}/comments/{earlier['id']}", {"body": body})
                return
            except ApiError as error:
                if error.status != HTTPStatus.NOT_FOUND:  # or someone deleted it just now
                    raise
        if not only_update:
            self.api.ask("POST", f"{issues}/{self.number}/comments", {"body": body})

    def _own_comment(self) -> dict[str, Any] | None:
        """Return our earlier comment. Anyone can write the marker, so the author must be ours too."""
        login = self._login()
        for comment in self.api.every(f"repos/{self.repository}/issues/{self.number}/comments?per_page=100&page=1"):
            author = comment["user"] or {}
            is_ours = author.get("login") == login if login else author.get("type") == "Bot"
            if is_ours and (comment.get("body") or "").startswith(_MARKER):
                return dict(comment)
        return None

    def _login(self) -> str | None:
        """Return the token's user, or None for a workflow's or an app's, which may not ask."""
        try:
            return str(self.api.ask("GET", "user")["login"])
        except ApiError as error:
            if error.status not in (HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND):
                raise
            return None
