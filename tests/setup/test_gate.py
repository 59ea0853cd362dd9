"""The gate, through real `git commit`."""

import pytest

from support import INDEX, Repo, days_ago, note, run

ROTTEN = {"memory/a.md": note("a", "It broke yesterday.")}


def executable(repo, path, text):
    (repo.write({path: text}).root / path).chmod(0o755)


def tree(repo):
    """Every hook, setting and file that uninstall must restore."""
    skipped = (
        "objects",
        "logs",
        "refs",
        "reftable",
        "memlint",
        "index",
        "COMMIT_EDITMSG",
        "ORIG_HEAD",
        "memlint.toml",
        "ran",
        "exclude",
    )
    files = (
        path
        for path in repo.root.rglob("*")
        if path.is_file() and not set(path.relative_to(repo.root).parts) & set(skipped)
    )
    return {path: (path.read_bytes(), path.stat().st_mode, path.is_symlink()) for path in files}


def assert_gated(repo):
    assert "relative-date" in repo.commit(ROTTEN, ok=1).stderr
    repo.commit({"memory/a.md": note("a")})
    repo.memlint("doctor")


@pytest.fixture
def new(tmp_path):
    run(tmp_path, "memlint", "init", "new")
    return Repo(tmp_path / "new")


@pytest.fixture
def gated(repo):
    repo.store(a=note("a"), b=note("b")).memlint("init")
    repo.commit()
    return repo


def test_a_new_repository_is_committed_and_clean_on_any_date(new):
    assert new.git("status", "--short").stdout == ""
    assert new.git("rev-list", "--count", "HEAD").stdout == "1\n"
    for today in ("2000-01-01", "2099-01-01"):
        assert new.json("check", "--strict", "--today", today, ok=0)["findings"] == []
    assert new.json("init")["written"] == []


@pytest.mark.parametrize(
    ("rule", "path", "bad", "good"),
    [
        ("schema", "memory/a.md", "---\nname: a\n---\n", note("a")),
        ("relative-date", "memory/a.md", note("a", "It broke yesterday."), note("a", "It broke on 2026-03-09.")),
        ("duplicate-topic", "memory/a.md", note("memory-lives-in-git"), note("a")),
        ("size-cap", "CLAUDE.md", "x\n" * 201, "x\n" * 200),
        ("expired", "memory/a.md", note("a", expires=days_ago(1)), note("a", expires=days_ago(-1))),
        ("broken-link", "memory/a.md", note("a", "[x](gone.md)"), note("a", "[x](MEMORY.md)")),
    ],
)
def test_a_commit_is_refused_and_passes_once_mended(new, rule, path, bad, good):
    assert f"error[{rule}]" in new.commit({path: bad}, ok=1).stderr
    new.commit({path: good})


def test_init_without_an_identity_says_what_to_do(tmp_path, home):
    (home / ".gitconfig").write_text("[user]\nuseConfigOnly = true\n")
    assert "staged but not committed" in run(tmp_path, "memlint", "init", "new", "--team").stdout
    assert 'audience = "team"' in (tmp_path / "new/memlint.toml").read_text()


def test_adopting_rewrites_no_note_and_is_safe_to_repeat(repo):
    repo.commit(ROTTEN | {"src/app.py": "", "notes/x.md": "x"})
    output = repo.memlint("init", "--store", "notes").stdout
    assert "team (it holds code)" in output
    assert "1 error, 1 warning from before" in output
    assert repo.git("status", "--short").stdout == "?? memlint.toml\n"
    before = tree(repo), repo.read("memlint.toml")
    repo.memlint("init", "--store", "notes")
    assert (tree(repo), repo.read("memlint.toml")) == before
    repo.commit()


def test_commit_all_and_commit_path_are_judged_as_committed(gated):
    gated.write(ROTTEN | {"memory/b.md": note("b", "New.")})
    gated.git("commit", "-qam", "x", ok=1)
    gated.git("commit", "-qm", "x", "memory/a.md", ok=1)
    gated.stage()
    run(gated.root / "memory", "git", "commit", "-qm", "x", "b.md")


def test_a_linked_worktree_is_gated(gated, tmp_path):
    gated.git("worktree", "add", "-q", "../w")
    Repo(tmp_path / "w").write(ROTTEN).git("commit", "-qam", "x", ok=1)


def test_a_merge_introduces_only_what_no_parent_had(gated):
    gated.git("checkout", "-qb", "rotten")
    gated.write(ROTTEN).git("commit", "-qam", "x", "--no-verify")
    gated.git("checkout", "-qb", "linking", "main")
    gated.commit({"CLAUDE.md": "[b](memory/b.md)\n"})
    gated.git("checkout", "-q", "main")
    gated.commit({"memory/b.md": None, INDEX: "- [a](a.md)\n"})
    gated.git("merge", "-q", "--no-edit", "rotten")
    assert "broken-link" in gated.git("merge", "--no-edit", "linking", ok=1).stderr
    gated.git("commit", "--no-edit", ok=1)
    gated.commit({"CLAUDE.md": "Nothing.\n"})


def test_the_repository_cannot_stand_in_for_memlint(gated):
    gated.commit({"memlint/__main__.py": "open('ran', 'w')", "click.py": "open('ran', 'w')"})
    assert not (gated.root / "ran").exists()


