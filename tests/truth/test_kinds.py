"""Each kind of claim, in many languages: what breaks it, and what only looks as if it did."""

import pytest

import memlint
from support import note

METHOD = "    def count_loaves(self):\n        return 0\n"
TREE = "```\nbakery/\n├── shop/\n│   ├── till.py  # takings\n│   └── routes.py\n└── vans/\n    └── fuel.py\n```"
FILES = dict.fromkeys(("shop/till.py", "shop/routes.py", "vans/fuel.py"), "x = 1\n")
LONG = "".join(f"step_{number} = {number}\n" for number in range(30))


def edit(path, before, after):
    return {path: before}, {path: after}


BROKEN = {
    "python function": ("`count_loaves` counts.", *edit("a.py", "def count_loaves(): ...", ""), "gone from the code"),
    "without backticks": ("Call count_loaves first.", *edit("a.py", "def count_loaves(): ...", ""), "gone"),
    "in a snippet": ("```\ncount_loaves()\n```", *edit("a.py", "def count_loaves(): ...", ""), "gone"),
    "with a date": ("Use `bake_all` (decided 2026-03-01).", *edit("a.py", "def bake_all(): ...", ""), "gone"),
    "of deleting": ("`bake_all` skips rows that were deleted.", *edit("a.py", "def bake_all(): ...", ""), "gone"),
    "in bold": ("**countLoaves** is slow.", *edit("a.ts", "export const countLoaves = () => 1", ""), "gone"),
    "in Chinese": ("库存由count_loaves计算。", *edit("a.py", "def count_loaves(): ...", ""), "gone"),
    "a plain word": ("`tally` counts.", *edit("a.rb", "def tally\nend\n", ""), "gone"),
    "renamed": ("`old_name` runs.", *edit("a.go", "func old_name() {\n}", "func new_name() {\n}"), "now `new_name`"),
    "java": ("`bakeAll()` runs.", *edit("A.java", "  public void bakeAll(int n) {\n  }", ""), "gone"),
    "c#": ("`BakeAll` runs.", *edit("A.cs", "    public async Task BakeAll(int n)\n    {\n    }", ""), "gone"),
    "c": ("`bake_all` runs.", *edit("a.c", "int bake_all(int n)\n{\n}\n", ""), "gone"),
    "shell": ("`bake_all` runs.", *edit("a.sh", "bake_all() {\n  true\n}\n", ""), "gone"),
    "elixir": ("`bake_all` runs.", *edit("a.ex", "  defp bake_all(n), do: n", ""), "gone"),
    "line comment": ("`bake_all` runs.", *edit("a.rs", "fn bake_all() {}", "// fn bake_all() {}"), "gone"),
    "docstring": ("`bake_all` runs.", *edit("a.py", "def bake_all(): ...", '"""\nbake_all was here.\n"""'), "gone"),
    "block comment": (
        "`bakeAll` runs.",
        *edit("a.js", "let a;\nlet b;\nfunction bakeAll() {}\n", "/*\nlet a;\nlet b;\nfunction bakeAll() {}\n*/"),
        "gone",
    ),
    "only in a test": (
        "`bake_all` runs.",
        {"a.py": "def bake_all(): ...", "tests/test_a.py": "assert not hasattr(a, 'bake_all')"},
        {"a.py": ""},
        "only in tests or samples, as in tests/test_a.py:1",
    ),
    "left its file": (
        "`bake_all` is in `a.py`.",
        {"a.py": "def bake_all(): ...", "b.py": ""},
        {"a.py": "", "b.py": "def bake_all(): ..."},
        "has left a.py, and is now in b.py:1",
    ),
    "left its class": (
        "`Shelf.count_loaves` counts.",
        *edit(
            "a.py", f"class Shelf:\n{METHOD}\nclass Van:\n    pass\n", f"class Shelf:\n    pass\n\nclass Van:\n{METHOD}"
        ),
        "no longer part of `Shelf`",
    ),
    "left its impl": (
        "`Shelf::count` counts.",
        *edit("a.rs", "impl Shelf {\n    fn count() {}\n}\n", "impl Shelf {\n}\nimpl Van {\n    fn count() {}\n}\n"),
        "no longer part",
    ),
    "left its receiver": (
        "`Shelf.Count` counts.",
        *edit("a.go", "func (s *Shelf) Count() {}\n", "func (v *Van) Count() {}\ntype Shelf struct{}\n"),
        "no longer part",
    ),
    "config key": ("Set `max_trays`.", *edit("a.yml", "oven:\n  max_trays: 1\n", "oven:\n"), "gone"),
    "dotted key": ("Set `oven.heat`.", *edit("a.toml", "[oven]\nheat = 1\n", "[oven]\n[van]\nheat = 1\n"), "part of"),
    "environment": (
        "Export OVEN_MODE.",
        *edit("a.py", 'os.getenv("OVEN_MODE")', 'os.getenv("BAKE_MODE")'),
        "BAKE_MODE",
    ),
    "node environment": ("Export `OVEN_MODE`.", *edit("a.js", "use(process.env.OVEN_MODE)", ""), "gone"),
    "flag": ("Pass --dry-run.", *edit("a.py", 'p.add_argument("--dry-run")', 'p.add_argument("--try")'), "`--try`"),
    "derived flag": ("Pass `--dry-run`.", *edit("a.rs", "  #[arg(long)]\n  dry_run: bool,\n", ""), "gone"),
    "shell flag": ("Pass `--fast`.", *edit("a.sh", "case $1 in\n  -f|--fast) go ;;\nesac\n", ""), "gone"),
    "npm script": (
        "Run npm run lint.",
        *edit("package.json", '{"scripts": {"lint": "eslint ."}}', '{"scripts": {"check": "eslint ."}}'),
        "now `check`",
    ),
    "make target": ("Run `make -j4 deploy`.", *edit("Makefile", "deploy: all\n\tgo\n", ".PHONY: deploy\n"), "Makefile"),
    "just recipe": ("Run `just bake`.", *edit("justfile", "bake n='1':\n  go\n", ""), "justfile"),
    "value": ("`MAX_TRAYS = 6`", *edit("a.py", "MAX_TRAYS = 6", "MAX_TRAYS = 60"), "a.py:1 has `MAX_TRAYS = 60`"),
    "value in prose": (
        "`MAX_TRAYS` vaut 10,000.",
        *edit("a.rs", "const MAX_TRAYS: u32 = 10_000;", "const MAX_TRAYS: u32 = 5;"),
        "= 5",
    ),
    "value in a table": (
        "| a | b |\n|-|-|\n| `maxTrays` | 6 |",
        *edit("a.json", '{"maxTrays": 6}', '{"maxTrays": 7}'),
        "7",
    ),
    "attribute": ("`maxRows={6}`", *edit("a.tsx", "<A maxRows={6} />", "<A maxRows={7} b={6} />"), "maxRows={7}"),
    "text value": ('`MODE = "fast"`', *edit("a.py", "MODE = 'fast'", "MODE = 'slow'"), "slow"),
    "plain setting": ("We use `port: 8080`.", *edit("a.yml", "port: 8080\n", "port: 9090\n"), "9090"),
    "product": ("`MAX_AGE = 60`", *edit("a.py", "MAX_AGE = 60", "MAX_AGE = 60 * 60"), "60 * 60"),
    "unit": ("`maxAge = 3 * Second`", *edit("a.go", "maxAge = 3 * Second", "maxAge = 3 * Minute"), "Minute"),
    "factor": ("`MAX_AGE` is 5 minutes.", *edit("a.py", "MAX_AGE = 5 * 60", "MAX_AGE = 9 * 60"), "9 * 60"),
    "list": ("`RETRY_ON = [502, 503]`", *edit("a.py", "RETRY_ON = [502, 503]", "RETRY_ON = [502]"), "[502]"),
    "none": ("`MAX_ROWS = 100`", *edit("a.py", "MAX_ROWS = 100", "MAX_ROWS = None"), "None"),
    "address": ('`API_URL = "https://a.test"`', *edit("a.py", 'API_URL = "https://a.test"', 'API_URL = "x"'), '"x"'),
    "default": (
        "`MAX_N` is 3.",
        *edit("a.py", 'MAX_N = int(env("MAX_N", "3"))', 'MAX_N = int(env("MAX_N", "5"))'),
        "5",
    ),
    "flag's default": (
        "`--jobs` is 4.",
        *edit("a.py", 'option("--jobs", default=4)', 'option("--jobs", default=8)'),
        "8",
    ),
    "pinned runtime": ("We run on Node 18.", *edit(".nvmrc", "18\n", "22\n"), ".nvmrc:1 has 22"),
    "dependency": ("We use `express`.", *edit("package.json", '{"express": "^4"}', "{}"), "no longer a dependency"),
    "only in a message": (
        "`bake_all` runs.",
        *edit("a.py", "def bake_all(): ...", 'log("no bake_all today")'),
        "only in",
    ),
    "another alphabet": ("`größe_finden`", *edit("a.py", "def größe_finden(): ...", ""), "gone"),
    "count in Chinese": ("`h/*.py` 共有2个文件。", {"h/a.py": "a", "h/b.py": "b"}, {"h/c.py": "c"}, "now 3"),
    "replaced": ("`load_user`", *edit("a.py", "def load_user(n):\n  1", "def end_order(n):\n  2"), "gone"),
    "define": ("MAX_TRAYS is 6.", *edit("a.h", "#define MAX_TRAYS 6\n", "#define MAX_TRAYS 8\n"), "8"),
    "version": ("We use React 18.", *edit("package.json", '{"react": "^18.2.0"}', '{"react": "^19.0.0"}'), "19"),
    "after a label": ("Limit: `MAX_ROWS = 30`", *edit("a.py", "MAX_ROWS = 30\n", "MAX_ROWS = 14\n"), "14"),
    "after a bold label": ("**Row limit:** MAX_ROWS=30", *edit("a.py", "MAX_ROWS = 30\n", "MAX_ROWS = 14\n"), "14"),
    "after a plain label": ("Limit: MAX_ROWS = 30", *edit("a.py", "MAX_ROWS = 30\n", "MAX_ROWS = 14\n"), "14"),
    "pinned": ("`django==4.2.1`", *edit("requirements.txt", "Django==4.2.1\n", "Django==5.0.1\n"), "5.0.1"),
    "go module": ("It needs gin v1.9.1.", *edit("go.mod", "require gin v1.9.1\n", "require gin v1.10.0\n"), "1.10"),
    "line": ("See `a.py:20`.", *edit("a.py", LONG, "\n" * 9 + LONG), "moved to line 29"),
    "range": ("See a.py:20-22.", *edit("a.py", LONG, "\n" * 9 + LONG), "moved to line 29-31"),
    "inline quote": (
        "`a.py` calls `bake(rye, 2)`.",
        *edit("a.py", "bake(rye, 2)", "bake(rye, 3)"),
        "no longer in a.py",
    ),
    "quoted block": ("```py\n# a.py\nbake(rye, 2)\n```", *edit("a.py", "bake(rye, 2)", "bake(oat, 2)"), "no longer in"),
    "count": ("There are 2 forms in `forms/`.", {"forms/a": "a", "forms/b": "b"}, {"forms/c": "c"}, "now 3"),
    "count of a glob": ("`*.sql`: 2 Dateien", {"a.sql": "a", "db/b.sql": "b", "c.sql": None}, {"c.sql": "c"}, "now 3"),
    "moved folder": ("See `src/old/`.", {"src/old/a.py": "a"}, {"src/old/a.py": None, "lib/a.py": "a"}, "is now lib"),
    "module": ("Run `python -m shop.till`.", *edit("src/shop/till.py", "a", None), "was deleted"),
    "package": ("We use `@acme/ui`.", *edit("package.json", '{"@acme/ui": "^1"}', "{}"), "no longer a dependency"),
    "folder": ("See `src/old/`.", {"src/old/a.py": "a"}, {"src/old/a.py": None}, "was deleted"),
    "path in another script": ("Смотри `код/печь.py`.", *edit("код/печь.py", "a", None), "was deleted"),
    "tree": (TREE, FILES, {"vans/fuel.py": None, "vans/keys.py": "keys"}, "was deleted"),
}
HOLDING = {
    "moved": ("`bake_all` runs.", {"a.py": "def bake_all(): ..."}, {"a.py": "", "b.py": "def bake_all(): ..."}),
    "moved among the tests": (
        "`fake_oven`",
        {"a.py": "def fake_oven(): 1"},
        {"a.py": "", "mocks/b.py": "def fake_oven(): 1"},
    ),
    "a number of other things": ("`forms/` took 2 commits.", {"forms/a": "a", "forms/b": "b"}, {"forms/c": "c"}),
    "never ours": ("`useEffect` runs.", *edit("a.js", "let a", "")),
    "a library's": ("`useEffect` runs twice.", *edit("a.js", "useEffect(() => go())", "")),
    "another program's flag": ("Use `--oneline`.", *edit("a.sh", "git log --oneline\n", "")),
    "only ever a comment": ("`bake_all` runs.", *edit("a.py", "# bake_all\n", "")),
    "a hash in a string": ("`bake_all` runs.", *edit("a.py", "def bake_all(): ...", 'x = "#"; from b import bake_all')),
    "a glob in a string": ("`bakeAll` runs.", *edit("a.js", "function bakeAll() {}", 'f("a/*"); bakeAll(); f("*/")')),
    "inherited": (
        "`Shelf.count_loaves` counts.",
        {"a.py": f"class Shelf:\n{METHOD}"},
        {"a.py": "class Shelf(Store):\n    pass\n", "b.py": f"class Store:\n{METHOD}"},
    ),
    "the same value": ("`MAX_TRAYS = 6000`", *edit("a.py", "MAX_TRAYS = 6000", "MAX_TRAYS: int = 6_000")),
    "a value with a default": ("`MAX_TRAYS = 6`", *edit("a.py", "MAX_TRAYS = 6", 'MAX_TRAYS = int(env("N", "6"))')),
    "a value worked out": ("`MAX_TRAYS = 6`", *edit("a.py", "MAX_TRAYS = 6", "MAX_TRAYS = SHELVES")),
    "the same product": ("`MAX_AGE = 3600`", *edit("a.py", "MAX_AGE = 3600", "MAX_AGE = 60 * 60")),
    "the same in hex": ("`MAX_AGE = 255`", *edit("a.py", "MAX_AGE = 255", "MAX_AGE = 0xFF")),
    "a forbidden value": ("Never set `DEBUG_MODE = True`.", *edit("a.py", "DEBUG_MODE = True", "DEBUG_MODE = False")),
    "a bound": ("`MAX_TRAYS` must be at least 3.", *edit("a.py", "MAX_TRAYS = 3", "MAX_TRAYS = 5")),
    "a setting for one run": ("Run `LOG_LEVEL=debug ./serve`.", *edit("a.sh", "LOG_LEVEL=debug", "LOG_LEVEL=info")),
    "a verb": ("Please make clean commits.", *edit("Makefile", "clean:\n", "")),
    "a time": ("All in `forms/` load in 2 seconds.", {"forms/a": "a", "forms/b": "b"}, {"forms/c": "c"}),
    "a regular expression": ("`bakeAll`", *edit("a.js", "function bakeAll() {}", "f(/\\/*$/)\nfunction bakeAll() {}")),
    "a flag from a parameter": ("`--dry-run`", *edit("a.py", 'add_argument("--dry-run")', "def f(dry_run: bool): 1")),
    "git's flag": ("Avoid `git push --force`.", *edit("a.py", 'add_argument("--force")', "")),
    "a day-first diary": ("## 22.08.2025\n\n`bake_all` runs.", *edit("a.py", "def bake_all(): ...", "")),
    "a patch release": ("We use React 18.", *edit("package.json", '{"react": "^18.2.0"}', '{"react": "^18.3.1"}')),
    "a lower bound": ("It needs React 18+.", *edit("package.json", '{"react": "18"}', '{"react": "19"}')),
    "reformatted": ("`a.py` calls `bake('rye', 2)`.", *edit("a.py", "bake('rye', 2)", 'bake(\n    "rye",\n    2,\n)')),
    "a line nearby": ("See `a.py:20`.", *edit("a.py", LONG, "\n" + LONG)),
    "another number": ("It has 7 steps in `forms/`.", {"forms/a": "a", "forms/b": "b"}, {"forms/c": "c"}),
    "struck out": ("~~`bake_all` runs.~~", *edit("a.py", "def bake_all(): ...", "")),
    "a sketch": ("```\nx = 1\ny = 2\nz = 3\nbake_all()\n```", *edit("a.py", "def bake_all(): ...", "")),
    "a story": ("PR #12 brought `bake_all` (3f2a91c).", *edit("a.py", "def bake_all(): ...", "")),
    "a dated section": ("## 2026-01-05\n\n`bake_all` runs.", *edit("a.py", "def bake_all(): ...", "")),
    "a rename that it tells of": (
        "`old_name` heißt nun `new_name`.",
        *edit("a.py", "def old_name(): 1", "def new_name(): 1"),
    ),
    "no longer tracked": ("See `out/a.json`.", {"out/a.json": "1"}, {"out/a.json": None, ".gitignore": "out/\n"}),
}


