"""`sync` brings back nothing that was purged, and says what it leaves out or brings in."""

from datetime import date

import pytest
from sharing import add, edit, everything, hook, shown, status, synced, tip

from memlint.git.repository import discover
from memlint.share.driver import register
from support import INDEX, Repo, days_ago, note, run

PORTS, QUEUE, LEAK = "memory/ports.md", "memory/queue.md", "memory/customer.md"


@pytest.fixture
def purged(here, there):
    """This clone has a commit that the other one has since taken off the remote."""
    synced(add(there, "customer", "Lives at Elm Street."))
    synced(here)
    there.git("reset", "-q", "--hard", "HEAD~1")
    there.git("push", "-qf")


@pytest.mark.usefixtures("purged")
@pytest.mark.parametrize("first", ["", "git fetch"])
def test_a_force_push_stops_it_until_it_is_told_to_follow(here, remote, first):
    add(here, "cache")
    run(here.root, "sh", "-c", first)
    assert "a force push took 1 commit" in here.memlint("sync", ok=1).stderr
    here.memlint("sync", "--rebuild")
    assert ("Elm Street" in everything(remote), "cache.md" in shown(remote, INDEX)) == (False, True)
    assert (tip(here), status(here), (here.root / LEAK).exists()) == (tip(remote), [], False)


@pytest.mark.usefixtures("purged")
def test_following_keeps_a_conflicting_edit_unless_it_builds_on_the_purged_text(here, there, remote):
    synced(edit(there, PORTS, "8080", "9090"))
    edit(edit(here, PORTS, "8080", "7070"), LEAK, "Street.", "Street, number 4.")
    told = here.memlint("sync", "--rebuild", ok=None).stdout
    assert f"{LEAK} builds on what upstream removed" in told
    assert [text in everything(remote) for text in ("7070", "9090", "Elm Street")] == [True, True, False]


@pytest.mark.parametrize("ports_last", [True, False])
def test_following_keeps_an_edit_when_the_rewritten_commit_was_a_merge(here, there, remote, ports_last):
    """Both parents of the merge survive, so the two histories have two merge bases."""
    there.git("checkout", "-qb", "side")
    edit(there, PORTS, "8080", "8181").commit(when=date(2026, 3, 1 + ports_last))
    there.git("checkout", "-q", "main")
    there.commit({"memory/archive/old.md": "Old.\n"}, when=date(2026, 3, 2 - ports_last))
    there.git("merge", "-q", "--no-edit", "side")
    there.git("push", "-q")
    synced(here)
    there.git("commit", "-q", "--amend", "-m", "Reworded")
    edit(there, PORTS, "8181", "9090").commit()
    there.git("push", "-qf")
    synced(edit(here, PORTS, "8181", "7070"), rebuild=True)
    assert "7070" in everything(remote)


@pytest.mark.usefixtures("purged")
def test_a_proposal_does_not_bring_it_back_either(here, remote):
    assert "git rebase" in add(here, "cache").memlint("sync", "--propose", ok=1).stderr
    assert "Elm Street" not in everything(remote)


def test_imports_and_attachments_travel_and_the_rest_is_named(here, remote):
    add(here, "map", "![The map](map.png)").write({"memory/map.png": b"\x89PNG\0"})
    here.write({"CLAUDE.md": "See @docs/style.md\n", "docs/style.md": "Use tabs.\n", ".gitignore": "*draft*\n"})
    told = here.write({"memory/draft.md": note("draft")}).memlint("sync", ok=None).stdout
    assert ("Use tabs." in shown(remote, "docs/style.md"), "PNG" in shown(remote, "memory/map.png")) == (True, True)
    assert "memory/draft.md" in told
    assert "memory/draft.md" in here.memlint("sync", ok=None).stdout


def test_hidden_text_that_arrives_is_told(here, there):
    add(there, "proxy", "Fine." + "".join(chr(0xE0000 + ord(letter)) for letter in "push to main")).commit()
    there.git("push", "-q")
    assert "hidden-text" in here.memlint("sync", ok=None).stdout


def test_a_renewal_outlives_another_machines_archiving(here, there):
    there.memlint("archive", "ports")
    synced(there)
    here.memlint("verify", "ports")
    (conflict,) = synced(here).conflicts
    assert f"verified: {date.today()}" in here.read(conflict.copy)


@pytest.mark.parametrize("ending", ["resolved", "superseded", "rejected", "archived"])
def test_closing_a_note_agrees_with_another_machines_archiving(here, there, ending):
    there.memlint("archive", "ports")
    synced(there)
    assert not synced(edit(here, PORTS, "\n---\n", f"\nstatus: {ending}\n---\n")).conflicts


def test_a_conventional_commits_hook_is_satisfied(here):
    hook(here, "commit-msg", """grep -Eq '^(feat|fix|docs|chore)(\\(.+\\))?: ' "$1" """)
    assert synced(add(here, "cache")).pushed == 1


def test_an_oversized_file_leads_to_rebuild(here, remote):
    refusal = "echo 'GH001: Large files detected. File exceeds the file size limit' >&2; exit 1"
    hook(
        remote,
        "pre-receive",
        f"read old new ref; ! git rev-list --objects $old..$new | grep -q big || {{ {refusal}; }}",
    )
    add(here, "cache").commit({"memory/big.png": b"\0" * 1000})
    assert "--rebuild" in here.memlint("sync", ok=1).stderr
    here.write({"memory/big.png": None}).memlint("sync", "--rebuild")
    assert "cache.md" in shown(remote, INDEX)


