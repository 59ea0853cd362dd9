import json
import os
import shutil
import sys
from pathlib import Path

import pytest
import yaml

from memlint.errors import MemlintError
from memlint.setup.workflows import parse_origin
from support import CHECKOUT, INDEX, Repo, note, run

ACTIONLINT = shutil.which("actionlint")
URL = "https://example.invalid/tools/memlint.git"
WORKFLOW = ".github/workflows/memlint.yml"


def steps_of(file):
    data = yaml.safe_load(file.read_text())
    return (data.get("runs") or next(iter(data["jobs"].values())))["steps"]


def installed_from(folder, record):
    """An environment in which pip's record of this install says so."""
    files = {"METADATA": "Name: git-memlint\nVersion: 1\n", "direct_url.json": json.dumps(record)}
    Repo(folder / "site/git_memlint-1.dist-info").write(files)
    return {"PYTHONPATH": str(folder / "site")}


@pytest.mark.parametrize(
    ("written", "url", "ref"),
    [
        (URL, URL, "HEAD"),
        ("git+https://me:p@ss@example.invalid/tools/memlint.git@v1.2#egg=x", URL, "v1.2"),
        ("https://a-token@example.invalid/tools/memlint.git?private_token=x", URL, "HEAD"),
        ("git@example.invalid:tools/memlint.git@release/1", "git@example.invalid:tools/memlint.git", "release/1"),
        ("ssh://git:pw@example.invalid:2222/memlint", "ssh://git@example.invalid:2222/memlint", "HEAD"),
        ("git@github.com:OWNER/REPO.git", "https://github.com/OWNER/REPO.git", "HEAD"),
    ],
)
def test_addresses_lose_their_credentials(written, url, ref):
    assert parse_origin(written) == (url, ref)


@pytest.mark.parametrize(
    "written", ["", "../memlint", "--upload-pack=x", f"{URL}/${{{{ secrets.X }}}}", f'{URL}"\nx: y']
)
def test_what_is_no_address_is_refused(written):
    with pytest.raises(MemlintError, match="git URL"):
        parse_origin(written)


def test_init_takes_the_address_of_its_own_install(tmp_path):
    record = {"url": URL.replace("//", "//me:hunter2@"), "vcs_info": {"vcs": "git", "commit_id": "1234e567" * 5}}
    run(tmp_path, "memlint", "init", "new", env=installed_from(tmp_path, record))
    new = Repo(tmp_path / "new")
    assert steps_of(new.root / WORKFLOW)[1]["env"] == {"MEMLINT_URL": URL, "MEMLINT_REF": "1234e567" * 5}
    assert new.git("status", "--porcelain").stdout == ""
    new.memlint("check", "--strict")


def test_a_clone_gives_its_remote_if_it_has_one(tmp_path):
    clone = Repo.create(tmp_path / "clone")
    env = installed_from(tmp_path, {"url": clone.root.as_uri(), "dir_info": {}})
    clone.git("remote", "add", "origin", str(tmp_path / "elsewhere"))
    assert "memlint init --from GIT_URL" in run(tmp_path, "memlint", "init", "without", env=env).stdout
    assert not (tmp_path / "without/.github/workflows").exists()
    clone.git("remote", "set-url", "origin", URL)
    assert URL in run(tmp_path, "memlint", "init", "with", env=env).stdout


def test_an_adopted_repository_gets_workflows_only_when_asked_and_keeps_its_own(repo, tmp_path):
    repo.write({WORKFLOW: "mine\n"}).store(a=note("a"))
    env = installed_from(tmp_path, {"url": URL, "vcs_info": {"vcs": "git", "commit_id": "abc"}})
    assert "install memlint from" not in repo.memlint("init", env=env).stdout
    done = repo.json("init", "--from", URL)
    assert (done["written"], done["kept_workflows"]) == ([".github/workflows/memlint-curate.yml"], [WORKFLOW])
    assert repo.read(WORKFLOW) == "mine\n"


@pytest.mark.skipif(ACTIONLINT is None, reason="actionlint is not installed")
def test_actionlint_passes(tmp_path):
    run(tmp_path, "memlint", "init", "new", "--from", URL)
    # With the action in place, its metadata and the inputs that the workflows pass are checked too.
    Repo(tmp_path / "new").write({".git/memlint-action/action.yml": (CHECKOUT / "action.yml").read_text()})
    env = {"PATH": os.pathsep.join([str(Path(ACTIONLINT).parent), os.environ["PATH"]])}
    assert run(tmp_path / "new", ACTIONLINT, env=env).stdout == ""
    for root in (CHECKOUT, CHECKOUT / "template-repo"):
        assert run(root, ACTIONLINT, *(root / ".github/workflows").iterdir(), env=env).stdout == ""


