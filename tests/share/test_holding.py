import pytest
from sharing import SECRET, add, edit, everything, shown, status, synced, tip

from support import INDEX, note

PORTS, QUEUE = "memory/ports.md", "memory/queue.md"


def test_a_faulty_note_waits_with_its_line_and_links(here, there, remote):
    add(add(here, "keys", f"Use {SECRET} here."), "cache")
    add(here, "deploys", "See [[keys]].")
    edit(edit(here, PORTS, "8080.\n", "8080.\nSee [keys](keys.md).\n"), PORTS, "About ports", "Where staging listens")
    synced(add(there, "proxy"))
    done = here.memlint("sync", ok=1)
    assert ("memory/keys.md [secret]" in done.stdout, SECRET in done.stdout) == (True, False)
    assert ("keys" in everything(remote), "Where staging" in shown(remote, PORTS)) == (False, True)
    assert [name in shown(remote, INDEX) for name in ("cache", "proxy", "deploys")] == [True, True, False]
    assert synced(edit(here, "memory/keys.md", SECRET, "the vault")).held == []
    assert (status(here), "keys.md" in shown(remote, INDEX), "keys.md" in shown(remote, PORTS)) == ([], True, True)


def test_a_held_edit_is_merged_with_what_arrives(here, there, remote):
    synced(edit(there, PORTS, "8080", "9090"))
    edit(edit(here, PORTS, "8080.\n", f"8080.\n{SECRET}\n"), INDEX, "(ports.md)", "(ports.md) - with the login")
    synced(here)
    assert (f"9090.\n{SECRET}" in here.read(PORTS), "login" in everything(remote)) == (True, False)


def test_a_held_rename_keeps_the_old_name_and_entry(here, remote):
    before = tip(remote)
    edit(here.write({PORTS: None, "memory/new.md": here.read(PORTS) + SECRET}), INDEX, "ports.md", "new.md")
    assert ([held.path for held in synced(here).held], tip(remote)) == (["memory/new.md"], before)


def test_a_removal_that_breaks_a_link_waits(here, remote):
    synced(edit(here, PORTS, "8080.", "8080, before the [queue](queue.md)."))
    outcome = synced(edit(here.write({QUEUE: None}), INDEX, "- [queue](queue.md)\n", ""))
    assert [held.path for held in outcome.held] == [QUEUE]
    assert ("Redis" in shown(remote, QUEUE), "queue.md" in shown(remote, INDEX)) == (True, True)


@pytest.mark.parametrize(
    ("config", "shared", "fails"),
    [("", False, False), ('audience = "team"', False, True), ('audience = "personal"', True, False)],
)
def test_a_private_note_goes_only_to_a_personal_remote(here, remote, config, shared, fails):
    outcome = synced(add(here.write({"memlint.toml": config}), "habits", kind="user"))
    assert ("habits" in everything(remote), outcome.fails) == (shared, fails)


@pytest.mark.parametrize("text", [note("keys", SECRET), note("keys", private="true"), SECRET.encode("utf-16")])
def test_a_leak_in_an_earlier_commit_stops_the_push_until_a_rebuild(here, there, remote, text):
    add(here, "keys").commit({"memory/keys.md": text, ".gitignore": "*.log\n"})
    leak = tip(here)
    here.commit({"memory/keys.md": note("keys", "They are in the vault.")})
    synced(add(there, "cache"))
    done = here.memlint("sync", ok=1)
    assert (leak[:8] in done.stdout, "`memlint sync --rebuild`" in done.stdout, tip(remote)) == (
        True,
        True,
        tip(there),
    )
    outcome = synced(here, rebuild=True)
    assert leak not in everything(remote)
    assert ("vault" in shown(remote, "memory/keys.md"), shown(remote, ".gitignore"), status(here)) == (
        True,
        "*.log\n",
        [],
    )
    here.git("merge-base", "--is-ancestor", leak, outcome.backup)


def test_a_secret_in_a_message_or_outside_memory_stops_the_push(here, remote):
    here.commit({"README.md": SECRET}, message=f"Add {SECRET}")
    assert [leak.path for leak in synced(here).leaks] == ["README.md", None]
    assert synced(here.write({"README.md": "Notes\n"}), rebuild=True).pushed == 1
    assert SECRET not in everything(remote)


def test_a_silenced_or_already_published_secret_stops_nothing(here):
    assert synced(add(here, "sample", f"{SECRET} <!-- memlint: ignore secret -->")).pushed == 1
    here.commit({PORTS: here.read(PORTS) + SECRET[:-1] + "9\n"})
    here.git("push")
    assert synced(edit(here, PORTS, "8080", "9090")).pushed == 1


def test_one_persons_instructions_stay_here(here):
    assert synced(here.write({"CLAUDE.local.md": "Call me Al.\n", "memory/.env": "A=1\n"})).committed == []


def test_a_bare_file_name_in_the_index_waits_too(here, remote):
    add(here, "cache").write({"memory/habits.md": note("habits", kind="user")})
    synced(here.write({INDEX: here.read(INDEX) + "- habits.md: works at night\n"}))
    assert ("night" in everything(remote), "cache.md" in shown(remote, INDEX)) == (False, True)


def test_a_conflict_copy_does_not_carry_a_held_line_out(here, remote):
    add(here, "habits", kind="user")
    synced(here.write({"memory/MEMORY.conflict-1.md": here.read(INDEX)}))
    assert "habits" not in everything(remote)


def test_a_note_removed_without_its_entry_does_not_hold_the_index(here, remote):
    assert [held.path for held in synced(add(here, "cache").write({QUEUE: None})).held] == [QUEUE]
    assert shown(remote, INDEX) == here.read(INDEX)


@pytest.mark.parametrize("is_untracked_later", [False, True])
def test_a_committed_file_that_only_private_instructions_import_stops_the_push(here, remote, is_untracked_later):
    here.commit({"memlint.toml": 'audience = "team"\n', ".gitignore": "CLAUDE.local.md\n"})
    here.git("push")
    here.commit({"CLAUDE.local.md": "See @docs/me.md\n", "docs/me.md": "I am looking for another job.\n"})
    if is_untracked_later:
        here.git("rm", "-q", "--cached", "docs/me.md")
        here.git("commit", "-qm", "Untrack")
    assert [(leak.path, leak.rule) for leak in synced(here).leaks] == [("docs/me.md", "private-note")]
    synced(add(here, "cache"), rebuild=True)
    assert ("another job" in everything(remote), "cache.md" in everything(remote)) == (False, True)
    assert "another job" in here.read("docs/me.md")


def test_a_file_that_the_team_has_stays_shared_when_private_instructions_import_it(here, remote):
    here.commit({"memlint.toml": 'audience = "team"\n', ".gitignore": "CLAUDE.local.md\n", "docs/api.md": "One.\n"})
    here.git("push")
    here.commit({"CLAUDE.local.md": "See @docs/api.md\n", "docs/api.md": "Two.\n"})
    synced(here)
    assert "Two." in shown(remote, "docs/api.md")
