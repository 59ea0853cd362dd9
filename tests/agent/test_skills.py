"""The skills name only what the command line has, and their examples run."""

import re
import textwrap

import click
import frontmatter
import pytest

from memlint.cli.main import cli
from support import CHECKOUT, Repo, run

SKILLS = CHECKOUT / "plugin" / "skills"
NAMES = ["checkpoint", "curate", "ingest", "recall", "remember", "wrap-up"]
BLOCK = re.compile(r"^ *```sh\n(.*?)^ *```$", re.M | re.S)
FLAG = re.compile(r"(?<![\w-])--[a-z][\w-]*")

each_skill = pytest.mark.parametrize("name", NAMES)


def text_of(name):
    return (SKILLS / name / "SKILL.md").read_text("utf-8")


def flags_of(command_name):
    command = cli.get_command(click.Context(cli), command_name)
    assert command, f"there is no `memlint {command_name}`"
    return {flag for parameter in command.params for flag in parameter.opts}


def run_examples(name, tmp_path):
    run(tmp_path, "memlint", "init", "project")
    repo = Repo(tmp_path / "project")
    for block in BLOCK.findall(text_of(name)):
        yield repo, run(repo.root, "sh", "-ec", textwrap.dedent(block))


def test_these_are_all_the_skills():
    assert sorted(folder.name for folder in SKILLS.iterdir()) == NAMES


@each_skill
def test_reads_right_in_a_plugin_and_in_a_project(name):
    skill = frontmatter.loads(text_of(name))
    assert skill["name"] == name
    assert "Use " in skill["description"]
    assert len(skill["description"]) <= 1536  # where the host cuts its listing
    assert not re.search(rf"CLAUDE_PLUGIN|/memlint:|[ `]/(?:{'|'.join(NAMES)})\b", skill.content)
    assert not re.search(r"\$(?:\d|ARGUMENTS)|!`", skill.content)  # the host would expand these


@each_skill
def test_stays_in_scope_and_doubts_what_it_recalls(name):
    assert not {"--all", "--store"} & set(FLAG.findall(text_of(name)))
    assert "dated context" in text_of(name)


@each_skill
def test_every_command_and_flag_exists(name):
    text = text_of(name)
    lines = "".join(BLOCK.findall(text)).replace("\\\n", " ").splitlines()
    spans = re.findall(r"`([^`]+)`", BLOCK.sub("", text))
    calls = [call for code in (*lines, *spans) if (call := re.match(r"\s*memlint (\S+)(.*)", code, re.S))]
    assert calls
    for call in calls:
        assert set(FLAG.findall(call[2])) <= flags_of(call[1]), call[0]
    # A flag that stands alone belongs to one of the commands that the skill names.
    assert set(FLAG.findall(text)) <= {flag for call in calls for flag in flags_of(call[1])}


@each_skill
def test_examples_run_and_leave_memory_clean(name, tmp_path):
    *_, (repo, _) = run_examples(name, tmp_path)
    assert repo.findings() == []


def test_a_checkpoint_is_listed_until_it_is_resolved(tmp_path):
    listing = textwrap.dedent(BLOCK.findall(text_of("checkpoint"))[0])
    listed = [
        "memory/handoff-upload-retries.md" in run(repo.root, "sh", "-c", listing).stdout
        for repo, _ in run_examples("checkpoint", tmp_path)
    ]
    assert listed == [False, True, False]