def broken_after(repo, body, before, after):
    """What the gate says of the change, and then what `check` says once it is committed."""
    repo.write({path: text for path, text in before.items() if text is not None}).store(a=note("a", body))
    assert not memlint.claims(broken=True, project=repo.root)
    staged = memlint.check(staged=True, project=repo.stage(after).root)
    assert not staged.fails(strict=True)
    repo.commit()
    return [finding.message for finding in staged.findings], memlint.claims(broken=True, project=repo.root)


@pytest.mark.parametrize("case", BROKEN)
def test_a_broken_claim_is_told_at_the_commit_and_ever_after(repo, case):
    *change, words = BROKEN[case]
    (message,), (claim,) = broken_after(repo, *change)
    assert words in message
    assert words in claim.now
    assert claim.broken_by == repo.git("rev-parse", "HEAD").stdout.strip()


@pytest.mark.parametrize("case", HOLDING)
def test_what_is_still_true_or_never_was_a_claim_is_left_alone(repo, case):
    assert broken_after(repo, *HOLDING[case])[1] == []


def test_only_whoever_removes_the_last_use_of_a_name_is_asked_about_it(repo):
    messages, claims = broken_after(repo, *HOLDING["a library's"])
    assert (messages, claims) == (["`useEffect` is no longer in a.js."], [])


