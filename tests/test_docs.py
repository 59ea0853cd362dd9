"""The manual stays true: its commands run, its links lead somewhere, and it covers every command."""

import re

import pytest

from memlint.cli.main import COMMANDS
from memlint.notes.anchors import anchors
from memlint.notes.document import Document
from memlint.notes.links import LINK, links
from support import CHECKOUT, note, run

PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").glob("*.md"))]


def script(page):
    return "".join(re.findall(r"(?ms)^```sh\n(.*?)^```$", page.read_text(encoding="utf-8")))


@pytest.mark.parametrize("page", [page for page in PAGES if script(page)], ids=lambda page: page.name)
def test_a_pages_commands_run_in_order(page, tmp_path):
    run(tmp_path, "memlint", "init", "memory")
    run(tmp_path / "memory", "bash", "-e", "-c", script(page), stdin="")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_links_lead_somewhere(page):
    for link in links(Document(page.name, page.read_bytes())):
        if link.kind == LINK:
            target = page.parent / link.target if link.target else page
            assert target.exists(), link
            assert not link.anchor or link.anchor in anchors(Document(target.name, target.read_bytes())), link


@pytest.mark.parametrize("command", [name for names in COMMANDS.values() for name in names])
def test_each_command_has_help_and_is_in_the_manual(command, tmp_path):
    assert any(re.search(rf"(?:memlint |`){command}\b", page.read_text(encoding="utf-8")) for page in PAGES)
    assert f"memlint {command}" in run(tmp_path, "memlint", command, "--help").stdout


def test_the_shell_completes_commands_and_options(tmp_path):
    def complete(line):
        env = {"_MEMLINT_COMPLETE": "bash_complete", "COMP_WORDS": line, "COMP_CWORD": str(line.count(" "))}
        return run(tmp_path, "memlint", env=env).stdout.split()

    assert complete("memlint cu") == ["plain,curate"]
    assert complete("memlint check --stag") == ["plain,--staged"]
    assert complete("memlint rule orp") == ["plain,orphan"]


def test_the_readme_shows_what_a_commit_prints(repo):
    shown = re.search(r"```text\n\$ git commit .*\n((?s:.*?))```", PAGES[0].read_text("utf-8"))[1]
    repo.write({"src/refunds.py": "REFUND_DAYS = 30\n"})
    repo.store(refunds=note("refunds", "Customers have a month: `REFUND_DAYS = 30`.")).memlint("init", "--team")
    repo.commit()
    assert repo.commit({"src/refunds.py": "REFUND_DAYS = 14\n"}).stderr.startswith(shown)
