import pytest

from memlint.errors import Refused
from memlint.memory.draft import Draft
from memlint.memory.view import View
from memlint.storage.project import Project
from support import Repo, note, run


@pytest.fixture
def project(repo, tmp_path):
    """Linked to the scope `acme` of a repository that also serves `rival`."""
    for scope in ("acme", "rival"):
        folder = f"projects/{scope}/memory"
        repo.write(
            {f"{folder}/MEMORY.md": f"- [a]({scope}.md)\n", f"{folder}/{scope}.md": note(scope, "Due tomorrow.")}
        )
    repo.store(common=note("common", "[x](../projects/rival/memory/rival.md)"))
    project = Repo.create(tmp_path / "project")
    project.serve_from(repo, "acme")
    return project


def test_a_linked_project_sees_its_scope_and_the_top_level(project, repo):
    assert [finding["path"] for finding in project.json("check")["findings"]] == ["projects/acme/memory/acme.md"]
    assert "another scope" in project.memlint("check", "--store", repo.root / "projects/rival/memory", ok=2).stderr
    assert len(repo.findings()) == 2


def test_another_scopes_changes_are_hidden_too(project, repo):
    repo.stage({"projects/rival/memory/rival.md": None})
    memory = project.memory()
    assert (memory.pending, memory.past.gone) == ([], set())


def test_writes_go_to_the_scope_and_never_to_another(project):
    memory = project.memory()
    assert (memory.home().root, memory.home(common=True).root) == ("projects/acme/memory", "memory")
    with pytest.raises(Refused, match="another scope"):
        Draft(View(Project(memory.layer))).write("projects/rival/memory/x.md", b"")


def test_the_projects_own_commits_do_not_depend_on_its_memory(project, repo):
    repo.root.rename(repo.root.with_name("moved"))
    assert "is gone" in project.memlint("check", ok=2).stderr
    project.stage({"CLAUDE.md": "# Project\n"}).memlint("check", "--staged")


def test_a_link_holds_in_subfolders_and_cannot_be_changed_from_one(project, repo, tmp_path):
    plain = Repo(tmp_path / "plain").write({"src/app.py": ""})
    plain.memlint("link", repo.root, "--scope", "acme")
    for root in (plain.root, project.write({"src/app.py": ""}).root):
        assert "acme.md" in run(root / "src", "memlint", "check", ok=1).stdout
        assert "linked to the scope 'acme'" in run(root / "src", "memlint", "link", "--scope", "rival", ok=1).stderr
