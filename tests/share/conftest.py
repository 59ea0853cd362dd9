import pytest

from support import INDEX, Repo, note


@pytest.fixture
def remote(tmp_path):
    """A bare repository with a team's memory of two notes."""
    bare = Repo.create(tmp_path / "remote.git", "--bare")
    seed = Repo.create(tmp_path / "seed").write({"memlint.toml": 'audience = "team"\n', INDEX: ""})
    seed.store(ports=note("ports", "Staging listens on 8080."), queue=note("queue", "Jobs wait in Redis."))
    seed.git("push", "-q", bare.root, "main")
    return bare


@pytest.fixture
def here(remote, tmp_path):
    return remote.clone(tmp_path / "here")


@pytest.fixture
def there(remote, tmp_path):
    return remote.clone(tmp_path / "there")
