from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memlint.notes.shell.effects import files_changed, files_read, only_looks
from memlint.notes.shell.patterns import matches, read_pattern
from memlint.notes.shell.running import commands_run


def fires(trigger, line):
    return matches(read_pattern(trigger), commands_run(line))


@pytest.mark.parametrize(
    "line",
    [
        "npm install",
        "npm install --save-dev left-pad",
        "npm --prefix web install",
        "cd web && npm install || true",
        "ls; yes | npm install > log 2>&1 &",
        "CI=1 npm install",
        "sudo -u deploy env A=1 timeout 60 /usr/bin/npm install",
        "bash -lc 'cd web; npm install'",
        "sh <<END\nnpm install\nEND",
        'echo "$(npm install)"',
        "TOOL=npm; $TOOL install",
        "for verb in test install; do npm $verb; done",
        'if [ -f x ]; then "npm" install; fi',
        "find . -name package.json -execdir npm install \\;",
        "npm \\\n  install",
        "eval 'npm install'",
        "(npm install)\r\n",
        "bash -euo pipefail -c 'npm i'",
        "A=$(npm install) true",
    ],
)
def test_a_command_is_found_wherever_it_runs(line):
    assert fires("npm install", line)


@pytest.mark.parametrize(
    "line",
    [
        "pnpm install",
        "npm run install",
        "npm installer",
        'git commit -m "stop using npm install"',
        "echo npm install",
        "grep 'a; npm install' README.md",
        "cat > notes.txt <<END\nnpm install\nEND",
        "ls # npm install",
        "command -v npm install",
        "npm test && pip install x",
    ],
)
def test_words_are_no_command(line):
    assert not fires("npm install", line)


@pytest.mark.parametrize(
    ("trigger", "matching", "other"),
    [
        ("git push --force", "git -C api push origin main --force", "git push --force-with-lease"),
        ("git push", "git --no-pager push", "git --no-pager stash push"),
        ("rm -rf", "rm -f -r build", "rm -f build"),
        ("git push * main", "git push -u origin main", "git push origin topic"),
        ("npm run db:*", "npm run db:reset", "npm run build"),
        ("curl * | sh", "curl -fsS example.invalid | sudo sh", "curl example.invalid | jq"),
        ("deploy --env=prod", "./bin/deploy --env prod", "deploy --env=test"),
        ("HUSKY=0 git commit", "HUSKY=0 git commit -m x", "git commit -m x"),
        ("pytest", "uv run --with x python3.12 -m pytest -q", "python -c 'import pytest'"),
        ("sudo pip install", "sudo pip3 install x", "pip install x"),
        ("scripts/reset.sh", "bash ./scripts/reset.sh now", "cat scripts/reset.sh"),
        ("scripts/*", "cd scripts && ./seed", "ls scripts/seed"),
        ("./prod/deploy.sh", "sh prod/deploy.sh", "./staging/deploy.sh"),
        ("python2", "python2.7 x.py", "python3 x.py"),
        ("npm run dev", "npm run -s dev", "npm run build -- --mode dev"),
        ("docker compose down", "docker compose -f a.yml down", "docker compose run migrate down"),
        ("pip install numpy", "pip install pandas numpy", "pip show numpy"),
        ("kubectl --context prod", "kubectl get ns --context=prod", "kubectl --context staging get ns prod"),
        ("git commit --no-verify", "git commit -n", 'git commit -m"done"'),
        ("git push --force main", "git push -f origin main", "git push main"),
        ("cat > .env", "cat <<END > ./.env\nEND", "cat .env"),
        ("npm run dev &", "cd web && npm run dev > log &", "npm run dev"),
        ("pytest | tail", "pytest 2>&1 | tail -5", "pytest > log; tail log"),
        ("*--no-verify*", "git push --no-verify", "git push"),
        ("make deploy", "make build deploy", "make build"),
        ("Bash(terraform apply:*)", "terraform apply -auto-approve", "terraform plan"),
        ("kubectl delete <pod>", "kubectl -n prod delete pod web", "kubectl get pods"),
    ],
)
def test_a_pattern_asks_for_its_own_words_and_no_others(trigger, matching, other):
    assert (fires(trigger, matching), fires(trigger, other)) == (True, False)


@pytest.mark.parametrize(
    ("line", "changed", "read"),
    [
        ("sed -i 's/a/b/' src/a.py", ["src/a.py"], ["src/a.py"]),
        ("sed -i.bak -e s/a/b/ src/*.py", ["src/a.py"], ["src/a.py"]),
        ("cd src && echo x >> a.py 2>/dev/null", ["src/a.py"], []),
        ("(cd src; ls); echo x | tee a.py", ["a.py"], []),
        ('F=src/a.py; perl -pi -e s/a/b/ "$F"', ["src/a.py"], []),
        ("cp new.py src", ["src/new.py"], []),
        ("git mv src/a.py b.py", ["b.py", "src/a.py"], []),
        ("cd src; cd -; pushd src; popd; touch a.py", ["a.py"], []),
        ('cd src && cd "$(mktemp -d)" && touch a.py > "$TMPDIR/x"', [], []),
        ("perl -Ilib -ne print src/a.py; cp -t out src/a.py; cp '' ''", ["out"], []),
        ("git -C src restore a.py; git checkout main -- b.py; git restore --staged c.py", ["b.py", "src/a.py"], []),
        ("rm -r src", ["src", "src/a.py"], []),
        ("sed -n 1,5p src/a.py | grep src/b.py", [], ["src/a.py"]),
        ("echo '> src/a.py' >&2 < in.txt", [], ["in.txt"]),
    ],
)
def test_what_a_line_changes_and_reads(tmp_path, line, changed, read):
    (tmp_path / "src").mkdir()
    (tmp_path / "src/a.py").touch()

    def named(find):
        found = (file for command in commands_run(line) for file in find(command, tmp_path))
        return sorted(file.relative_to(tmp_path).as_posix() for file in found)

    assert (named(files_changed), named(files_read)) == (changed, read)


@pytest.mark.parametrize(
    ("line", "looks"),
    [
        ("git status", True),
        ("rm -r logs", False),
        ("npm version major", False),
        ("docker ps", True),
        ("ls > x", False),
        ("git branch -D x", False),
        ("find -delete", False),
    ],
)
def test_looking_around(line, looks):
    assert only_looks(commands_run(line)[0]) == looks


PIECES = [*"\"'`$(){}<>|&;*=\\\n\0 ", "<<E", "a", "sudo ", "bash -c ", "cd ", "~", "sed -i ", "cp ", "for a in ", "é"]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_line_can_be_read(line):
    commands = commands_run(line)
    files = [
        file for command in commands for find in (files_changed, files_read) for file in find(command, Path("/no"))
    ]
    assert all(file.is_absolute() for file in files)
    assert matches(read_pattern(line), commands) in (True, False)


@pytest.mark.parametrize(
    "line", ["$(" * 5_000 + "npm install" + ")" * 5_000, "a=x; " + "a=$a$a; " * 200 + "npm install"]
)
def test_depth_and_doubling_are_no_way_around_a_trigger(line):
    assert fires("npm install", line)
