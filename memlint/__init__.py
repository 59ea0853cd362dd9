"""memlint keeps an AI agent's long-term memory true. docs/api.md describes these functions."""

from importlib import import_module

from memlint.version import __version__ as __version__

TYPE_CHECKING = False  # not `typing`'s: under `python -m`, the checked repository is still on the import path

# Each name is imported on first use, since a hook can afford only its own module.
_HOMES = {
    "errors": "MemlintError NotFound Refused",
    "storage.layer": "ProjectOptions",
    "api.checking": "check fix",
    "api.claiming": "claims",
    "api.writing": "add update verify move merge archive restore ingest undo",
    "api.curating": "status curate tidy snooze",
    "api.reporting": "report",
    "api.routing": "route",
    "api.searching": "search",
    "api.reading": "read",
    "api.querying": "sql",
    "api.sessions": "index transcript forget",
    "api.auditing": "log blame show review",
    "api.syncing": "sync",
    "api.installing": "set_up init link doctor uninstall",
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names.split()}

if TYPE_CHECKING:
    from memlint.api.auditing import blame, log, review, show
    from memlint.api.checking import check, fix
    from memlint.api.claiming import claims
    from memlint.api.curating import curate, snooze, status, tidy
    from memlint.api.installing import doctor, init, link, set_up, uninstall
    from memlint.api.querying import sql
    from memlint.api.reading import read
    from memlint.api.reporting import report
    from memlint.api.routing import route
    from memlint.api.searching import search
    from memlint.api.sessions import forget, index, transcript
    from memlint.api.syncing import sync
    from memlint.api.writing import add, archive, ingest, merge, move, restore, undo, update, verify
    from memlint.errors import MemlintError, NotFound, Refused
    from memlint.storage.layer import ProjectOptions
else:

    def __getattr__(name):
        if name not in _HOME_OF:
            raise AttributeError(f"module 'memlint' has no attribute {name!r}")
        return getattr(import_module(f"memlint.{_HOME_OF[name]}"), name)

    def __dir__():
        return [*__all__, "__version__"]


__all__ = [
    "MemlintError", "NotFound", "ProjectOptions", "Refused", "add", "archive", "blame", "check", "claims", "curate",
    "doctor", "fix", "forget", "index", "ingest", "init", "link", "log", "merge", "move", "read", "report",
    "restore", "review", "route", "search", "set_up", "show", "snooze", "sql", "status", "sync", "tidy",
    "transcript", "undo", "uninstall", "update", "verify",
]  # fmt: skip