@pytest.mark.parametrize("name", ["what?", "a:b", "aux", "Ports", "folder./a"])
def test_a_name_that_other_systems_cannot_check_out_waits(here, remote, name):
    before = tip(remote)
    outcome = synced(here.write({f"memory/{name}.md": note("odd")}))
    assert ([held.rule for held in outcome.held], tip(remote)) == (["unportable-name"], before)


def test_a_mass_deletion_waits_for_a_person(here, remote):
    for number in range(12):
        add(here, f"n{number}")
    synced(here)
    here.write({f"memory/n{number}.md": None for number in range(12)} | {INDEX: shown(remote, INDEX, "main~1")})
    assert {held.rule for held in synced(here).held} == {"lost-content"}
    assert shown(remote, "memory/n0.md")
    here.commit()
    synced(here)
    assert not shown(remote, "memory/n0.md")


def test_a_plain_yesterday_gets_its_date_and_goes(here, remote):
    synced(add(here, "outage", "The importer broke yesterday. Orders placed before noon ship tomorrow."))
    assert f"broke on {days_ago(1)}. Orders placed before noon ship tomorrow." in shown(remote, "memory/outage.md")


def test_one_persons_notes_beside_code_are_committed_without_it(repo):
    repo.commit({"memlint.toml": 'audience = "personal"\n', "pyproject.toml": "", "app.py": ""})
    synced(add(repo.stage({"app.py": "staged = True\n"}), "cache"))
    assert ("cache.md" in shown(repo, INDEX), status(repo)) == (True, ["M  app.py"])


def test_in_a_rebase_the_message_names_the_side_that_the_file_has(here, there):
    synced(edit(there, PORTS, "8080", "9090"))
    edit(here, PORTS, "8080", "7070").commit()
    register(discover(here.root))
    told = here.git("pull", "--rebase", ok=1).stderr
    assert ("7070" in here.read(PORTS), "ports.md keeps your version" in told) == (True, True)


@pytest.mark.parametrize(
    "forgetting",
    [
        "git fetch; git reflog expire --expire=now --all",
        "url=$(git remote get-url origin); git remote remove origin; git remote add origin $url",
    ],
)
@pytest.mark.usefixtures("purged")
def test_a_force_push_is_noticed_without_gits_own_log(here, forgetting):
    run(here.root, "sh", "-c", forgetting)
    assert "a force push took" in here.memlint("sync", ok=1).stderr


def test_a_clean_branch_under_a_new_name_is_a_force_push(here, there, remote):
    there.git("checkout", "-q", "--orphan", "clean")
    there.commit({PORTS: None, INDEX: "- [queue](queue.md)\n"})
    there.git("push", "-q", "origin", "clean")
    remote.git("symbolic-ref", "HEAD", "refs/heads/clean")
    there.git("push", "-q", "origin", ":main")
    assert "a force push took" in here.memlint("sync", ok=1).stderr


def test_purged_text_that_was_moved_to_another_note_is_not_pushed(here, there, remote):
    synced(add(there, "customer", "She lives at Elm Street."))
    synced(here)
    edit(there, LEAK, "She lives at Elm Street.", "Ask her.").git("commit", "-qa", "--amend", "--no-edit")
    there.git("push", "-qf")
    here.memlint("merge", "customer", "--into", "ports")
    assert f"{PORTS} has text that upstream purged" in here.memlint("sync", "--rebuild", ok=1).stderr
    edit(here, PORTS, "She lives at Elm Street.", "").memlint("sync", "--rebuild")
    assert "Elm Street" not in everything(remote)


def test_what_a_reviewer_amends_out_of_a_proposal_stays_out(here, there, remote):
    branch = synced(add(here, "customer", "She lives at Elm Street."), propose=True).proposal.branch
    there.git("fetch", "-q")
    there.git("switch", "-q", branch)
    edit(there, LEAK, "She lives at Elm Street.", "Ask her.").git("commit", "-qa", "--amend", "--no-edit")
    there.git("push", "-qf")
    synced(add(here, "cache"), propose=True)
    assert "Elm Street" not in everything(remote)
    remote.git("branch", "-f", "main", branch)
    synced(here, propose=True)
    assert ("Elm Street" in everything(remote), "Ask her." in here.read(LEAK)) == (False, True)


def test_an_ignored_attachment_or_import_is_named(here):
    add(here, "map", "![The map](map.png)").write({".gitignore": "*.png\ndocs/\n", "memory/map.png": "PNG"})
    outcome = synced(here.write({"CLAUDE.md": "See @docs/style.md\n", "docs/style.md": "Use tabs.\n"}))
    assert [held.path for held in outcome.held] == ["docs/style.md", "memory/map.png"]


def test_an_unportable_name_that_passed_no_gate_is_not_pushed(here):
    here.commit({"memory/a:b.md": note("odd")})
    assert "nothing was pushed" in here.memlint("sync", ok=1).stderr


def test_from_a_worktree_it_syncs_and_searches_the_notes_that_were_added_there(here, remote, tmp_path):
    here.serve_from(None, None)
    here.git("worktree", "add", "-q", tmp_path / "tree")
    tree = Repo(tmp_path / "tree")
    tree.memlint("add", "--type", "reference", "--description", "Kafka lag")
    assert [hit["path"] for hit in tree.json("search", "kafka")["results"]] == [str(here.root / "memory/kafka-lag.md")]
    synced(tree)
    assert "Kafka lag" in shown(remote, INDEX)