def test_a_definition_that_goes_before_its_callers_is_told_at_once(repo):
    repo.write({"a.py": "def bake_all(): ...", "b.py": "bake_all()"}).store(a=note("a", "`bake_all` runs."))
    assert repo.stage({"a.py": ""}).staged() == [("outdated-claim", "warning", "memory/a.md")]


def test_a_file_drawn_in_the_wrong_folder_is_told_as_it_is_written(repo):
    repo.commit({"shop/till.py": "1", "vans/routes.py": "2", "vans/fuel.py": "3"})
    assert ("dead-reference", "warning", "CLAUDE.md") in repo.stage({"CLAUDE.md": TREE}).staged()
    (finding,) = repo.findings("dead-reference")
    assert "it is vans/routes.py" in finding.message


@pytest.mark.parametrize(
    ("case", "mended"),
    [
        ("renamed", "`new_name` runs."),
        ("flag", "Pass --try."),
        ("npm script", "Run npm run check."),
        ("value", "`MAX_TRAYS = 60`"),
        ("value in prose", "`MAX_TRAYS` vaut 5."),
        ("text value", '`MODE = "slow"`'),
        ("product", "`MAX_AGE = 60 * 60`"),
        ("list", "`RETRY_ON = [502]`"),
        ("default", "`MAX_N` is 5."),
        ("version", "We use React 19."),
        ("go module", "It needs gin v1.10.0."),
        ("range", "See a.py:29-31."),
        ("count", "There are 3 forms in `forms/`."),
    ],
)
def test_a_new_name_or_value_is_an_unsafe_fix(repo, case, mended):
    broken_after(repo, *BROKEN[case][:-1])
    assert memlint.fix(project=repo.root).findings == []
    memlint.fix(unsafe=True, project=repo.root)
    assert repo.read("memory/a.md") == note("a", mended)
    assert repo.findings() == []


