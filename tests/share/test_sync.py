import json
import sys

import pytest
from sharing import SECRET, add, edit, everything, hook, shown, status, synced, tip

from memlint.errors import MemlintError, Refused
from support import CHECKOUT, INDEX, Repo, note, run

PORTS, QUEUE = "memory/ports.md", "memory/queue.md"


def test_the_commit_says_what_changed_and_in_which_session(here, remote):
    edit(add(here, "cache"), PORTS, "8080", "9090")
    done = here.memlint("sync", env={"CLAUDE_CODE_SESSION_ID": "s-1"})
    assert "Pushed 1 commit to origin/main." in done.stdout
    said = remote.git("log", "-1", "--format=%s|%(trailers:key=Claude-Session,valueonly)").stdout
    assert (said.strip(), status(here)) == ("Add cache; update ports|s-1", [])


def test_a_removal_and_an_addition_both_stay(here, there):
    synced(edit(there.write({QUEUE: None}), INDEX, "- [queue](queue.md)\n", ""))
    outcome = synced(add(here, "cache"))
    assert here.read(INDEX) == "- [ports](ports.md)\n- [cache](cache.md)\n"
    assert (outcome.conflicts, outcome.fails, status(here)) == ([], False, [])


@pytest.mark.parametrize("new", ["listeners.md", "archive/ports.md"])
def test_an_edit_and_a_new_link_follow_a_move(here, there, new):
    entry = "" if "archive" in new else f"- [ports]({new})\n"
    synced(edit(there.write({PORTS: None, f"memory/{new}": there.read(PORTS)}), INDEX, "- [ports](ports.md)\n", entry))
    outcome = synced(add(edit(here, PORTS, "8080", "9090"), "proxy", "It forwards to [staging](ports.md)."))
    assert ("9090" in here.read(f"memory/{new}"), f"({new})" in here.read("memory/proxy.md")) == (True, True)
    assert (outcome.conflicts, outcome.fails, (here.root / PORTS).exists()) == ([], False, False)


def test_a_true_conflict_keeps_both_and_no_copy_is_loaded(here, there, remote):
    rule = ".claude/rules/style.md"
    synced(there.write({rule: "Indent with tabs.\n"}))
    [conflict] = synced(here.write({rule: "Indent with spaces.\n"})).conflicts
    assert (shown(remote, rule), shown(remote, conflict.copy)) == ("Indent with spaces.\n", "Indent with tabs.\n")
    assert here.found("merge-conflict") == [conflict.copy]
    assert ".claude/rules/" not in conflict.copy


def test_errors_that_only_the_merge_has_are_reported(here, there):
    synced(add(there, "one", description="How we deploy"))
    outcome = synced(add(here, "two", description="How we deploy"))
    assert ({finding.rule for finding in outcome.findings}, outcome.fails) == ({"duplicate-topic"}, True)


def test_a_conflict_in_the_config_changes_nothing(here, there):
    synced(there.write({"memlint.toml": 'audience = "team"\ntypes = ["a"]\n'}))
    with pytest.raises(Refused, match=r"both sides changed memlint\.toml"):
        synced(here.write({"memlint.toml": 'audience = "team"\ntypes = ["b"]\n'}))
    assert status(here) == []


@pytest.mark.parametrize("rejects", [False, True])
def test_staged_work_stays_staged(here, there, remote, rejects):
    synced(add(there, "cache"))
    edit(here.stage({"app.py": "print(1)\n"}).write({"app.py": "print(2)\n"}), PORTS, "8080", "9090")
    hook(here, "pre-commit", f"git add -A; echo Not today >&2; exit {int(rejects)}")
    assert ("Not today" in here.memlint("sync", ok=int(rejects)).stderr) == rejects
    assert status(here) == ["AM app.py", *[f" M {PORTS}"] * rejects]
    assert ("9090" in shown(remote, PORTS), shown(remote, "app.py")) == (not rejects, "")


def test_work_outside_memory_is_never_overwritten(here, there):
    there.commit({"README.md": "Theirs\n"})
    there.git("push")
    with pytest.raises(Refused, match=r"README\.md"):
        synced(here.write({"README.md": "Mine\n"}))
    assert here.read("README.md") == "Mine\n"


def test_a_lost_race_is_retried(here, there, remote):
    add(there, "cache")
    hook(here, "pre-push", f"rm $0; cd {there.root} && memlint sync")
    synced(add(here, "proxy"))
    assert shown(remote, INDEX).endswith("- [cache](cache.md)\n- [proxy](proxy.md)\n")


def test_an_empty_remote_and_then_an_unrelated_history(tmp_path):
    bare = Repo.create(tmp_path / "empty.git", "--bare")
    for name, branch in (("first", "main"), ("second", "master")):
        clone = add(Repo.create(tmp_path / name, "-b", branch).write({INDEX: "# Memory\n"}), name)
        clone.git("remote", "add", "origin", bare.root)
        synced(clone)
    assert shown(bare, INDEX) == "# Memory\n- [first](first.md)\n- [second](second.md)\n"
    clone.git("pull")


def test_a_stranger_is_not_merged(repo, tmp_path):
    stranger = Repo.create(tmp_path / "code")
    stranger.commit({"app.py": ""})
    repo.git("remote", "add", "origin", stranger.root)
    with pytest.raises(Refused, match="Check its URL"):
        synced(repo)


