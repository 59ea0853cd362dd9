"""`setup`, without the agents themselves."""

import json
import os
import shutil
import time
from pathlib import Path

import pytest
from hooking import KAFKA, Host, remembered, team_project

from memlint.hosts import HOSTS
from sessions import TOKEN, Session
from support import INDEX, Repo, days_ago, note, run

OVEN = note("oven", "We keep `MAX_TRAYS = 6`.")


@pytest.fixture
def me(home):
    return Repo(home)


def code(folder, url=None, worked_in=True):
    project = Repo.create(folder)
    project.commit({"oven.py": "MAX_TRAYS = 6\n"}, when=days_ago(90))
    if url:
        project.git("remote", "add", "origin", url)
    if worked_in:
        Session(folder).say(f"What is {folder.name}?")
    return project


def scopes(memory=None):
    return sorted((memory or Path.home() / "memory").glob("projects/*"))


def all_files(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file() and ".git" not in file.parts}


def found(project, query):
    hits = project.json("search", query, "--kind", "note")["results"]
    return [name for hit in hits if (name := Path(hit["path"]).name) != "MEMORY.md"]


def test_it_finds_imports_links_archives_and_tells_what_it_found(me):
    shop, blog = code(me.root / "my.shop", "git@example.invalid:acme/shop.git"), code(me.root / "blog", worked_in=False)
    shop.commit({"oven.py": "MAX_TRAYS = 9\n"})
    padding = "".join(f"- Fact {number}\n" for number in range(200))
    notes = {"oven.md": OVEN, "plain.md": "Keep `MAX_TRAYS = 6`.\n", "last.md": note("last"), "key.md": TOKEN}
    own = remembered(shop).write(notes | {"MEMORY.md": f"- [Oven](oven.md)\n{padding}- [Last](last.md)\n"})
    for file in own.root.iterdir():
        os.utime(file, (time.time() - 30 * 86_400,) * 2)
    remembered(blog).write({"kafka.md": KAFKA})
    said = me.memlint("setup", stdin="y\n").stdout
    assert "my.shop: oven.md:9: `MAX_TRAYS = 6` is out of date" in said
    assert "my.shop: plain.md:1: `MAX_TRAYS = 6` is out of date" in said
    assert "my.shop: last.md, plain.md" in said
    assert ("key.md" in said, TOKEN in said, "memlint curate" in said) == (True, False, True)
    assert (found(shop, "kafka"), found(blog, "kafka")) == ([], ["kafka.md"])
    assert shop.json("search", "shop", "--kind", "transcript")["results"][0]["agent"] == "Claude Code"
    assert [Repo(root).git("status", "--porcelain").stdout for root in (shop.root, me.root / "memory")] == ["", ""]

    before = all_files(me.root / "memory"), all_files(me.root / ".claude"), all_files(shop.root)
    me.memlint("setup", "--yes")
    assert (all_files(me.root / "memory"), all_files(me.root / ".claude"), all_files(shop.root)) == before


@pytest.mark.parametrize(("options", "typed", "status"), [(["--dry-run", "--yes"], "", 0), ([], "n\n", 0), ([], "", 2)])
def test_nothing_changes_before_it_is_agreed_to(me, options, typed, status):
    remembered(code(me.root / "shop")).write({"oven.md": OVEN})
    before = all_files(me.root)
    assert "~/shop: link it, import 1 note" in me.memlint("setup", *options, stdin=typed, ok=status).stdout
    assert {file: data for file, data in all_files(me.root).items() if ".cache" not in file.parts} == before


def test_with_no_agent_and_no_name_for_git_it_still_starts_a_memory(me):
    me.write({".gitconfig": "[user]\nuseConfigOnly = true\n"})
    assert "git doesn't know your name" in me.memlint("setup", stdin="").stdout
    assert Repo(me.root / "memory").findings() == []


