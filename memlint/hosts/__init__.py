"""The agents that memlint serves. Each wired one has a folder, behind `base.Host`. `agents.py` says what all load."""

import os

from memlint.hosts.base import Host
from memlint.hosts.claude import ClaudeCode
from memlint.hosts.codex import Codex
from memlint.hosts.copilot import Copilot
from memlint.hosts.cursor import Cursor
from memlint.hosts.gemini import Gemini
from memlint.hosts.opencode import Opencode

HOST = ClaudeCode()  # the default one, whose layout of instructions and notes is also memlint's
HOSTS: dict[str, Host] = {host.key: host for host in (HOST, Codex(), Gemini(), Opencode(), Copilot(), Cursor())}


def running_session() -> tuple[str, str]:
    """Return the name and the session of the agent whose command this is. Both are empty for a person's."""
    sessions = ((host.name, os.environ.get(host.session_variable, "")) for host in HOSTS.values())
    return next(((name, session) for name, session in sessions if session), ("", ""))


def caller_of(payload: dict[str, object]) -> Host:
    """Return who has called a hook that was set up for the default host. Others may run those too."""
    return next((host for host in HOSTS.values() if host.uses_default_hooks(payload)), HOST)
