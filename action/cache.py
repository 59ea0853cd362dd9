"""Which of GitHub's caches a job may restore, and under what key it may save one. action.yml does both.

A cache says what is wrong with each note, so whoever writes one decides what passes. GitHub would hand a pull request
the caches that its own jobs wrote first, so a key is asked for only if the default branch alone has it.
"""

from __future__ import annotations

import json
import os
import shutil
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from api import Api, ApiError

from memlint.storage.build import build_id
from memlint.storage.cache import digest
from memlint.storage.layer import ProjectOptions
from memlint.storage.project import Project

_PARSERS = ("jsonschema", "jsonschema-rs", "pyromark", "pystemmer", "pyyaml")
_OF_A_BRANCH = ("push", "schedule", "workflow_dispatch")  # other events have its ref too, but check out a stranger's


def main() -> None:
    layer = Project.here(ProjectOptions()).main
    if layer.repository is None or layer.cache.folder is None:
        return
    shutil.rmtree(layer.cache.folder, ignore_errors=True)  # a runner that is kept may hold another job's
    api, home = Api(os.environ["GITHUB_API_URL"], os.environ["INPUT_TOKEN"]), f"repos/{os.environ['GITHUB_REPOSITORY']}"
    outputs = {"path": str(layer.cache.folder)}
    with suppress(ApiError):  # without `actions: read`, or without the API, the job is only slower
        about = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes()).get("repository") or api.ask("GET", home)
        if about["private"] or not os.environ.get("INPUT_SHARED"):  # or any fork could read a private layer's policy
            trunk = f"refs/heads/{about['default_branch']}"
            prefix = f"memlint-{build_id()}-{digest(ascii([*map(version, _PARSERS)]))[:8]}-"
            outputs["restore"] = _trusted_key(api, home, prefix, trunk)
            is_on_trunk = (os.environ["GITHUB_REF"], os.environ["GITHUB_SHA"]) == (trunk, layer.repository.head)
            if is_on_trunk and os.environ["GITHUB_EVENT_NAME"] in _OF_A_BRANCH:
                outputs["save"] = f"{prefix}{os.environ['GITHUB_RUN_ID']}-{os.environ['GITHUB_RUN_ATTEMPT']}-end"
    with open(os.environ["GITHUB_OUTPUT"], "a", encoding="utf-8") as file:
        file.writelines(f"{name}={value}\n" for name, value in outputs.items())


def _trusted_key(api: Api, home: str, prefix: str, trunk: str) -> str:
    """Return the key of the trunk's newest cache, or nothing if another ref's cache would answer to it too."""

    def listed(**selection: str) -> Any:
        return api.ask("GET", f"{home}/actions/caches?{urlencode(selection)}")

    # A key matches as a prefix, both here and when it is restored.
    for cache in listed(key=prefix, ref=trunk, sort="created_at", direction="desc")["actions_caches"][:1]:
        if listed(key=cache["key"])["total_count"] == 1:
            return str(cache["key"])
    return ""


if __name__ == "__main__":
    main()
