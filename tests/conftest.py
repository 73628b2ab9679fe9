import json
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

HEAD = 'from checker import Derivation, d, erratum, real\nx = real("x")\n'


class Project:
    """A user's directory, with the command run in it as a process of its own."""

    def __init__(self, directory: Path):
        self.directory = directory

    def write(self, name, text):
        path = self.directory / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text), encoding="utf-8")
        return path

    def script(self, name, *lines, label="1.1", title="Title"):
        """The first of `lines` is line 4 of the script."""
        return self.write(name, f"{HEAD}ex = Derivation({label!r}, {title!r})\n" + "\n".join(lines) + "\n")

    def python(self, *arguments):
        command = [sys.executable, *arguments]
        return subprocess.run(command, cwd=self.directory, capture_output=True, encoding="utf-8", timeout=300)

    def check(self, *arguments):
        return self.python("-P", "-m", "checker", *arguments)

    def report(self, *arguments):
        done = self.check(*arguments, "--json", "-")
        assert done.stdout, done.stderr
        report = json.loads(done.stdout)
        assert report["exit_code"] == done.returncode
        return report


@pytest.fixture(autouse=True)
def _own_cache_and_no_ci(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("CHECKER_CACHE_DIR", str(tmp_path_factory.getbasetemp() / "cache"))
    monkeypatch.setenv("PYTHONIOENCODING", "utf-8")
    for name in ("GITHUB_ACTIONS", "GITHUB_STEP_SUMMARY", "GITHUB_WORKSPACE", "FORCE_COLOR", "PYTEST_ADDOPTS"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def project(tmp_path, monkeypatch):
    directory = tmp_path / "my prøject"
    directory.mkdir()
    monkeypatch.setenv("CHECKER_CACHE_DIR", str(tmp_path / "cache"))
    return Project(directory)