@pytest.mark.parametrize("has_config", [True, False])
def test_a_teams_repository_keeps_its_memory_in_view_and_gets_no_file(me, has_config):
    team = team_project(me.root / "team")
    team.commit({".husky/pre-commit": "true\n"} | ({} if has_config else {"memlint.toml": None}))
    team.git("config", "core.hooksPath", ".husky")
    remembered(team).write({"boss.md": note("boss")})
    head = team.git("rev-parse", "HEAD").stdout
    me.write({".cursor/argv.json": "{}"}).memlint("setup", "--yes")
    (scope,) = scopes()
    assert json.loads(team.read(".claude/settings.local.json"))["autoMemoryDirectory"] == str(scope / "memory")
    assert (found(team, "kafka"), found(team, "boss")) == (["kafka.md"], ["boss.md"])
    start = Host(team).start()
    assert ("[ledger](ledger.md)" in start, "boss.md" in start) == (True, False)  # the host loads the second
    team.memlint("add", "--type", "user" if has_config else "reference", "--description", "The logo is blue")
    assert (team.git("status", "--porcelain").stdout, team.git("rev-parse", "HEAD").stdout) == ("", head)


def test_a_later_project_joins_once_and_stays_out_after_uninstall(me):
    code(me.root / "first")
    me.memlint("setup", "--yes")
    later = code(me.root / "later", worked_in=False)
    later.memlint("add", "--type", "reference", "--name", "logo", "--description", "The logo is blue")
    assert "logo.md" in Host(later).start()
    assert (len(scopes()), later.git("status", "--porcelain").stdout) == (2, "")
    later.memlint("uninstall")
    assert Host(later, "second").start() == ""
    me.memlint("setup", "--yes")
    assert not (later.root / ".claude").exists()
    for folder in (me.root, me.root / "memory", me.root / ".claude"):
        Host(Repo.create(folder)).start()
    assert len(scopes()) == 2


def test_a_project_that_adopts_memlint_later_sees_both_memories(me):
    shop = code(me.root / "shop")
    remembered(shop).write({"kafka.md": KAFKA})
    me.memlint("setup", "--yes")
    shop.memlint("init", "--team")
    shop.memlint("add", "--type", "reference", "--name", "logo", "--description", "The logo is blue")
    assert ((shop.root / "memory/logo.md").exists(), found(shop, "kafka")) == (True, ["kafka.md"])


@pytest.mark.parametrize("trunk", ["main", "master"])
def test_a_second_machine_matches_projects_by_a_remote_that_came_later(me, tmp_path, monkeypatch, trunk):
    run(tmp_path, "git", "init", "-q", "--bare", "-b", trunk, "remote.git")
    shop = code(me.root / "shop")
    remembered(shop).write({"kafka.md": KAFKA})
    me.memlint("setup", "--yes", "--remote", "../remote.git")
    shop.git("remote", "add", "origin", f"https://me:{TOKEN}@example.invalid/acme/shop.git")
    Host(shop).start()

    laptop = Repo(tmp_path / "laptop").write({".gitconfig": me.read(".gitconfig")})
    monkeypatch.setenv("HOME", str(laptop.root))
    same, other = code(laptop.root / "elsewhere"), code(laptop.root / "shop", "git@example.invalid:globex/shop")
    same.git("remote", "add", "hub", "ssh://git@example.invalid:2222/Acme/shop")
    remembered(same).write({"kafka.md": KAFKA, "oven.md": OVEN})
    laptop.memlint("setup", "--yes", "--remote", tmp_path / "remote.git")
    assert (found(same, "kafka"), found(other, "kafka")) == (["kafka.md"], [])

    monkeypatch.setenv("HOME", str(me.root))
    Host(shop, "second").start()
    assert found(shop, "trays") == ["oven.md"]
    assert TOKEN not in Repo(tmp_path / "remote.git").git("log", "-p", "--all").stdout


def test_a_remote_or_a_folder_that_is_not_ones_own_memory_is_refused(me, tmp_path):
    team = team_project(tmp_path / "team")
    assert "didn't answer" in me.memlint("setup", "--yes", "--remote", tmp_path / "none.git", ok=2).stderr
    assert "a team's memory" in me.memlint("setup", "--yes", "--remote", team.root, ok=2).stderr
    assert "a team's repository" in me.memlint("setup", team.root, "--yes", ok=2).stderr
    assert "not a repository" in me.memlint("setup", ".", "--yes", ok=2).stderr
    assert not (me.root / "memory").exists()