def test_offline_it_commits_and_hides_the_token(here, tmp_path):
    here.git("remote", "set-url", "origin", f"file://me:opensesame@{tmp_path}/gone.git?key=opensesame")
    done = add(here, "cache").memlint("sync")
    assert "Waiting for origin/main:\n  add memory/cache.md" in done.stdout
    assert ("opensesame" in done.stdout + done.stderr, status(here)) == (False, [])


def test_a_remote_that_hangs_meets_the_time_limit(here):
    here.git("config", "remote.origin.uploadpack", "sleep 60 #")
    assert synced(here, seconds=1).status == "waiting"


def test_signing_with_no_key_keeps_the_note(here):
    for key, value in (("commit.gpgSign", "true"), ("gpg.format", "ssh"), ("user.signingKey", "/no/key")):
        here.git("config", key, value)
    with pytest.raises(MemlintError, match="could not sign"):
        synced(add(here, "cache"))
    assert status(here) == [f" M {INDEX}", "?? memory/cache.md"]


def test_a_held_lock_is_named_and_left(here):
    with pytest.raises(MemlintError, match=r"index\.lock"):
        synced(add(here, "cache").write({".git/index.lock": ""}))
    assert synced(here.write({".git/index.lock": None})).pushed == 1


def test_a_merge_under_way_is_left_alone(here):
    with pytest.raises(Refused, match="a merge is under way"):
        synced(here.write({".git/MERGE_HEAD": tip(here)}))


def test_line_ends_modes_and_symlinks_arrive_as_git_would_write_them(here, there):
    here.git("config", "core.autocrlf", "true")
    (add(there, "cache").write({"scripts/go": "x"}).root / "scripts/go").chmod(0o755)
    (there.root / "link").symlink_to("scripts/go")
    there.commit()
    there.git("push")
    synced(here)
    assert "\r\n" in here.read("memory/cache.md")
    assert ((here.root / "link").is_symlink(), status(here), tip(here)) == (True, [], tip(there))


def test_files_outside_a_sparse_checkout_stay(here, there, remote):
    here.git("sparse-checkout", "set", "--no-cone", "/*", f"!/{QUEUE}")
    synced(edit(there, QUEUE, "Redis", "Postgres"))
    synced(add(here, "cache"))
    assert ("Postgres" in shown(remote, QUEUE), (here.root / QUEUE).exists(), status(here)) == (True, False, [])


def test_a_linked_project_hears_nothing_of_another_scope(here, remote, tmp_path):
    project = Repo.create(tmp_path / "project")
    for scope in ("ours", "rival"):
        files = {"MEMORY.md": f"- [x]({scope}.md)\n", f"{scope}.md": note(scope), "bad.md": note("bad", SECRET)}
        here.write({f"projects/{scope}/memory/{name}": text for name, text in files.items()})
    project.serve_from(here, "ours")
    for output in ("text", "json"):
        done = project.memlint("sync", "--format", output, ok=1)
        assert ("projects/ours/memory/bad.md" in done.stdout, "rival" in done.stdout + done.stderr) == (True, False)
    assert "rival.md" in everything(remote)


def test_the_personal_store_syncs_on_request(here, home, tmp_path):
    assert "no personal store" in here.memlint("sync", "--personal", ok=2).stderr
    add(here, "me", kind="user").memlint("check", "--fix")
    bare = Repo.create(tmp_path / "mine.git", "--bare")
    Repo(home / ".local/share/memlint/personal").git("remote", "add", "origin", bare.root)
    assert here.json("sync", "--personal")["pushed"] == 1
    assert "type: user" in everything(bare)


def test_a_short_simulation(tmp_path):
    script = CHECKOUT / "benchmarks/sync_simulation.py"
    result = json.loads(run(tmp_path, sys.executable, script, "--clones", "3", "--steps", "25").stdout)
    assert result["counts"]["syncs killed"]
    assert not any(result["faults"].values())


def test_a_new_repository_and_a_linked_worktree_receive_memory(remote, tmp_path):
    new = Repo.create(tmp_path / "new")
    new.git("remote", "add", "origin", remote.root)
    assert len(synced(new).received) == 4
    new.git("worktree", "add", "--track", "-b", "side", tmp_path / "side", "origin/main")
    synced(add(Repo(tmp_path / "side"), "naïve-记忆"))
    assert [change.path for change in synced(new).received] == ["memory/naïve-记忆.md", INDEX]


def test_a_path_that_git_refuses_is_never_written(here, there, tmp_path):
    def tree(listing):
        return there.git("mktree", stdin=listing).stdout.strip()

    outside = tree(f"100644 blob {tip(there, f'main:{PORTS}')}\tstray.md\n")
    root = tree(there.git("ls-tree", "main").stdout + f"040000 tree {outside}\t..\n")
    there.git("push", "origin", there.git("commit-tree", "-p", "main", "-m", "Odd", root).stdout.strip() + ":main")
    with pytest.raises(MemlintError, match="won't use the path"):
        synced(here)
    assert (status(here), (tmp_path / "stray.md").exists()) == ([], False)


def test_a_merge_that_overfills_the_index_spills_into_a_sub_index(here, there, remote):
    for number in range(196):
        add(here, f"n{number}")
    synced(here)
    synced(there)
    synced(add(add(there, "left"), "right"))
    outcome = synced(add(add(here, "front"), "back"))
    assert (outcome.fails, status(here), tip(remote)) == (False, [], tip(here))
    assert not {"size-cap", "orphan"} & {finding.rule for finding in here.findings()}
