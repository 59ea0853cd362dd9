"""The agents that memlint serves. All that is particular to one is in its own folder, behind `base.Host`."""

from memlint.hosts.base import Host
from memlint.hosts.claude import ClaudeCode

HOST: Host = ClaudeCode()