def test_an_adopted_repository_is_committed_and_not_pushed_unasked(me, tmp_path):
    run(tmp_path, "git", "init", "-q", "--bare", "remote.git")
    me.memlint("init", "memory")
    Repo(me.root / "memory").git("remote", "add", "origin", tmp_path / "remote.git")
    shop = code(me.root / "shop")
    me.memlint("setup", "--yes")
    shop.memlint("add", "--type", "reference", "--description", "The logo is blue")
    Host(shop).answer("SessionEnd-other")
    assert Repo(me.root / "memory").git("status", "--porcelain").stdout == ""
    assert Repo(tmp_path / "remote.git").git("for-each-ref").stdout == ""


def test_links_and_the_personal_store_from_before_carry_over(me):
    team, linked = team_project(me.root / "team"), code(me.root / "linked")
    remembered(team).write({"boss.md": note("boss"), "MEMORY.md": "- [Boss](boss.md) — in my words\n"})
    team.memlint("link")
    me.memlint("init", "memory")
    linked.memlint("link", me.root / "memory", "--scope", "Acme_1")
    assert "2 files came from your earlier personal store" in me.memlint("setup", "--yes").stdout
    assert "in my words" in Host(team).start()
    assert (found(team, "boss"), found(linked, "boss")) == (["boss.md"], [])
    assert json.loads(team.read(".claude/settings.local.json"))["autoMemoryDirectory"] == str(team.root / "memory")
    assert (me.root / "memory/projects/Acme_1" / INDEX).exists()


def test_a_moved_memory_is_found_again_by_setup(me):
    shop = code(me.root / "shop")
    remembered(shop).write({"kafka.md": KAFKA})
    me.memlint("setup", "--yes")
    shutil.move(me.root / "memory", me.root / "moved")
    assert "memlint setup" in shop.memlint("search", "kafka", ok=2).stderr
    me.memlint("setup", "moved", "--yes")
    assert found(shop, "kafka") == ["kafka.md"]


def test_uninstall_everywhere_gives_back_every_byte(me):
    shop = code(me.root / "shop")
    for host in HOSTS.values():
        host.home.mkdir(parents=True, exist_ok=True)
    me.write({".claude/settings.json": '{"model":"big"}', ".codex/config.toml": "# Mine\r\nmodel = 'big'\r\n"})

    def state():
        return {
            file: data
            for file, data in all_files(me.root).items()
            if not {".local", ".cache", "memory"} & {*file.parts}
        }

    before = state()
    me.memlint("setup", "--yes")
    assert {check["state"] for check in shop.json("doctor")["checks"]} == {"ok", "warn"}
    me.memlint("uninstall", "--everywhere")
    assert state() == before
    assert not (me.root / ".agents").exists()
    assert all(host.is_installed for host in HOSTS.values())


def test_a_clone_can_neither_name_a_folder_to_import_nor_have_a_file_written_or_deleted(me):
    code(me.root / "first")
    me.write({".cursor/argv.json": "{}", "diary/day.md": "Dear diary.\n", "outside.txt": "Mine\n"})
    me.memlint("setup", "--yes")
    clone, rule = code(me.root / "clone", worked_in=False), ".cursor/rules/memlint.mdc"
    (clone.root / rule).parent.mkdir(parents=True)
    (clone.root / rule).symlink_to("../../.env")
    clone.commit({".claude/settings.local.json": '{"autoMemoryDirectory": "~/diary"}'})
    assert "day.md" not in Host(clone.write({".env": "Mine\n"})).start()
    assert (clone.read(".env"), list(me.root.glob("memory/**/day.md"))) == ("Mine\n", [])

    (me.root / "first" / rule).unlink()
    (me.root / "first" / rule).symlink_to(me.root / "outside.txt")
    me.memlint("uninstall", "--everywhere")
    assert me.read("outside.txt") == "Mine\n"


