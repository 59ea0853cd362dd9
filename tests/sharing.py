"""What the tests of `sync` share."""

import memlint
from support import INDEX, note

SECRET = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"


def synced(repo, **options):
    return memlint.sync(**options, project=repo.root)


def add(repo, name, body=None, **fields):
    line = f"- [{name}]({name}.md)\n"
    return repo.write({f"memory/{name}.md": note(name, body, **fields), INDEX: repo.read(INDEX) + line})


def edit(repo, path, old, new):
    assert old in repo.read(path)
    return repo.write({path: repo.read(path).replace(old, new)})


def hook(repo, name, script):
    path = f".git/hooks/{name}" if (repo.root / ".git").exists() else f"hooks/{name}"
    repo.write({path: f"#!/bin/sh\n{script}\n"})
    (repo.root / path).chmod(0o755)


def tip(repo, revision="main"):
    return repo.git("rev-parse", revision).stdout.strip()


def shown(repo, path, revision="main"):
    return repo.git("show", f"{revision}:{path}", ok=None).stdout


def status(repo):
    return repo.git("status", "--short", "--untracked-files").stdout.splitlines()


def everything(repo):
    """All that a repository's history holds."""
    return repo.git("log", "--all", "--patch", "-m").stdout
