import csv
import io
from datetime import date

import pytest

import memlint
from memlint.errors import MemlintError
from memlint.storage.layer import ProjectOptions
from sessions import FORK, ORIGINAL, TOKEN, copy_samples
from support import note


def rows(repo, query, **options):
    return memlint.sql(query, **options, project=ProjectOptions(repo.root, today=date(2026, 7, 1))).rows


def test_objections_by_industry(repo):
    repo.store(
        a=note("a", industry="manufacturing", objections="[price, downtime]"),
        b=note("b", Industry="manufacturing", objections="price"),
        c=note("c", metadata="{industry: retail, objections: [price]}"),
    )
    query = "select value, count(*) as n from notes, json_each(objections) where industry = 'manufacturing' group by 1"
    assert repo.json("sql", query)["rows"] == [{"value": "downtime", "n": 1}, {"value": "price", "n": 2}]


def test_freshness_and_dates_come_from_git(repo):
    repo.store(date(2025, 6, 1), a=note("a", "First."))
    repo.commit({"memory/a.md": note("a", "Second.")}, date(2026, 1, 2))
    query = "select freshness, age_days, first_commit, last_edit, status from NOTES where file_role = 'note'"
    assert rows(repo, query) == [(0.5, 180, "2025-06-01", "2026-01-02", None)]
    assert 0.5 in rows(repo, "select * from notes where name = 'a'")[0]
    assert rows(repo, "select date, action from events where name = 'a'") == [
        ("2026-01-02", "edited"),
        ("2025-06-01", "added"),
    ]


def test_any_field_is_a_column(repo):
    repo.store(a=note("a", path="mine", role="CTO", tags="x, y", big=10**30, **{"'odd \"key'": 1, "order": "{n: 2}"}))
    query = """select field_path, role, tags, big, "odd ""key", "order" ->> 'n' from notes where name = 'a'"""
    assert rows(repo, query) == [("mine", "CTO", '["x", "y"]', str(10**30), 1, 2)]


def test_links_and_sessions(repo):
    repo.store(a=note("a", "[[b]] and [gone](gone.md)"), b=note("b"))
    query = "select target, written, broken from links where source = 'memory/a.md' order by 2"
    assert rows(repo, query) == [("memory/b.md", "b", 0), (None, "gone.md", 1)]
    copy_samples(repo.root)
    repo.memlint("index")
    assert rows(repo, "select session, prompts, tool_calls, subagents, first_prompt from sessions") == [
        (ORIGINAL, 3, 6, 1, "Move staging to port 9090 and remember why."),
        (FORK, 1, 0, 0, "Try another idea."),
    ]


@pytest.mark.parametrize(
    "query",
    ["delete from notes", "drop table links", "attach 'made.db' as x", "vacuum into 'made.db'", "pragma optimize",
     "select 1; drop table notes", "select load_extension('x')", "select zeroblob(1e9)", "", "select '\0'"],
)  # fmt: skip
def test_it_only_reads(repo, tmp_path, query):
    with pytest.raises(MemlintError):
        rows(repo, query)
    assert not list(tmp_path.rglob("made.db"))


def test_it_cannot_run_for_ever(repo):
    endless = "with recursive n(i) as (select 1 union all select i + 1 from n) select {} from n"
    with pytest.raises(MemlintError, match="stopped after"):
        rows(repo, endless.format("count(*)"), seconds=0.05)
    with pytest.raises(MemlintError, match="LIMIT"):
        rows(repo, endless.format("hex(zeroblob(100000))"), seconds=60)


def test_a_mistake_is_explained_and_costs_no_cache(repo):
    repo.memlint("sql", "select 1")
    caches = sorted(repo.root.glob(".git/memlint/cache/*/facts.sqlite"))
    assert "Did you mean `freshness`?" in repo.memlint("sql", "select freshnes from notes", ok=2).stderr
    assert caches
    assert all(cache.exists() for cache in caches)
    assert "first_commit" in repo.memlint("sql").stdout


def test_cells_stay_text_and_secrets_stay_hidden(repo):
    repo.store(a=note("a", description=f"'=1+1, {TOKEN}'", password="k7Qp2xW9zLm4", offset=-3))
    query = """select description, substr(password, 2) as '@p', "offset", fields from notes where name = 'a'"""
    printed = repo.memlint("sql", query, "--format", "csv").stdout
    header, row = csv.reader(io.StringIO(printed))
    assert (header[1], row[:3]) == ("'@p", ["'=1+1, " + "*" * len(TOKEN), "*" * 11, "-3"])
    assert "Qp2x" not in printed
    assert repo.json("sql", "select x'ff' as a, 1e999 as a")["rows"] == [{"a": "ff", "a_2": "inf"}]


def test_another_scope_shows_not_even_in_a_columns_name(repo):
    files = {f"projects/{scope}/memory/n.md": note("n", **{f"only_{scope}": 1}) for scope in "ab"}
    repo.commit(files | {f"projects/{scope}/memory/MEMORY.md": "- [n](n.md)\n" for scope in "ab"})
    repo.serve_from(None, "a")
    printed = "".join(repo.memlint("sql", f"select * from {table}").stdout for table in ("notes", "links", "events"))
    assert "only_a" in printed
    assert "only_b" not in printed
    assert "projects/b" not in printed
    assert rows(repo, "select sum(only_b) from notes", every_scope=True) == [(1,)]