@pytest.mark.usefixtures("package_index")
def test_the_workflows_own_steps_fetch_install_and_run_memlint(hub, tmp_path):
    published = Repo.create(tmp_path / "published")
    for name in ("action", "memlint", "plugin", "schemas", "template-repo"):
        shutil.copytree(CHECKOUT / name, published.root / name, ignore=shutil.ignore_patterns("__pycache__"))
    published.commit({n: (CHECKOUT / n).read_bytes() for n in ("action.yml", "pyproject.toml", "README.md", "LICENSE")})
    run(tmp_path, "memlint", "init", "new", "--from", published.root.as_uri())
    # Modules that would stop the job, if Python took them from the pull request.
    shadows = dict.fromkeys(("venv.py", "pip.py", "memlint.py"), "raise SystemExit(9)\n")
    event = hub.propose(shadows | {"memory/b.md": note("b"), INDEX: "- [a](a.md)\n- [b](b.md)\n"})
    clone = hub.checkout()
    _, fetch, use = steps_of(tmp_path / "new" / WORKFLOW)
    env = hub.environment(clone, event) | {"GITHUB_ACTION_PATH": str(clone.root / use["uses"])}

    def execute(step, **more):
        run(clone.root, "bash", "-eo", "pipefail", "-c", step["run"], env=env | more)

    execute(fetch, **fetch["env"])
    steps = {step.get("id"): step for step in steps_of(clone.root / use["uses"] / "action.yml")}
    install, act = steps["install"], steps["run"]
    execute(install, PYTHON=sys.executable)
    python = Path(env["GITHUB_OUTPUT"]).read_text().strip().removeprefix("python=")
    assert {name for name in env if name.startswith("INPUT_")} <= act["env"].keys()
    execute(steps["cache"], PYTHON=python)
    execute(act, PYTHON=python)
    assert "+ Facts on b." in hub.comments[0]["body"]

    # The next job's install is another, in another place, and must find this one's cache.
    other = tmp_path / "other"
    run(tmp_path, python, "-m", "pip", "install", "-q", "--no-deps", "--target", other, published.root, env=env)
    run(clone.root, python, "-m", "memlint", "check", env={"PYTHONPATH": str(other), "PYTHONSAFEPATH": "1"})
    assert len(list((clone.root / ".git/memlint/cache").iterdir())) == 1


def gitlab_pipeline():
    return yaml.safe_load((CHECKOUT / "docs/ci.md").read_text().partition("```yaml")[2].partition("```")[0])


def test_the_gitlab_job_in_the_docs(repo):
    job = gitlab_pipeline()["memory-review"]
    env = {"CI_MERGE_REQUEST_DIFF_BASE_SHA": repo.store(a=note("a")).git("rev-parse", "HEAD").stdout.strip()}
    repo.commit({"memory/a.md": None})
    assert "broken-link" in run(repo.root, "sh", "-ec", "\n".join(job["script"]), env=env, ok=1).stdout
    assert "**removed** `memory/a.md`" in repo.read(job["artifacts"]["paths"][0])
    assert json.loads(repo.read(job["artifacts"]["reports"]["codequality"]))[0]["check_name"] == "broken-link"


def test_the_gitlab_jobs_restore_the_default_branchs_cache_and_no_other(repo, tmp_path):
    def job(clone, lines):
        env = {"CI_API_V4_URL": api, "CI_PROJECT_ID": "7", "CI_DEFAULT_BRANCH": "main", "CI_JOB_TOKEN": "t"}
        return run(clone.root, "bash", "-eo", "pipefail", "-c", "\n".join(lines), env=env).stdout

    pipeline, artifacts = gitlab_pipeline(), tmp_path / "api/projects/7/jobs/artifacts/main/raw"
    _, *restore = pipeline[".memlint"]["before_script"]
    api, saving = (tmp_path / "api").as_uri(), pipeline["memory-cache"]
    clone = repo.store(a=note("a")).clone(tmp_path / "clone").write({".git/memlint/cache/planted": ""})
    assert "No cache" in job(clone, restore)
    assert not (clone.root / ".git/memlint/cache").exists()

    job(repo, saving["script"])
    artifacts.mkdir(parents=True)
    shutil.move(repo.root / saving["artifacts"]["paths"][0], artifacts)
    job(clone, restore)
    assert "  parse " not in clone.memlint("check", env={"MEMLINT_DEBUG": "1"}).stderr
    assert "  parse " in clone.memlint("check", "--no-cache", env={"MEMLINT_DEBUG": "1"}).stderr


def test_a_short_hash_is_refused_since_no_runner_could_fetch_it():
    with pytest.raises(MemlintError, match="whole hash"):
        parse_origin("https://example.com/memlint@19ce500")