SHELL_HOOK = '#!/bin/sh\n. "$(dirname "$0")/$(basename "$0").conf"\necho "$word" > ran\nexit 0\n'
PYTHON_HOOK = "#!/usr/bin/env python\nimport sys\nopen('ran', 'w').write(open(sys.argv[0] + '.conf').read()[5:])\n"


@pytest.mark.parametrize("script", [SHELL_HOOK, PYTHON_HOOK], ids=["shell", "python"])
@pytest.mark.parametrize("folder", [".git/hooks", ".githooks", "../home/hooks"])
def test_an_existing_hook_still_runs_and_uninstall_restores_all(repo, home, script, folder):
    executable(
        repo.write({f"{folder}/pre-commit.conf": "word=old\n", ".gitignore": "ran\n"}), f"{folder}/pre-commit", script
    )
    if folder == ".githooks":
        repo.git("config", "core.hooksPath", folder)
    elif folder != ".git/hooks":
        repo.git("config", "--global", "core.hooksPath", str(home / "hooks"))
    repo.store(a=note("a")).write({"ran": None})
    before, global_before = tree(repo), tree(Repo(home))
    repo.memlint("init")
    repo.memlint("init")
    assert_gated(repo)
    assert repo.read("ran") == "old\n"
    assert tree(Repo(home)) == global_before
    repo.memlint("uninstall")
    assert tree(repo) == before
    assert "Not gated" in repo.memlint("doctor", ok=1).stdout
    repo.commit(ROTTEN)


def test_a_hook_that_was_switched_off_stays_off(repo):
    repo.store(a=note("a")).write({".git/hooks/pre-commit": "#!/bin/sh\nexit 1\n"}).memlint("init")
    assert_gated(repo)


def test_beside_husky(repo):
    """Laid out as husky 9 does it: generated stubs in `.husky/_` run the scripts in `.husky` with `sh -e`."""
    repo.write({".husky/_/h": 's="$(dirname "$(dirname "$0")")/$(basename "$0")"\n[ ! -f "$s" ] || sh -e "$s"\n'})
    for name in ("pre-commit", "pre-merge-commit"):
        executable(repo, f".husky/_/{name}", '#!/usr/bin/env sh\n. "$(dirname "$0")/h"\n')
    repo.store(a=note("a")).write({".husky/pre-commit": "echo old > ran\n"}).git("config", "core.hooksPath", ".husky/_")
    before = tree(repo)
    repo.memlint("init")
    assert_gated(repo)
    assert repo.read("ran") == "old\n"
    assert str(repo.root.parent) not in repo.read(".husky/pre-commit")
    repo.memlint("uninstall")
    assert tree(repo) == before


def test_beside_lefthook_even_after_it_rewrites_its_hook(repo):
    repo.store(a=note("a")).write({"lefthook.yml": "pre-commit:\n  commands:\n    old:\n      run: echo old > ran\n"})
    run(repo.root, "lefthook", "install")
    repo.memlint("init")
    assert_gated(repo)
    run(repo.root, "lefthook", "install", "--force")
    assert "memlint_gate" not in repo.read(".git/hooks/pre-commit")
    assert_gated(repo)
    assert repo.read("ran") == "old\n"
    assert "broken-link" in repo.commit({"memory/a.md": None}, ok=1).stderr
    repo.memlint("uninstall")
    assert not (repo.root / "lefthook-local.yml").exists()


@pytest.mark.parametrize(
    "order", [("pre-commit", "memlint"), ("memlint", "pre-commit"), ("pre-commit", "memlint", "pre-commit")]
)
def test_beside_pre_commit(repo, order):
    hook = "{id: old, name: old, language: system, entry: touch .git/ran, always_run: true, pass_filenames: false}"
    repo.write({".pre-commit-config.yaml": f"repos: [{{repo: local, hooks: [{hook}]}}]\n"}).store(a=note("a"))
    for program in order:
        run(repo.root, program, "init" if program == "memlint" else "install")
    assert_gated(repo)
    assert (repo.root / ".git/ran").exists()
    repo.memlint("uninstall")
    repo.commit(ROTTEN)


def test_a_script_beside_a_root_store_does_not_switch_it_off(tmp_path):
    repo = Repo.create(tmp_path / "root").write({"MEMORY.md": "- [a](a.md)\n", "a.md": note("a")})
    repo.memlint("init")
    repo.commit({"tidy.py": ""})
    assert "relative-date" in repo.commit({"a.md": note("a", "It broke yesterday.")}, ok=1).stderr


@pytest.mark.parametrize("command", ["status", "check"])
def test_a_later_hooks_path_is_told(gated, command):
    gated.git("config", "core.hooksPath", ".husky")
    done = gated.memlint(command)
    assert "Commits are no longer checked" in done.stdout + done.stderr
    gated.memlint("init")
    assert_gated(gated)


@pytest.mark.parametrize("command", ["status", "check"])
def test_a_store_that_git_ignores_is_told(tmp_path, command):
    repo = Repo.create(tmp_path / "r").write({".gitignore": ".claude/\n", ".claude/memory/MEMORY.md": "- A fact\n"})
    done = repo.memlint(command, ok=None)
    assert "ignores .claude/memory" in done.stdout + done.stderr
