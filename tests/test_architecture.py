"""Each idea has one home. These fail when code reaches around it."""

import ast
import inspect
import re
import runpy
from graphlib import TopologicalSorter

import grimp
import pytest

import memlint
from support import CHECKOUT

SOURCES = {
    file.relative_to(CHECKOUT).as_posix().removeprefix("memlint/"): ast.parse(file.read_text("utf-8"))
    for folder in ("memlint", "action")
    for file in (CHECKOUT / folder).rglob("*.py")
}
CALLS = {
    path: {ast.unparse(node.func) for node in ast.walk(tree) if isinstance(node, ast.Call)}
    for path, tree in SOURCES.items()
}


def files_calling(pattern):
    return {path for path, calls in CALLS.items() if any(re.fullmatch(pattern, call) for call in calls)}


def outside(files, *homes):
    assert any(file.startswith(homes) for file in files), "the pattern finds nothing, even at home"
    return sorted(file for file in files if not file.startswith(homes))


def test_no_import_goes_in_a_circle_not_even_for_types_or_inside_a_function():
    graph = grimp.build_graph("memlint", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports)


def test_git_runs_only_in_its_package():
    assert not outside(files_calling(r".*\.(git|start_git|call)|Running"), "git/")
    # `doctor` starts memlint itself, to see whether the hooks can.
    assert not outside(files_calling(r"subprocess\..*|os\.(system|popen)"), "git/", "setup/diagnosis.py")


def test_only_apply_saves_a_draft():
    assert not outside(files_calling(r"(.*\.)?(save_writes|Draft)"), "write/apply.py", "memory/draft.py")
    writing = files_calling(r"replace_file|write_json|.*\.(write_text|write_bytes|unlink|rename)")
    assert not [file for file in writing if file.startswith(("write/", "memory/", "rules/", "lint/", "notes/"))]


def test_only_output_prints():
    printing = r"print|(click\.)?(echo|secho|echo_via_pager)|(sys\.std(out|err)|stream)(\.buffer)?\.write"
    assert not outside(files_calling(printing), "render/output.py")
    assert not outside(files_calling(r"sys\.exit|os\.(_exit|chdir)"), "cli/", "__main__", "action/", "storage/workers")


def test_no_renderer_masks_or_escapes_for_itself():
    files = files_calling(r"mask|masked|mask_cached|spell_out|sanitize")
    # Markdown's entities make new characters, after `Output` has looked.
    assert {file for file in files if file.startswith(("render/", "cli/"))} == {
        "render/output.py",
        "render/report/markup.py",
    }


def test_only_its_own_folder_knows_claude_code():
    def knows(tree):
        """Docstrings may: they are the manual of the rules and the commands."""
        docstrings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
        nodes = (node for node in ast.walk(tree) if node not in docstrings)
        return any("claude" in text.lower() for node in nodes for text in vars(node).values() if isinstance(text, str))

    assert not outside({path for path, tree in SOURCES.items() if knows(tree)}, "hosts/claude/", "hosts/__init__.py")


@pytest.mark.parametrize("name", [name for name in memlint.__all__ if name.islower()])
def test_each_function_of_the_api_is_documented_and_discloses_its_result(name):
    function = getattr(memlint, name)
    assert inspect.getdoc(function)
    returned = re.findall(r"(?m)^ +return (.*)", inspect.getsource(function))
    assert returned
    assert all(re.search(r"\b(disclose|masked|_write)\(", value) for value in returned)


def test_the_generated_pages_are_current():
    for file, text in runpy.run_path(CHECKOUT / "docs/generate.py")["pages"]().items():
        assert file.read_text("utf-8") == text, "Run `python docs/generate.py`."


def test_the_manual_stays_short():
    generated = ("api.md", "commands.md", "rules.md")
    pages = [CHECKOUT / "README.md", *(page for page in CHECKOUT.glob("docs/*.md") if page.name not in generated)]
    assert sum(len(page.read_text("utf-8").split()) for page in pages) <= 12_000
