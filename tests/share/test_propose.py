import pytest
from sharing import SECRET, add, edit, everything, hook, shown, status, synced, tip

from memlint.errors import Refused
from memlint.git.urls import request_url

CACHE = "memory/cache.md"


def line(name):
    return f"memory/MEMORY+{name}.md"


@pytest.fixture
def project(here, there):
    """`here`, with code."""
    there.commit({"app.py": "print(1)\n"})
    there.git("push")
    here.git("pull")
    return here


def accept(there, branch, *how):
    there.git("pull")
    there.git("merge", *how, f"origin/{branch}")
    there.commit()
    there.git("push", env={"ADMIN": "1"})


def test_beside_code_only_memory_is_proposed_and_a_repeat_updates_the_branch(project, there, remote):
    synced(add(there, "proxy"), propose=True)
    project.commit({"app.py": "unreleased\n", "memory/old.md": SECRET})
    project.commit({"memory/old.md": None})
    before = tip(project)
    first = synced(add(project.stage({"app.py": "staged\n"}), "cache")).proposal
    assert not synced(project).proposal.updated
    second = synced(add(project, "deploys")).proposal
    assert (second.branch, tip(project), status(project)[0]) == (first.branch, before, "M  app.py")
    changed = remote.git("diff", "--name-only", f"main...{first.branch}").stdout.split()
    assert changed == [line("cache"), line("deploys"), CACHE, "memory/deploys.md"]
    assert not any(text in everything(remote) for text in ("unreleased", SECRET))


@pytest.mark.parametrize("how", ["--squash", "--no-ff"])
def test_once_merged_it_fast_forwards_and_a_later_edit_is_proposed(project, there, remote, how):
    branch = synced(add(project, "cache", "It holds pages.")).proposal.branch
    accept(there, branch, how)
    there.commit({"app.py": "print(2)\n"})
    there.git("push")
    outcome = synced(edit(project, CACHE, "pages", "images"))
    assert (outcome.conflicts, tip(project), status(project)) == ([], tip(remote), [f" M {CACHE}"])
    assert remote.git("diff", "--name-only", f"main...{outcome.proposal.branch}").stdout.split() == [CACHE]


def test_a_reviewers_edit_survives_a_repeat_and_comes_home(project, there, remote):
    branch = synced(add(project, "cache", "It holds pages.")).proposal.branch
    there.git("fetch")
    there.git("switch", branch)
    edit(there, CACHE, "pages", "rendered pages").commit()
    there.git("push")
    there.git("switch", "main")
    synced(add(project, "deploys"))
    accept(there, branch, "--squash")
    outcome = synced(project)
    assert (outcome.status, status(project), "rendered" in project.read(CACHE)) == ("synced", [], True)


def test_a_note_that_was_accepted_and_then_removed_is_not_proposed_again(project, there):
    accept(there, synced(add(project, "cache")).proposal.branch, "--squash")
    there.commit({CACHE: None, line("cache"): None})
    there.git("push")
    assert (synced(project).proposal, status(project), (project.root / CACHE).exists()) == (None, [], False)


def test_with_commits_of_its_own_a_pull_still_works(project, there):
    project.commit({"lib.py": ""})
    accept(there, synced(add(project, "cache")).proposal.branch, "--squash")
    synced(project)
    project.git("pull", "--rebase")
    assert status(project) == []


def test_a_note_that_is_taken_back_leaves_the_proposal(project, remote):
    branch = synced(add(project, "cache")).proposal.branch
    project.git("stash", "--include-untracked")
    synced(project)
    assert shown(remote, CACHE, branch) == ""


def test_a_protected_branch_gets_a_proposal(here, there, remote):
    hook(remote, "pre-receive", '[ -n "$ADMIN" ] || ! grep -q refs/heads/main')
    done = add(here, "cache").memlint("sync")
    assert "Open a pull request from memlint/tester-" in done.stdout
    accept(there, synced(here).proposal.branch, "--squash")
    assert (synced(here).status, tip(here), status(here)) == ("synced", tip(remote), [])


