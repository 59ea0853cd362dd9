import os
import sys

import pytest

from memlint.files import has_block
from memlint.git.repository import discover
from memlint.share.driver import register, unregister
from support import BIN, INDEX, note


def diverge(repo, base, ours, theirs):
    repo.commit(base)
    repo.git("switch", "-qc", "other")
    repo.commit(theirs)
    repo.git("switch", "-q", "main")
    repo.commit(ours)
    register(discover(repo.root))


def test_git_merges_an_index_by_entries(repo):
    a, b, c = (f"- [{name}]({name}.md)\n" for name in "abc")
    diverge(repo, {INDEX: a + b}, {INDEX: a}, {INDEX: a + b + c})
    repo.git("merge", "--no-edit", "other")
    assert repo.read(INDEX) == a + c


def test_a_true_conflict_stops_the_merge_with_both_versions_and_no_markers(repo):
    diverge(repo, *({"memory/it's a.md": note("a", f"Port {port}.")} for port in (80, 81, 82)))
    assert "keeps this branch's version" in repo.git("merge", "other", ok=1).stderr
    [copy] = (repo.root / "memory").glob("*.conflict-*.md")
    assert (repo.read("memory/it's a.md"), copy.read_text()) == (note("a", "Port 81."), note("a", "Port 82."))


@pytest.mark.parametrize("python", ["/gone/python", "/bin/false"])
def test_without_the_program_git_merges_as_it_would(repo, monkeypatch, python):
    monkeypatch.setattr(sys, "executable", python)
    diverge(repo, {INDEX: "a\n"}, {INDEX: "a\nmine\n"}, {INDEX: "a\nyours\n"})
    repo.git("merge", "other", ok=1, env={"PATH": os.environ["PATH"].replace(f"{BIN}{os.pathsep}", "")})
    assert repo.read(INDEX) == "a\n<<<<<<< ours\nmine\n=======\nyours\n>>>>>>> theirs\n"


def test_other_markdown_merges_as_git_would(repo):
    names = ("README.md", "CHANGELOG.md", "examples/CLAUDE.md")
    repo.write({".gitattributes": "CHANGELOG.md merge=union\n"})
    diverge(repo, *(dict.fromkeys(names, text) for text in ("a\n", "a\nmine\n", "a\nyours\n")))
    repo.git("merge", "other", ok=1)
    assert ["<<<<<<<" in repo.read(name) for name in names] == [True, False, True]


def test_unregister_restores_what_was_there(repo):
    repo.write({".git/info/attributes": "*.bin binary"})
    repository, config = discover(repo.root), repo.read(".git/config")
    register(repository)
    register(repository)
    assert has_block(repository.common_dir / "info/attributes")
    assert len(unregister(repository)) == 2
    assert (repo.read(".git/info/attributes"), repo.read(".git/config")) == ("*.bin binary", config)
    assert unregister(repository) == []
