"""A real forge on loopback: Gitea, with SQLite, in a throwaway folder."""

import json
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from support import AS_A_USER, run

GITEA = shutil.which("gitea")
_PATIENCE = 90
_SETTINGS = """\
WORK_PATH = {folder}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 30000
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
[log]
LEVEL = warn
"""


class Gitea:
    def __init__(self, folder, port):
        self.folder, self.address = folder, f"127.0.0.1:{port}"
        self.api = f"http://{self.address}/api/v1"
        self.command = (*AS_A_USER, GITEA, "--config", folder / "app.ini")  # it refuses to run as root
        self.tokens = {}

    def add_user(self, name):
        account = ("--username", name, "--email", f"{name}@example.invalid", "--random-password")
        run(self.folder, *self.command, "admin", "user", "create", *account, "--must-change-password=false")
        token = ("generate-access-token", "--username", name, "--scopes", "all", "--raw")
        self.tokens[name] = run(self.folder, *self.command, "admin", "user", *token).stdout.split()[-1]

    def url(self, user, repository):
        return f"http://{user}:{self.tokens[user]}@{self.address}/{repository}.git"

    def ask(self, user, method, path, **payload):
        """Call the API. It checks a pull request in the background, and until then says to try again."""
        headers = {"Authorization": f"token {self.tokens[user]}", "Content-Type": "application/json"}
        request = Request(
            f"{self.api}/{path}", json.dumps(payload).encode() if payload else None, headers, method=method
        )
        deadline = time.monotonic() + _PATIENCE
        while True:
            try:
                with urlopen(request, timeout=_PATIENCE) as response:
                    return json.loads(response.read() or "null")
            except HTTPError as error:
                with error:
                    said = error.read().decode()
            assert "try again later" in said.lower(), f"{method} {path}: {said}"
            assert time.monotonic() < deadline, f"{method} {path}: {said}"
            time.sleep(0.2)


@contextmanager
def running_gitea(folder):
    folder.mkdir()
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    (folder / "app.ini").write_text(_SETTINGS.format(folder=folder, port=port))
    gitea = Gitea(folder, port)
    with (folder / "log").open("w") as log:
        server = subprocess.Popen([*gitea.command, "web"], cwd=folder, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + _PATIENCE
        while not _answers(port):
            assert server.poll() is None, (folder / "log").read_text()
            assert time.monotonic() < deadline
            time.sleep(0.1)
        yield gitea
    finally:
        server.kill()
        server.wait()


def _answers(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False