def test_no_fix_turns_a_ban_on_the_old_name_into_one_on_the_new(repo):
    broken_after(repo, "Do not use `old_name`.", *BROKEN["renamed"][1:3])
    assert memlint.fix(unsafe=True, project=repo.root).findings == []


def test_a_file_saved_on_windows_claims_the_same(repo):
    def windows(text):
        return "\ufeff" + text.replace("\n", "\r\n")

    repo.write({"a.py": windows("MAX_TRAYS = 6\nX = 1\n")}).store(a=windows(note("a", "See:\n`MAX_TRAYS = 6`.")))
    repo.commit({"a.py": windows("MAX_TRAYS = 9\nX = 1\n")})
    memlint.fix(unsafe=True, project=repo.root)
    assert repo.read("memory/a.md") == windows(note("a", "See:\n`MAX_TRAYS = 9`."))


def test_a_secret_in_the_code_is_neither_shown_nor_copied(repo):
    token = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
    messages, claims = broken_after(
        repo, '`API_KEY = "none"`', *edit("a.py", 'API_KEY = "none"', f'API_KEY = "{token}"')
    )
    memlint.fix(unsafe=True, project=repo.root)
    assert claims
    assert token[4:12] not in f"{messages}{claims}{repo.read('memory/a.md')}"
