"""memlint as users get it: installed from a git URL, outside the checkout. These need a package index."""

import shutil
import sys

import pytest

from support import CHECKOUT, Repo, note, run

pytestmark = pytest.mark.usefixtures("package_index")


@pytest.fixture
def published(tmp_path):
    """A repository with what an install needs from this checkout, committed or not."""
    root = tmp_path / "published"
    kept = {
        "memlint",
        "plugin",
        "schemas",
        "template-repo",
        "pyproject.toml",
        "README.md",
        "LICENSE",
        ".pre-commit-hooks.yaml",
        ".gitignore",
    }
    shutil.copytree(CHECKOUT, root, ignore=lambda folder, names: set(names) - kept if folder == str(CHECKOUT) else ())
    repo = Repo.create(root)
    repo.commit()
    return repo


def test_an_install_carries_the_schemas_the_template_and_the_plugin(published, tmp_path):
    run(tmp_path, sys.executable, "-m", "venv", "venv")
    run(tmp_path, "venv/bin/pip", "install", "-q", f"git+{published.root.as_uri()}")
    shutil.rmtree(published.root)
    run(tmp_path, "venv/bin/memlint", "init", "new")
    new = Repo(tmp_path / "new")
    assert (new.root / ".claude/rules/notes.md").exists()
    assert "error[schema]" in new.commit({"memory/a.md": "---\nname: a\n---\n"}, ok=1).stderr
    run(new.root, "../venv/bin/memlint", "link")
    assert "-m memlint hook" in new.read(".claude/settings.local.json")
    assert (new.root / ".claude/skills/recall/SKILL.md").exists()


def test_the_published_hook_through_pre_commit(published, repo):
    revision = published.git("rev-parse", "HEAD").stdout.strip()
    config = f"repos: [{{repo: {published.root}, rev: {revision}, hooks: [{{id: memlint}}]}}]\n"
    repo.write({".pre-commit-config.yaml": config}).store(a=note("a"))
    run(repo.root, "pre-commit", "install")
    assert "warning[orphan]" in repo.commit({"memory/b.md": note("b")}).stderr
    assert "error[broken-link]" in repo.commit({"memory/a.md": None}, ok=1).stderr
    repo.git("commit", "-qm", "Unchecked", "--no-verify")
    assert "error[broken-link]" in run(repo.root, "pre-commit", "run", "--all-files", ok=1).stdout
    repo.memlint("init")
    assert not (repo.root / ".git/hooks/pre-commit.legacy").exists()
    assert ".pre-commit-config.yaml" in repo.memlint("doctor").stdout
