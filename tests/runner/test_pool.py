import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

TRUE = "ex.equal(d(x**2, x), 2 * x)"
FAULTS = {
    "syntax": ("def (:", "SyntaxError"),
    "raises": ("1 / 0", "ZeroDivisionError"),
    "exits": ("import sys; sys.exit(0)", "sys.exit(0)"),
    "interrupts": ("raise KeyboardInterrupt", "KeyboardInterrupt"),
    "reads": ("input()", "EOFError"),
    "aborts": ("import os; os.abort()", "died"),
    "compares": ("ex.holds(x == x)", "=="),
}


@pytest.mark.slow
def test_failure_is_isolated_to_its_script(project):
    for name, (line, _) in FAULTS.items():
        project.script(f"{name}.py", line)
    project.script("vanishes.py", "import os; os._exit(0)")
    project.script("claimless.py")
    project.write("empty.py", "")
    noise = ("import os, sys", "print('noise')", "os.write(1, b'noise')", "os.chdir('..')", "sys.stdout.close()")
    project.script("noisy.py", *noise, TRUE, label="2.1")
    project.script("random.py", TRUE, label="2.2")
    report = project.report(".")
    assert report["exit_code"] == 2
    assert [(claim["exercise"], claim["verdict"]) for claim in report["claims"]] == [
        ("2.1", "proved"),
        ("2.2", "proved"),
    ]
    failures = {failure["file"].removesuffix(".py"): failure for failure in report["failures"]}
    for name, (_, cause) in FAULTS.items():
        assert failures[name]["line"] == 4 and cause in failures[name]["message"], failures[name]
    assert "died" in failures["vanishes"]["message"]
    assert failures["claimless"]["line"] == 3 and "makes no claim" in failures["claimless"]["message"]
    assert "Derivation(" in failures["empty"]["message"]


@pytest.mark.slow
def test_a_hang_is_stopped_at_its_line_even_inside_one_operation(project):
    project.script("loop.py", "pass", "while True: x = x")
    project.script("power.py", "10**10**10")
    project.script("sleep.py", "import time; time.sleep(1000)")
    failures = project.report(".", "--timeout", "2", "--jobs", "3")["failures"]
    assert [(failure["file"], failure["line"]) for failure in failures] == [
        ("loop.py", 5),
        ("power.py", 4),
        ("sleep.py", 4),
    ]
    assert all("--timeout" in failure["message"] for failure in failures)


@pytest.mark.slow
def test_the_memory_limit(project):
    project.script("hog.py", "import time", "kept = b'x' * 400_000_000", "time.sleep(60)")
    project.script("fine.py", TRUE)
    report = project.report(".", "--memory", "250", "--jobs", "1")
    assert "250 MB" in report["failures"][0]["message"] and len(report["claims"]) == 1


@pytest.mark.slow
def test_error_in_a_local_module_names_both_locations(project):
    project.write("_shared.py", "\n\n1 / 0\n")
    project.script("a.py", "import _shared")
    assert "a.py:4: error: ZeroDivisionError: division by zero (in _shared.py, line 3)" in project.check(".").stdout


def is_alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def wait_until(condition):
    for _ in range(1200):
        if condition():
            return True
        time.sleep(0.05)
    return False


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_no_worker_outlives_the_command(project, name):
    project.script(
        "a.py",
        "import os",
        "open('draft', 'w').write(str(os.getpid()))",
        "os.rename('draft', 'pid')",
        "while True: pass",
    )
    command = subprocess.Popen(
        [sys.executable, "-m", "checker", "a.py"],
        cwd=project.directory,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    assert wait_until((project.directory / "pid").exists)
    command.send_signal(getattr(signal, name))
    assert b"Traceback" not in command.communicate(timeout=60)[1]
    assert command.returncode == (-9 if name == "SIGKILL" else 130)
    assert wait_until(lambda: not is_alive(int((project.directory / "pid").read_text())))
