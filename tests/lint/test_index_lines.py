"""The line that `--fix` adds for an orphan."""

import pytest

from support import INDEX, note

OTHERS = {"memory/tabs.md": note("tabs", kind="feedback"), "memory/ports.md": note("ports")}
TABS, PORTS = "- [Tabs](tabs.md)\n", "- [Ports](ports.md)\n"
LINE = "- [Late vans](vans.md) — Deliveries leave late\n"


def fixed(repo, index, body="## Problem\n\nCrates.\n"):
    vans = note("Late vans", body, "project", "Deliveries leave late")
    repo.commit(OTHERS | {INDEX: index.replace("*\n", ""), "memory/vans.md": vans})
    repo.memlint("check", "--fix")
    return repo.read(INDEX)


@pytest.mark.parametrize(
    "index",
    [
        f"# Memory\n\n{TABS}{PORTS}*\n",
        f"# Memory\n\n## Projects\n\n{TABS}*\n\n## Reference\n\n{PORTS}",
        f"## Deliveries\n\n{PORTS}*\n\n## Style\n\n{TABS}",
        f"## Other notes\n\n{PORTS}*\n\n## Style\n\n{TABS}",
        f"# Memory\n\n{TABS}*\n\n## Done\n\n{PORTS}",
    ],
)
def test_it_goes_under_a_heading_that_fits(repo, index):
    assert fixed(repo, index) == index.replace("*\n", LINE)


def test_an_empty_section_may_fit(repo):
    index = f"## Project\n\n## Style\n\n{TABS}{PORTS}"
    assert fixed(repo, index) == index.replace("Project\n", f"Project\n\n{LINE}")


@pytest.mark.parametrize("last", ["## Awaiting approval\n\n(none)\n", f"## Network\n\n{PORTS}"])
def test_where_none_fits_it_gets_its_own(repo, last):
    index = f"# Memory\n\n## Style\n\n{TABS}{PORTS}\n{last}"
    assert fixed(repo, index) == f"{index}\n## Notes\n\n{LINE}"


@pytest.mark.parametrize(
    ("body", "title"),
    [("# Vans run late\n\n## Problem\n", "Vans run late"), ("# Problem\n\n# Cure\n", "Late vans"), ("", "Late vans")],
)
def test_its_title_is_the_notes(repo, body, title):
    assert f"[{title}](vans.md)" in fixed(repo, TABS + PORTS, body)


def test_many_orphans_are_numbered_and_kept_with_their_kind(repo):
    kinds = {"a": "feedback", "b": "project", "c": "feedback", "d": "project", "e": "reference"}
    repo.write({f"memory/{name}.md": note(name, kind=kind) for name, kind in kinds.items()})
    repo.write({INDEX: "1. [[a]]\n"}).memlint("check", "--fix", "--strict")
    assert [line[:8] for line in repo.read(INDEX).splitlines()] == [f"{n}. [[{x}]]" for n, x in enumerate("acbde", 1)]


def test_orphans_that_fit_no_heading_share_a_new_one(repo):
    repo.write({f"memory/{name}.md": note(name) for name in "bcd"} | {"memory/a.md": note("a", kind="feedback")})
    repo.write({INDEX: "## Feedback\n\n- [[a]]\n"}).memlint("check", "--fix", "--strict")
    listed = "".join(f"- [[{name}]] — About {name}\n" for name in "bcd")
    assert repo.read(INDEX) == f"## Feedback\n\n- [[a]]\n\n## Notes\n\n{listed}"