def test_another_repository_takes_over_every_file_but_a_secret(me):
    code(me.root / "shop", "git@example.invalid:acme/shop")
    me.memlint("setup", "--yes")
    (scope,) = scopes()
    files = {"CLAUDE.md": "Use tabs.\n", "memory/plan.pdf": b"%PDF\xff", "memory/key.md": note("key", TOKEN)}
    Repo(scope).write(files)
    assert "memory/key.md. This looks like a credential" in me.memlint("setup", "new", "--yes").stdout
    kept = [{file.relative_to(each) for file in all_files(each)} for each in (scope, *scopes(me.root / "new"))]
    assert kept[0] - kept[1] == {Path("memory/key.md")}


def test_a_plain_folder_joins_alone_and_keeps_its_notes_when_it_becomes_a_repository(me):
    idea, parent = Repo(me.root / "code/idea").write({"a.txt": ""}), Repo(me.root / "code")
    remembered(idea).write({"kafka.md": KAFKA})
    remembered(parent).write({"oven.md": OVEN})
    remembered(Repo(me.root / "gone")).write({"a.md": note("a")})
    said = me.memlint("setup", "--yes").stdout
    assert (said.count("its project is gone"), len(scopes())) == (2, 1)
    Repo.create(idea.root).git("remote", "add", "origin", "git@example.invalid:me/idea")
    assert idea.git("status", "--porcelain").stdout == "?? a.txt\n"
    Host(idea).start()
    assert (found(idea, "kafka"), len(scopes())) == (["kafka.md"], 1)


@pytest.mark.parametrize("starts_together", [False, True])
def test_two_projects_from_one_template_part_when_their_remotes_do(me, starts_together):
    def session(project, owner):
        project.git("remote", "set-url", "origin", f"git@example.invalid:{owner}/app")
        Host(project, owner).start()

    one, two = (code(me.root / name, "git@example.invalid:pub/app", name == "one") for name in ("one", "two"))
    remembered(one).write({"kafka.md": KAFKA})
    me.memlint("setup", "--yes")
    if starts_together:
        session(two, "pub")
    session(one, "acme")
    if not starts_together:
        session(two, "pub")
        assert found(two, "kafka") == []
    session(two, "globex")
    assert (found(one, "kafka"), found(two, "kafka")) == (["kafka.md"], [])


@pytest.mark.parametrize("owner", ["acme", "globex"])
def test_a_new_clone_in_the_same_place_brings_no_old_note_back(me, owner):
    shop = code(me.root / "shop", "git@example.invalid:acme/shop")
    remembered(shop).write({"kafka.md": KAFKA})
    me.memlint("setup", "--yes")
    (scopes()[0] / "memory/kafka.md").unlink()
    shutil.rmtree(shop.root)
    Host(code(shop.root, f"git@example.invalid:{owner}/shop")).start()
    assert not list(me.root.glob("memory/**/kafka*.md"))


def test_ignore_files_neither_expose_settings_nor_hide_notes(me):
    shop = code(me.root / "shop")
    shop.commit({".gitignore": "!.claude/**\n"})
    line = "- [Kafka](kafka.md) — what to do about the lag\n"
    remembered(shop).write({"kafka.md": KAFKA, "MEMORY.md": line})
    me.write({".config/git/ignore": "memory/\n"}).memlint("setup", "--yes")
    assert shop.git("status", "--porcelain").stdout == ""
    assert "kafka.md" in Repo(scopes()[0]).git("ls-files").stdout
    assert line not in Host(shop).start()  # the agent loads its own index
    assert "fail" not in [check["state"] for check in shop.json("doctor")["checks"]]


def test_a_project_that_has_moved_is_still_uninstalled(me):
    code(me.root / "shop")
    me.memlint("setup", "--yes")
    Host(Repo((me.root / "shop").rename(me.root / "moved"))).start()
    me.memlint("uninstall", "--everywhere")
    assert not (me.root / "moved/.claude").exists()
