from support import INDEX, note


def test_init_registers_the_merge_driver_and_uninstall_removes_it(repo):
    repo.store(a=note("a")).memlint("init")
    repo.commit()
    for name in ("b", "c"):
        repo.git("switch", "-qc", name, "main")
        repo.commit({f"memory/{name}.md": note(name), INDEX: f"- [a](a.md)\n- [{name}]({name}.md)\n"})
    repo.git("merge", "--no-edit", "b")
    assert sorted(repo.read(INDEX).splitlines()) == [f"- [{name}]({name}.md)" for name in "abc"]

    repo.memlint("uninstall")
    repo.git("reset", "-q", "--hard", "HEAD^")
    assert "CONFLICT" in repo.git("merge", "--no-edit", "b", ok=1).stdout