def test_a_code_commit_in_a_memory_repository_is_neither_published_nor_rewritten(here, remote):
    here.commit({"scripts/tidy.sh": "unreleased\n"})
    assert synced(add(here, "cache")).proposal
    assert "unreleased" not in everything(remote)
    with pytest.raises(Refused, match="never rewrites"):
        synced(here, rebuild=True)


def test_the_address_of_the_pull_request():
    assert request_url("git@github.com:o/r.git", "main", "m/x") == "https://github.com/o/r/compare/main...m/x?expand=1"
    assert request_url("/srv/memory.git", "main", "m/x") is None


def amend_and_squash(there, branch, delete=True):
    """A reviewer rewords one note and drops another."""
    there.git("fetch")
    there.git("switch", branch)
    edit(there, CACHE, "pages", "images").commit({"memory/lunch.md": None, line("lunch"): None})
    there.git("push")
    there.git("switch", "main")
    accept(there, branch, "--squash")
    if delete:
        there.git("push", "origin", f":{branch}")


@pytest.mark.parametrize("delete", [True, False])
@pytest.mark.parametrize("layout", ["project", "here"])
def test_what_a_reviewer_changed_before_a_squash_stands(request, there, remote, layout, delete):
    clone = request.getfixturevalue(layout)
    hook(remote, "pre-receive", '[ -n "$ADMIN" ] || ! grep -q refs/heads/main')
    add(clone, "cache", "It holds pages.\n\nIt is emptied each night.")
    amend_and_squash(there, synced(add(clone, "lunch")).proposal.branch, delete)
    outcome = synced(clone)
    assert (outcome.conflicts, outcome.proposal, status(clone), tip(clone)) == ([], None, [], tip(remote))
    assert "pages" in shown(clone, CACHE, outcome.backup)


def test_a_note_that_reviewers_never_saw_is_not_taken_for_dropped(project, there, remote):
    add(project, "cache", "It holds pages.\n\nIt is emptied each night.")
    branch = synced(add(project, "lunch")).proposal.branch
    hook(project, "pre-push", "exit 1")
    with pytest.raises(Refused):
        synced(add(project, "deploys"))
    hook(project, "pre-push", "exit 0")
    amend_and_squash(there, branch)
    assert [change.path for change in synced(project).proposal.changes] == ["memory/deploys.md", line("deploys")]


def test_teammates_notes_arrive_while_a_proposal_is_open(project, there, remote):
    branch = synced(add(project, "cache")).proposal.branch
    add(there, "proxy").commit()
    there.git("push")
    assert not synced(project, propose=True).received
    assert "memory/proxy.md" in [change.path for change in synced(project).received]
    accept(there, branch, "--squash")
    assert (synced(project).proposal, status(project), tip(project)) == (None, [], tip(remote))


def test_a_conflict_with_upstream_can_be_settled_on_disk(project, there, remote):
    branch = synced(edit(project, "memory/ports.md", "8080", "8081")).proposal.branch
    edit(there, "memory/ports.md", "8080", "8082").commit({"app.py": "print(2)\n"})
    there.git("push")
    assert "in the pull request" in synced(project, propose=True).notices[-1]
    [conflict] = synced(project).conflicts
    assert "8082" in project.read(conflict.copy)
    assert synced(project.write({conflict.copy: None})).conflicts == []
    assert remote.git("diff", "--name-only", f"main...{branch}").stdout.split() == ["memory/ports.md"]


@pytest.mark.parametrize("how", ["--rebase", "--no-rebase"])
def test_with_commits_of_its_own_a_pull_keeps_what_a_reviewer_changed(project, there, how):
    project.commit({"lib.py": ""})
    add(project, "cache", "It holds pages.\n\nIt is emptied each night.")
    amend_and_squash(there, synced(add(project, "lunch")).proposal.branch)
    assert [synced(project).proposal for _ in range(2)] == [None, None]
    project.git("pull", how)
    assert (status(project), project.git("diff", "--name-only", "origin/main").stdout) == ([], "lib.py\n")
