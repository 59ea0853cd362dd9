"""Sessions of the real agents, on a machine whose home the test shares."""

import os
import shutil
import sys
from pathlib import Path

import pytest
import real_client
from clients import CLIENTS, COPILOT

from memlint.setup.hook_log import log_file

needs_clients = pytest.mark.skipif(
    sys.platform != "linux" or not all((real_client.PROGRAMS / name).exists() for name in CLIENTS),
    reason="the clients are not installed",
)
_NODE = os.path.dirname(shutil.which("node") or "")


def session(client, folder, *turns, resume=False, **options):
    """Run a session that must end well, and in which no hook may fail."""
    env = {name: os.environ[name] for name in ("TZ", "GIT_CONFIG_NOSYSTEM", "GIT_CEILING_DIRECTORIES")}
    env["PATH"] = os.pathsep.join([os.environ["PATH"], _NODE])
    if resume:
        options |= {"args": client.resume, "trust": client is not COPILOT}  # it won't take both
    result = real_client.run(client, Path.home(), folder, turns, env=env, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    assert not log_file().exists(), log_file().read_text()
    return result
