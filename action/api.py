"""Calling a forge's REST API as GitHub's docs ask: by its links and redirects, and within its rate limits."""

from __future__ import annotations

import json
import re
import time
from collections.abc import Iterator
from email.message import Message
from http import HTTPStatus
from http.client import HTTPException
from typing import Any, NamedTuple
from urllib.error import HTTPError
from urllib.parse import urljoin, urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from memlint.errors import MemlintError

_TIMEOUT = 30
_ATTEMPTS = 4
_LONGEST_WAIT = 120
_SECONDARY_LIMIT_WAIT = 60


class ApiError(MemlintError):
    """The API refused, or could not be reached."""

    def __init__(self, reason: str, status: int = 0) -> None:
        super().__init__(reason)
        self.status = status


class _NoRedirects(HTTPRedirectHandler):
    """urllib would turn a POST into a GET, and take the token to any host."""

    def redirect_request(self, *args: Any) -> None:
        return None


class Api(NamedTuple):
    url: str
    token: str

    def ask(self, method: str, path: str, payload: object = None) -> Any:
        return self._send(method, f"{self.url}/{path}", payload)[0]

    def every(self, path: str) -> Iterator[Any]:
        """Yield the items of every page."""
        url: str | None = f"{self.url}/{path}"
        while url:
            items, headers = self._send("GET", url, None)
            yield from items
            following = re.search(r'<([^<>]+)>\s*;\s*rel="next"', headers.get("Link", ""))
            url = urljoin(url, following[1]) if following else None

    def _send(self, method: str, url: str, payload: object) -> tuple[Any, Message]:
        for attempt in range(_ATTEMPTS):
            try:
                with build_opener(_NoRedirects).open(self._request(method, url, payload), timeout=_TIMEOUT) as response:
                    return json.load(response), response.headers
            except HTTPError as error:
                with error:
                    said = error.read(500).decode(errors="replace")
                if HTTPStatus.MULTIPLE_CHOICES <= error.code < HTTPStatus.BAD_REQUEST:
                    url, wait, status = urljoin(url, error.headers.get("Location", "")), 0.0, error.code
                elif (limited := _rate_limit_wait(error, said)) is not None:
                    wait, status = limited, HTTPStatus.TOO_MANY_REQUESTS
                else:
                    wait, status = 2**attempt, error.code
                failure = ApiError(f"{method} {urlsplit(url).path} got {error.code} {error.reason}: {said}", status)
            except (OSError, HTTPException, ValueError) as error:
                wait, failure = 2**attempt, ApiError(f"{method} {urlsplit(url).path} failed: {error}")
            if wait > _LONGEST_WAIT or attempt + 1 == _ATTEMPTS or not _may_repeat(method, failure.status):
                break
            time.sleep(wait)
        raise failure

    def _request(self, method: str, url: str, payload: object) -> Request:
        if urlsplit(url)[:2] != urlsplit(self.url)[:2]:
            raise ApiError(f"the API pointed to another host, {urlsplit(url).netloc}, which must not get the token.")
        headers = {"Accept": "application/vnd.github+json", "Content-Type": "application/json"}
        data = None if payload is None else json.dumps(payload).encode()
        return Request(url, data, headers | {"Authorization": f"Bearer {self.token}"}, method=method)


def _rate_limit_wait(error: HTTPError, said: str) -> float | None:
    """Return the seconds to wait, or None if an error is not about a rate limit."""
    if error.code not in (HTTPStatus.FORBIDDEN, HTTPStatus.TOO_MANY_REQUESTS):
        return None
    if (after := error.headers.get("Retry-After", "")).isdigit():
        return int(after)
    if (
        error.headers.get("X-RateLimit-Remaining") == "0"
        and (reset := error.headers.get("X-RateLimit-Reset", "")).isdigit()
    ):
        return max(0, int(reset) - time.time()) + 1
    is_limited = error.code == HTTPStatus.TOO_MANY_REQUESTS or "rate limit" in said.lower()
    return _SECONDARY_LIMIT_WAIT if is_limited else None


def _may_repeat(method: str, status: int) -> bool:
    """Return whether to try again. A POST that got no clear answer may have been carried out."""
    is_unclear = not status or status >= HTTPStatus.INTERNAL_SERVER_ERROR
    return method != "POST" if is_unclear else status < HTTPStatus.BAD_REQUEST or status == HTTPStatus.TOO_MANY_REQUESTS
