import pytest
from hooking import Host

import memlint
from support import Repo, note

IN_USE = "Exit code 1\n\x1b[31merror: listen\n  EADDRINUSE\x1b[0m: address in use"


def test_a_command_is_turned_back_once_with_the_note(shop):
    host = Host(shop)
    assert host.before_shell('git commit -m "no npm install"') == ("", "")
    refusal = host.before_shell("cd web && npm install left-pad").refusal
    assert ("memory/pnpm.md" in refusal, "which the lock file is for" in refusal) == (True, True)
    assert host.before_shell("npm install left-pad") == ("", "")
    assert Host(shop, "second").before_shell("npm install", run_in_background=True).refusal


def test_an_enforced_command_is_refused_every_time(shop):
    host = Host(shop)
    assert all("Rebase, and push again." in host.before_shell("git push origin --force").refusal for _ in range(3))
    assert host.before_shell("git push origin") == ("", "")


def test_a_failure_gets_its_fix_once(shop):
    host = Host(shop)
    assert host.shell("npm start", "Exit code 1\nEADDRNOTAVAIL") == ""
    assert "Stop the old server first." in host.shell("npm start", IN_USE)
    assert host.shell("npm start", IN_USE) == ""


@pytest.mark.parametrize(
    "line", ["sed -i s/20/21/ src/billing/tax.py", "cd src && echo >> billing/new.py", "rm -r src"]
)
def test_the_shell_edits_like_any_tool(shop, line):
    assert "whole cents" in Host(shop).before_shell(line).refusal


def test_a_read_is_never_stopped_and_an_enforced_edit_always_is(shop):
    shop.memlint("add", "--update", "cents", "--set", "enforce=true")
    host = Host(shop)
    assert "whole cents" in host.before_shell("head src/billing/tax.py").context
    assert all("is refused" in host.before_edit("src/billing/tax.py").refusal for _ in range(2))
    assert host.before_edit("src/jobs.py") == ("", "")


def test_a_note_can_always_be_corrected(shop):
    shop.write({"memory/frozen.md": note("frozen", paths='["*.md"]', enforce="true")})
    assert Host(shop).before_edit("README.md").refusal
    assert Host(shop).before_edit("memory/frozen.md") == ("", "")


@pytest.mark.parametrize("field", ["status: superseded", "expires: 2020-01-01"])
def test_a_change_on_disk_counts_at_the_next_command(shop, field):
    host = Host(shop)
    assert host.before_shell("git push --force").refusal
    shop.write({"memory/force.md": shop.read("memory/force.md").replace("type:", f"{field}\ntype:")})
    assert host.before_shell("git push --force") == ("", "")
    shop.git("checkout", "memory")
    assert host.before_shell("git push --force").refusal


def test_triggers_as_people_save_them(repo):
    text = note("a", "Use the wrapper.", Commands="gradle build, gradle test", Errors="Permission denied, try again")
    repo.store(a="\ufeff" + text.replace("\n", "\r\n"))
    asked = [{"command": "gradle test"}, {"error": "permission denied, try again"}, {"error": "Permission denied"}]
    assert [len(memlint.route(**question, project=repo.root)) for question in asked] == [1, 1, 0]


def test_add_and_merge_keep_each_trigger_whole(repo):
    repo.store(kept=note("kept", errors="[Disk full]"))
    errors = ("--set", "errors=denied, try again", "--set", "errors=TypeError: x is undefined")
    repo.memlint("add", "--type", "reference", "--name", "new", "--description", "Keys go in the agent", *errors)
    repo.memlint("merge", "new", "--into", "kept")
    expected = ["Disk full", "denied, try again", "TypeError: x is undefined"]
    assert memlint.read("kept", project=repo.root)["errors"] == expected


def test_route_gives_the_hooks_answer(shop):
    (refused,) = shop.json("route", "--command", "sudo git push --force")["results"]
    assert (refused["path"], refused["effect"]) == ("memory/force.md", "refused")
    assert "the output has `Error: listen EADDRINUSE`" in shop.memlint("route", "--error", IN_USE).stdout
    assert "alone" in shop.memlint("route", "--command", "ls", "--query", "tax", ok=2).stderr


