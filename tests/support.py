"""Real repositories and real processes for the tests. `conftest.py` gives each test a throwaway home."""

import json
import os
import subprocess
import sys
from datetime import date, timedelta
from pathlib import Path

import memlint
from memlint.files import write_json
from memlint.memory.view import View
from memlint.storage.layer import ProjectOptions
from memlint.storage.project import Project

CHECKOUT = Path(__file__).parent.parent
BIN = Path(sys.executable).parent
INDEX = "memory/MEMORY.md"
# Root may write anywhere. In a namespace of its own it is an ordinary user, who owns root's files.
AS_A_USER = ("unshare", "--map-user=1000", "--map-group=1000") if os.geteuid() == 0 else ()


def days_ago(days):
    return date.today() - timedelta(days)


def note(name, body=None, kind="reference", description=None, **fields):
    extra = "".join(f"{key}: {value}\n" for key, value in fields.items())
    header = f"---\nname: {name}\ndescription: {description or f'About {name}'}\ntype: {kind}\n{extra}---\n"
    return f"{header}\n{body or f'Facts on {name}.'}\n"


def run(cwd, *argv, ok=True, stdin=None, env=None):
    """With `ok=None` any exit status passes; with a number, only that one."""
    done = subprocess.run(
        argv,
        cwd=cwd,
        input=stdin,
        env=os.environ | (env or {}),
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert ok is None or done.returncode == (0 if ok is True else ok), (
        f"{argv}: {done.returncode}\n{done.stdout}{done.stderr}"
    )
    return done


class Repo:
    def __init__(self, root):
        self.root = root

    @classmethod
    def create(cls, root, *options):
        root.mkdir(parents=True, exist_ok=True)
        run(root, "git", "init", "-q", *options)
        return cls(root)

    def clone(self, root, *options):
        run(self.root, "git", "clone", "-q", *options, self.root.as_uri(), root)
        return Repo(root)

    def git(self, *args, **options):
        return run(self.root, "git", *args, **options)

    def memlint(self, *args, **options):
        return run(self.root, "memlint", *args, **options)

    def json(self, *args, ok=None, env=None):
        return json.loads(self.memlint(*args, "--format", "json", ok=ok, env=env).stdout)

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def write(self, files):
        """Text or bytes for each path, or None to delete it."""
        for path, content in files.items():
            file = self.root / path
            if content is None:
                file.unlink()
            else:
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return self

    def stage(self, files=None):
        self.write(files or {}).git("add", "-A")
        return self

    def commit(self, files=None, when=None, message="Change", ok=True):
        """`when` is a date, or a full timestamp."""
        stamp = f"{when}T12:00:00+00:00" if isinstance(when, date) else when
        env = {"GIT_AUTHOR_DATE": stamp, "GIT_COMMITTER_DATE": stamp} if when else None
        return self.stage(files).git("commit", "-q", "--allow-empty", "-m", message, env=env, ok=ok)

    def store(self, when=None, **notes):
        """Commit notes, given as `name=text`, with an index that lists them."""
        files = {f"memory/{name}.md": text for name, text in notes.items()}
        self.commit(files | {INDEX: "".join(f"- [{name}]({name}.md)\n" for name in notes)}, when)
        return self

    def memory(self, **options):
        return self.view(**options).main

    def serve_from(self, memory, scope):
        """Link this project to a memory repository, or with None to its own, without wiring an agent."""
        write_json(self.project().settings_file, {"memory": memory and str(memory.root), "scope": scope})

    def findings(self, rule=None, **options):
        return [f for f in memlint.check(project=self.view(**options)).findings if rule in (None, f.rule)]

    def found(self, rule, **options):
        """The paths in which a rule fires."""
        return [finding.path for finding in self.findings(rule, **options)]

    def staged(self):
        """What the staged changes introduce, as (rule, severity, path)."""
        return [(f.rule, f.severity, f.path) for f in memlint.check(staged=True, project=self.root).findings]

    def project(self, **options):
        return Project.find(ProjectOptions(self.root, **options))

    def view(self, **options):
        return View(self.project(**options))
