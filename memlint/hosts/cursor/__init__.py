"""Cursor. What it is given follows its documentation, and has not been tried."""

from memlint.hosts.base import Host


class Cursor(Host):
    key, name = "cursor", "Cursor"
    folder = ".cursor"
    has_hooks = False