@pytest.mark.parametrize(
    ("fields", "problem"),
    [
        ({"commands": '["*"]'}, "matches every command"),
        ({"commands": "git"}, "much of what an agent runs"),
        ({"commands": "[--force]"}, "doesn't start with a program"),
        ({"commands": "[before running the tests]"}, "doesn't start with a program"),
        ({"commands": "['echo \"open']"}, "not a shell command"),
        ({"commands": "['git push.*main']"}, "regular expression"),
        ({"errors": "['Error:']"}, "nearly every failure"),
        ({"errors": "[Exit code 1]"}, "nearly every failure"),
        ({"errors": r"['port \d+ is taken']"}, "regular expression"),
        ({"paths": '["**/*"]'}, "matches every file"),
        ({"paths": "[~/shop/src/jobs.py]"}, "from the project's root"),
        ({"paths": r"['src\jobs.py']"}, "`/` between"),
        ({"paths": "[scr/**]"}, "matches no file"),
        ({"enforce": "true", "errors": "[Disk full]"}, "nothing to refuse"),
    ],
)
def test_a_trigger_that_is_of_no_use_is_a_finding(shop, fields, problem):
    assert shop.found("unusable-trigger") == []
    shop.write({"memory/odd.md": note("odd", **fields)})
    (finding,) = shop.findings("unusable-trigger")
    assert problem in finding.message
    assert memlint.route(command="make", project=shop.root) == memlint.route(error="Error: no", project=shop.root) == []


def test_doctor_notices_hooks_that_skip_the_shell(shop):
    shop.memlint("link")
    settings = ".claude/settings.local.json"
    shop.write({settings: shop.read(settings).replace("Bash|PowerShell|Read", "Read")})
    assert "Run `memlint link`" in shop.memlint("doctor", ok=None).stdout


@pytest.mark.parametrize(
    ("errors", "output", "other"),
    [
        ('["uv: command not found"]', "bash: uv: command not found", "bash: gh: command not found"),
        ("OOM, EPERM", "killed (OOM)", "test_room and filePermissions"),
        ("[429]", "HTTP 429.", "line 1429"),
        ('["relation * does not exist"]', 'relation "orders" does not exist', "the file does not exist"),
        ("|\n  Disk full\n  Quota exceeded", "quota exceeded", "disk exceeded"),
    ],
)
def test_an_error_matches_by_whole_words(repo, errors, output, other):
    repo.store(a=note("a", errors=errors))
    assert [len(memlint.route(error=text, project=repo.root)) for text in (output, other)] == [1, 0]
    assert repo.found("unusable-trigger") == []


def test_an_enforced_note_leaves_room_for_its_remedy_and_its_repair(repo):
    repo.store(uv=note("uv", commands='[pytest, "!uv run", "* --update"]', enforce="true"))
    lines = ("pytest -q", "uv run pytest -q", "memlint add --update uv --set enforce=")
    assert [len(memlint.route(command=line, project=repo.root)) for line in lines] == [1, 0, 0]


def test_brackets_in_a_path_are_a_folders_name(repo):
    repo.store(page=note("page", paths='["app/[id]/*.tsx"]'))
    assert Host(repo).before_edit("app/[id]/page.tsx").refusal


def test_a_slip_in_the_config_lifts_no_refusal(shop):
    host = Host(shop)
    assert host.before_shell("git push -f").refusal
    shop.write({"memlint.toml": "audience = \n"})
    assert "Rebase, and push again." in host.before_shell("git push -f").refusal


def test_worktrees_share_their_notes_and_their_paths(shop):
    shop.memlint("link")
    shop.git("worktree", "add", "-q", "trees/x")
    tree = Repo(shop.root / "trees/x")
    tree.memlint("add", "--type", "reference", "--description", "No deploys", "--set", "commands=make deploy")
    assert "No deploys" in Host(tree).before_shell("make deploy").refusal
    assert Host(tree).before_shell("git push -f").refusal.count("Rebase") == 1
    shop.memlint("add", "--update", "force", "--set", "commands=git push --mirror")
    assert Host(tree).before_shell("git push -f") == ("", "")
    assert "whole cents" in Host(shop, "second").before_edit("trees/x/src/billing/tax.py").refusal


@pytest.mark.parametrize("line", ["rm -rf build && touch src/billing/new.py", "rm -rf build src/billing/tax.py"])
def test_a_large_folder_hides_no_other_file_of_the_line(shop, line):
    shop.write({f"build/{number}.o": "" for number in range(1100)})
    assert "whole cents" in Host(shop).before_shell(line).refusal
