import os
import shutil
import time

import pytest
from hypothesis import HealthCheck, settings

from support import BIN, INDEX, Repo

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=150, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# What pip needs to reach a package index, for the few tests that install.
_INSTALLING = {
    name: value for name, value in os.environ.items() if name.startswith(("PIP_", "SSL_")) or "proxy" in name.lower()
}
_GIT = os.path.dirname(shutil.which("git"))


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """A throwaway home and a clean environment, for this process and all that it starts."""
    folder = tmp_path / "home"
    folder.mkdir()
    (folder / ".gitconfig").write_text(
        "[user]\nname = Tester\nemail = tester@example.invalid\n[init]\ndefaultBranch = main\n"
    )
    for name in list(os.environ):
        if not name.startswith(("PYTEST_", "PYTHONPYCACHE")):
            monkeypatch.delenv(name)
    clean = {
        "HOME": str(folder),
        "PATH": os.pathsep.join([str(BIN), _GIT, os.defpath]),
        "LANG": "C.UTF-8",
        "TZ": "UTC",
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_CEILING_DIRECTORIES": str(tmp_path),
    }
    for name, value in clean.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(tmp_path)
    time.tzset()
    return folder


@pytest.fixture
def package_index(monkeypatch):
    for name, value in _INSTALLING.items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def repo(tmp_path):
    """A repository with an empty store, not yet committed."""
    return Repo.create(tmp_path / "repo").write({INDEX: "# Memory\n"})
