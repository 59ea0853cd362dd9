"""Each command that the page offers, copied into a shell beside a real store."""

import shutil

import pytest

import memlint
from browsing import expect
from support import INDEX, Repo, days_ago, note, run

PLACES_BESIDE = """code => [...code.closest(".task, .group, .bulk.all").querySelectorAll(".subject .path")]
    .map((path) => path.textContent)"""
RUNBOOK = "# Shop\n\n" + "".join(f"## Part {n}\n\n" + f"- A rule of part {n}.\n" * 70 + "\n" for n in range(3))


@pytest.fixture
def neglected(shop):
    """A store whose plan has most kinds of item, with names and words that a shell would misread."""
    notes = {f"done{n}": note(f"done{n}", f"Task {n} is over.", "project", status="resolved") for n in range(5)}
    notes |= {
        "it's $old": note("old", expires="2020-01-01"),
        "nameless": "---\ndescription: Lacks a name\ntype: reference\n---\n\nA fact.\n",
        "bare": "---\nname: bare\n---\n\nAnother fact.\n",
        "colon": note("colon", description="Has: a colon"),
        "lesson": note("lesson", "Never run `npm install` here: use pnpm.", "feedback"),
        "kiln": note("kiln", "The pottery kiln fires glazed stoneware overnight."),
        "gone": note("gone"),
        "pointer": note("pointer", "See [gone](gone.md).", description="About the same"),
        "twin": note("twin", "Said at more length than in the other.", description="About the same"),
    }
    index = shop.read(INDEX) + "".join(f"- [{name}](<{name}.md>)\n" for name in notes)
    inbox = "- The pottery kiln's glazed stoneware needs `$HEAT`; overnight\n- Unrelated to anything\n"
    files = {f"memory/{name}.md": text for name, text in notes.items()}
    shop.commit(files | {INDEX: index, "memory/inbox.md": inbox, "CLAUDE.md": RUNBOOK}, days_ago(1))
    skill = "---\nname: ship\ndescription: Ships\n---\n\nRun `src/tax.py`.\n"
    shop.commit({".claude/skills/ship/SKILL.md": skill, "memory/colon.md": notes["colon"] + "See `src/tax.py`.\n"})
    shop.commit({"memory/gone.md": None, "src/tax.py": None})
    return shop


def offered(tab):
    """Each command of the plan under each filter, with the files of the items that it stands beside."""
    found = {}
    for kind in tab.locator("#view-plan option").evaluate_all("options => options.map((each) => each.value)"):
        tab.get_by_label("Kind of item").select_option(kind)
        for command in tab.locator("#plan-list .command code").all():
            beside = command.evaluate(PLACES_BESIDE)
            found.setdefault(command.text_content(), set()).update(place.split(":")[0] for place in beside)
    return found


def plan_of(repo):
    return {(item.kind, item.path, item.summary) for item in memlint.curate(apart=True, project=repo.root)}


def test_each_command_settles_its_item_and_archives_nothing_unseen(neglected, visit, tmp_path):
    commands, before = offered(visit(neglected, "#plan")), plan_of(neglected)
    assert {command.split()[1] for command in commands} >= {
        "add",
        "check",
        "curate",
        "merge",
        "mv",
        "restore",
        "verify",
    }
    for number, (command, paths) in enumerate(commands.items()):
        copy = Repo(shutil.copytree(neglected.root, tmp_path / f"copy{number}"))
        # `check` also tells of the errors that it can't fix.
        run(copy.root, "sh", "-c", command, ok=None if command.startswith("memlint check") else True)
        settled = {path for _, path, _ in before - plan_of(copy)}
        assert settled, command
        assert settled >= paths, command
        assert "..." not in copy.git("diff").stdout, command
        if "--apply " in command:
            assert set(copy.git("ls-files", "--deleted").stdout.splitlines()) <= paths, command


def test_a_command_for_many_says_all_that_it_does(neglected, visit):
    neglected.commit({"memory/mine.md": note("mine", kind="user", status="resolved")})
    tab = visit(neglected, "#plan")
    everything = tab.locator(".bulk.all")
    mechanical = [item for item in memlint.curate(apart=True, project=neglected.root) if item.mechanical]
    expect(everything).to_contain_text(f"{len(mechanical)} items, 1 of them private and not shown")
    expect(everything).to_contain_text("resolved (6): it archives the note")
    tab.get_by_label("Kind of item").select_option("resolved")
    expect(everything).to_have_count(0)
    expect(tab.locator(".bulk")).to_contain_text("these 6, 1 of them private and not shown, this archives the note")
    expect(tab.locator(".bulk code")).to_have_text("memlint curate --apply resolved")
