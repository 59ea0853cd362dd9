"""`import memlint`, as another program uses it."""

import os
from datetime import date

import frontmatter
import pytest

import memlint
from support import INDEX, note, run

TOKEN = "ghp_" + "R7c2Lq9Zx4Tb8Nw1Kd5Vh3Jm6Fs0Yp2Ga4Ue"


def test_a_notes_life_prints_nothing_and_stays_in_its_folder(repo, capfd):
    repo.commit()
    here, there = os.getcwd(), {"project": str(repo.root)}
    memlint.add("reference", "Staging listens on 9090", name="staging", fields={"Tags": ["ops"]}, **there)
    assert memlint.update("memory/staging.md", append="It needs the VPN.", preview=True, **there).diff
    post = memlint.read("staging", **there)
    assert isinstance(post, frontmatter.Post)
    assert (post["tags"], post.content, post.file.state) == (["ops"], "Staging listens on 9090", "fresh")
    repo.commit()
    assert [found.path for found in memlint.route(query="staging", limit=1, **there)] == ["memory/staging.md"]
    assert memlint.search("staging", **there)[0].path == "memory/staging.md"
    assert memlint.log("staging", **there).events[0].action == "added"
    assert memlint.sql("select name from notes where type = 'reference'", **there).rows == [("staging",)]
    memlint.archive("staging", **there)
    assert not memlint.check(**there).fails()
    assert (os.getcwd(), tuple(capfd.readouterr())) == (here, ("", ""))


def test_failures_are_exceptions_and_hold_no_secret(repo):
    with pytest.raises(memlint.NotFound) as missing:
        memlint.read(TOKEN, project=repo.root)
    assert TOKEN not in str(missing.value)
    with pytest.raises(memlint.Refused, match="credential"):
        memlint.add("reference", "The token", TOKEN, project=repo.root)
    with pytest.raises(memlint.MemlintError, match="is not a folder"):
        memlint.check(project=repo.root / "missing")


def test_results_are_masked_even_in_file_names(repo):
    repo.store(**{TOKEN: note("a", f"Use {TOKEN} tomorrow.")})
    results = [job(project=repo.root) for job in (memlint.check, memlint.log, memlint.curate, memlint.report)]
    assert TOKEN not in repr([*results, memlint.read("a", project=repo.root).content])
    for command in ("log", "check", "curate", "sql select(path)from(notes)", "search tomorrow", "blame a"):
        for output in ("text", "json"):
            assert TOKEN not in repo.memlint(*command.split(), "--format", output, ok=None).stdout


def test_options_set_the_day_and_the_stores(repo):
    repo.write({"pages/a.md": note("a", expires="2030-01-01")})
    options = memlint.ProjectOptions(repo.root, stores=["pages"], today=date(2031, 1, 1))
    assert [finding.rule for finding in memlint.check(project=options).findings] == ["expired"]


def test_debugging_times_each_git_command_and_phase(repo):
    repo.store(a=note("a"))
    logged = repo.memlint("check", env={"MEMLINT_DEBUG": "1"}).stderr
    assert all(f" ms  {what}" in logged for what in ("git rev-parse", "git ls-files", "history", "rule secret"))
    assert not repo.memlint("check").stderr


def test_output_is_utf8_whatever_the_locale_and_gits_settings(repo):
    repo.git("config", "user.name", "José")
    repo.commit({"memory/café.md": note("café"), INDEX: "- [café](café.md)\n"})
    repo.git("config", "i18n.logOutputEncoding", "ISO-8859-1")
    repo.git("config", "log.date", "nonsense")
    env = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0", "PYTHONIOENCODING": "latin-1"}
    printed = repo.memlint("log", env=env).stdout
    assert "José" in printed
    assert "memory/café.md" in printed
    assert "no findings" in repo.memlint("check", env=env).stdout


def test_a_failing_git_gives_its_reason(repo):
    repo.store(a=note("a")).git("config", "diff.orderFile", "no-such-order")
    assert "no-such-order" in str(repo.memlint("log", ok=None))


@pytest.mark.parametrize("method", ["spawn", "forkserver"])
@pytest.mark.parametrize("program", [["memlint"], ["python", "-m", "memlint"]])
def test_nothing_of_the_checked_repository_is_imported(repo, tmp_path, method, program):
    trap = f"open({str(tmp_path / 'ran')!r}, 'w')"
    repo.write(dict.fromkeys(["socket.py", "typing.py", "yaml.py", "signal.py", "click.py"], trap))
    repo.write({f"memory/n{i}.md": note(f"n{i}") for i in range(450)})
    (tmp_path / "site").mkdir()
    (tmp_path / "site/sitecustomize.py").write_text(
        f"import multiprocessing\nmultiprocessing.set_start_method({method!r})"
    )
    assert "451 files" in run(repo.root, *program, "check", env={"PYTHONPATH": str(tmp_path / "site")}).stdout
    assert not (tmp_path / "ran").exists()
