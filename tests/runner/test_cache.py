import os
from pathlib import Path

import pytest

from checker.runner import cache
from checker.runner.inputs import compute_digest
from checker.runner.tasks import Task, TaskResult


def get_verdicts(project, *arguments):
    return [claim["verdict"] for claim in project.report(*arguments)["claims"]]


def edit_preserving_mtime(path, old, new):
    before = path.stat()
    path.write_text(path.read_text().replace(old, new))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.mark.slow
def test_changed_input_invalidates_entry(project):
    script = project.script("own/a.py", "ex.equal(x + x, 2 * x)")
    module = project.write("nested/_inner.py", "k = 2")
    project.write("nested/_outer.py", "from _inner import k")
    project.script("nested/a.py", "from _outer import k", "ex.equal(x + x, k * x)")
    package = project.write("package/_parts/value.py", "k = 2")
    project.script("package/a.py", "from _parts.value import k", "ex.equal(x + x, k * x)")
    data = project.write("data/k.txt", "2")
    project.script("data/a.py", "ex.equal(x + x, int(open('data/k.txt').read()) * x)")
    project.script("optional/a.py", "try: from _new import k", "except ImportError: k = 2", "ex.equal(x + x, k * x)")
    project.script("listing/a.py", "import os", "ex.equal(x, len(os.listdir('listing')) * x)")
    assert get_verdicts(project, ".", "-j1") == ["proved"] * 6
    assert "6 unchanged" in project.check(".", "-v").stdout
    for path in (script, module, package, data):
        edit_preserving_mtime(path, "2", "3")
    project.write("optional/_new.py", "k = 3")
    project.write("listing/more.txt", "")
    assert get_verdicts(project, ".", "-j1") == ["refuted"] * 6


@pytest.mark.slow
def test_modules_of_one_name_do_not_mix_and_each_user_of_a_module_depends_on_it(project):
    first = project.write("one/_k.py", "k = 2")
    project.write("two/_k.py", "k = 3")
    for name in ("one/a.py", "one/b.py", "two/a.py"):
        project.script(name, "from _k import k", "ex.equal(x + x, k * x)")
    assert get_verdicts(project, ".", "-j1") == ["proved", "proved", "refuted"]
    edit_preserving_mtime(first, "2", "3")
    assert get_verdicts(project, ".", "-j1") == ["refuted"] * 3


@pytest.mark.slow
def test_a_script_that_reads_the_environment_follows_it(project, monkeypatch):
    project.script("a.py", "import os", "ex.equal(x + x, int(os.environ['FACTOR']) * x)")
    for factor, verdict in (("2", "proved"), ("3", "refuted")):
        monkeypatch.setenv("FACTOR", factor)
        assert get_verdicts(project, "a.py") == [verdict]


@pytest.mark.slow
def test_the_gate_is_applied_anew_and_a_cached_run_loads_no_engine(project):
    project.script("a.py", "ex.equal(x + x, erratum(printed=3, correct=2, why='Two.') * x)")
    assert project.check("a.py").returncode == 0
    project.write("pyproject.toml", "[tool.checker]\nstrict = true")
    done = project.python("-P", "-X", "importtime", "-m", "checker", "a.py")
    assert done.returncode == 1 and "1 unchanged" in done.stdout
    assert not any(heavy in done.stderr for heavy in ("sympy", "flint", "checker.engine", "rich", "psutil"))
    assert "unchanged" not in project.check("a.py", "--no-cache").stdout


def test_the_fingerprint_follows_the_engine_and_its_libraries(tmp_path, monkeypatch):
    rule = tmp_path / "engine" / "symbolic" / "rule.py"
    rule.parent.mkdir(parents=True)
    rule.write_text("k = 2")
    site = tmp_path / "site"
    (site / "library-1.0.dist-info").mkdir(parents=True)
    monkeypatch.syspath_prepend(site)
    changes = [
        lambda: None,
        lambda: edit_preserving_mtime(rule, "2", "3"),
        lambda: (site / "library-1.0.dist-info").rename(site / "library-1.1.dist-info"),
        lambda: monkeypatch.setenv("SYMPY_GROUND_TYPES", "python"),
        lambda: monkeypatch.setattr("sys.version", "4.0"),
    ]
    seen = set()
    for change in changes:
        change()
        seen |= {cache.compute_fingerprint(tmp_path / "engine"), cache.compute_fingerprint(tmp_path / "engine")}
    assert len(seen) == len(changes)


@pytest.fixture
def populated_cache(project):
    script = project.write("a.py", "")
    task, store = Task("module:function", script, (1,)), cache.Cache()
    store.store_result(task, TaskResult("verdict", {str(script): compute_digest(str(script))}))
    assert store.load_result(task).value == "verdict"
    return store, task


def test_an_entry_answers_only_its_own_task_under_its_own_fingerprint(populated_cache):
    store, task = populated_cache
    assert store.load_result(Task("module:other", task.path, (1,))) is None
    assert store.load_result(Task(task.function, task.path, (2,))) is None
    store.fingerprint = b"another engine"
    assert store.load_result(task) is None


@pytest.mark.parametrize("damage", [lambda b: b"", lambda b: b[:-5], lambda b: b.replace(b"verdict", b"verdikt")])
def test_a_damaged_entry_is_a_miss(populated_cache, damage):
    store, task = populated_cache
    (file,) = store.directory.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert store.load_result(task) is None


@pytest.mark.slow
def test_unwritable_cache_is_ignored(project, monkeypatch):
    monkeypatch.setenv("CHECKER_CACHE_DIR", str(project.write("a file", "") / "cache"))
    project.script("a.py", "ex.equal(x + x, 2 * x)")
    assert get_verdicts(project, "a.py") == ["proved"]


def test_concurrent_writers_leave_a_complete_entry(populated_cache):
    from concurrent.futures import ThreadPoolExecutor

    store, task = populated_cache

    def write_and_read(number):
        store.store_result(task, TaskResult(str(number % 10) * 100_000))
        reply = store.load_result(task)
        return reply is None or len(set(reply.value)) == 1 or reply.value == "verdict"

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(write_and_read, range(40)))
    assert len(list(store.directory.iterdir())) == 1 and store.load_result(task) is not None


def test_the_cache_is_bounded(populated_cache, monkeypatch):
    store, _ = populated_cache
    monkeypatch.setattr(cache, "MAX_ENTRIES", 3)
    for number in range(6):
        store.store_result(Task("module:function", Path(str(number))), TaskResult(number))
    store.evict_oldest()
    assert len(list(store.directory.iterdir())) == 3


@pytest.mark.slow
def test_script_with_untrackable_inputs_is_not_cached(project):
    project.script("database.py", "import sqlite3", "ex.equal(x + x, 2 * x)")
    project.script("clock.py", "from _clock import time", "ex.equal(x + x, 2 * x)")
    project.write("_clock.py", "import time")
    project.script("process.py", "import os; os.system('exit 0')", "ex.equal(x + x, 2 * x)")
    project.script("existence.py", "import os", "ex.equal(x + x, (3 if os.path.exists('flag') else 2) * x)")
    assert get_verdicts(project, ".", "-j1") == ["proved"] * 4
    assert "(1 unchanged" in project.check(".", "-j1", "-v").stdout
    project.write("flag", "")
    assert get_verdicts(project, "existence.py") == ["refuted"]
