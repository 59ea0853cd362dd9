"""A stand-in for GitHub: a bare remote, checkouts as actions/checkout makes them, and its API on loopback."""

import json
import re
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest

from support import CHECKOUT, Repo, note, run

BOT = {"login": "github-actions[bot]", "type": "Bot"}


class GitHubApi(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.server.troubles.get(self.path):
            self.answer(*self.server.troubles[self.path].pop(0))
        elif page := re.fullmatch(r"(/repos/team/memory/issues/7/comments\?per_page=100&page=)(\d+)", self.path):
            rest = self.server.comments[40 * (int(page[2]) - 1) :]  # a server may give fewer than were asked for
            link = f'<http://{self.headers["Host"]}{page[1]}{int(page[2]) + 1}>; rel="next"'
            self.answer(200, rest[:40], {"Link": link} if rest[40:] else {})
        elif self.path.startswith("/repos/team/memory/actions/caches?") and self.server.caches is not None:
            asked = dict(parse_qsl(urlsplit(self.path).query))
            found = [
                {"ref": ref, "key": key}
                for ref, key in reversed(self.server.caches)
                if key.startswith(asked["key"]) and asked.get("ref", ref) == ref
            ]
            self.answer(200, {"total_count": len(found), "actions_caches": found})
        else:
            self.answer(403, {"message": "Resource not accessible by integration"})

    def do_POST(self):
        assert self.path.endswith("/issues/7/comments")
        self.write(len(self.server.comments))

    def do_PATCH(self):
        self.write(int(self.path.removeprefix("/repos/team/memory/issues/comments/")))

    def write(self, number):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["body"]
        if self.server.troubles.get(self.command):
            self.answer(*self.server.troubles[self.command].pop(0))
        elif self.headers["Authorization"] != "Bearer may-write":
            self.answer(403, {"message": "Resource not accessible by integration"})
        else:
            self.server.comments[number : number + 1] = [{"id": number, "user": BOT, "body": body}]
            self.answer(200, self.server.comments[number])

    def answer(self, status, payload, headers=()):
        self.send_response(status)
        for header in dict(headers).items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(json.dumps(payload).encode())

    def log_message(self, *args):
        pass


class Hub:
    def __init__(self, folder, author, server):
        self.folder, self.author, self.comments, self.troubles = folder, author, server.comments, server.troubles
        self.server = server
        self.api = f"http://127.0.0.1:{server.server_port}"
        self.remote = Repo.create(folder / "remote.git", "--bare").root.as_uri()
        self.jobs = 0
        author.store(a=note("a"))
        author.git("push", "-q", self.remote, "main")
        author.git("switch", "-qc", "change")

    def propose(self, files, source="team/memory"):
        """Push to the pull request, as from a fork: only its merge ref reaches the remote. Returns the event."""
        git = self.author.git
        self.author.commit(files)
        git("switch", "-q", "--detach", "main")
        git("merge", "-q", "--no-ff", "--no-edit", "change")
        git("push", "-qf", self.remote, "main", "HEAD:refs/pull/7/merge")
        git("switch", "-q", "change")
        head = git("rev-parse", "HEAD").stdout.strip()
        return {
            "pull_request": {"number": 7, "head": {"sha": head, "repo": {"full_name": source}}, "base": {"ref": "main"}}
        }

    def checkout(self, ref="refs/pull/7/merge"):
        self.jobs += 1
        clone = Repo.create(self.folder / f"job-{self.jobs}" / "work")
        clone.git("remote", "add", "origin", self.remote)
        clone.git("fetch", "-q", "--depth=1", "origin", f"+{ref}:refs/remotes/pull/7/merge")
        clone.git("checkout", "-q", "--detach", "FETCH_HEAD")
        return clone

    def environment(self, clone, event, **inputs):
        temp = clone.root.parent
        (temp / "event.json").write_text(json.dumps(event))
        inputs = {"command": "review", "base": "", "strict": "false", "comment": "true", "token": "may-write"} | inputs
        return {f"INPUT_{name.upper()}": value for name, value in inputs.items()} | {
            "GITHUB_API_URL": self.api,
            "GITHUB_REPOSITORY": "team/memory",
            "GITHUB_EVENT_PATH": str(temp / "event.json"),
            "GITHUB_STEP_SUMMARY": str(temp / "summary.md"),
            "GITHUB_OUTPUT": str(temp / "output"),
            "RUNNER_TEMP": str(temp),
        }

    def act(self, event, clone=None, ok=True, script="run.py", env=(), **inputs):
        clone = clone or self.checkout()
        temp = Repo(clone.root.parent).write({"summary.md": "", "output": ""})
        env = self.environment(clone, event, **inputs) | dict(env)
        log = run(clone.root, sys.executable, CHECKOUT / "action" / script, env=env, ok=ok).stdout
        outputs = dict(line.split("=", 1) for line in temp.read("output").splitlines())
        return SimpleNamespace(log=log, summary=temp.read("summary.md"), outputs=outputs)


@pytest.fixture
def hub(tmp_path, repo):
    with HTTPServer(("127.0.0.1", 0), GitHubApi) as server:
        server.comments, server.troubles, server.caches = [], {}, []
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield Hub(tmp_path, repo, server)
        finally:
            server.shutdown()
