import pytest

from support import Repo, note, run


@pytest.fixture
def project(tmp_path):
    return Repo.create(tmp_path / "project").write({"app.py": ""})


def linked(project):
    layer = project.project().main
    return layer.root, layer.scope


def test_a_new_scope_passes_the_templates_checks_and_leaves_the_project_untouched(project, tmp_path):
    run(tmp_path, "memlint", "init", "memory")
    done = project.json("link", "../memory", "--scope", "acme", ok=0)
    assert (done["store"], linked(project)) == ("projects/acme/memory", (tmp_path / "memory", "acme"))
    assert "projects/acme/wiki/inbox.md" in done["created"]
    run(tmp_path / "memory", "memlint", "check", "--strict")
    assert project.git("status", "--porcelain").stdout == "?? app.py\n"


def test_linking_again_keeps_the_link_and_the_scopes_files(project, repo):
    repo.write({"projects/acme/CLAUDE.md": "Mine\n"})
    project.memlint("link", repo.root, "--scope", "acme")
    assert project.json("link", ok=0)["created"] == []
    assert (linked(project), repo.read("projects/acme/CLAUDE.md")) == ((repo.root, "acme"), "Mine\n")


def test_a_project_can_go_back_to_its_own_notes(project, repo):
    project.store(own=note("own"))
    assert "own notes in memory" in project.memlint("link", repo.root, "--scope", "acme").stdout
    project.memlint("link", ".")
    assert linked(project) == (project.root, None)


def test_a_moved_memory_can_be_linked_again(project, repo):
    project.memlint("link", repo.root)
    moved = repo.root.rename(repo.root.with_name("moved"))
    assert "is gone" in project.memlint("link", ok=2).stderr
    project.memlint("link", moved)
    assert linked(project) == (moved, None)


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["../repo"], "Add `--scope NAME`: acme"),
        (["../repo", "--scope", "ACME"], "Use `--scope acme`"),
        (["../repo", "--scope", "../Big Co"], "Try `--scope big-co`"),
        (["../repo", "--scope", ""], "can't name"),
        (["../repo/projects/acme"], "is inside"),
        (["../missing"], "Clone the memory repository first"),
        (["../home"], "not a git repository"),
        ([], "holds no memory"),
    ],
)
def test_a_bad_link_is_refused_and_nothing_is_recorded(project, repo, arguments, advice):
    repo.commit({"projects/acme/memory/MEMORY.md": ""})
    assert advice in project.memlint("link", *arguments, ok=2).stderr
    assert (linked(project), repo.git("status", "--porcelain").stdout) == ((project.root, None), "")
