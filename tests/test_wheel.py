import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.mark.slow
def test_the_wheel_holds_the_audits_inside_the_package(project, tmp_path, monkeypatch):
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)  # by way of the source distribution
    site = tmp_path / "site-packages"
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(site)
    assert [name for name in os.listdir(site) if not name.endswith(".dist-info")] == ["checker"]
    scripts = {path.relative_to(ROOT) for path in (ROOT / "derivations").rglob("*.py")}
    assert scripts == {path.relative_to(site / "checker") for path in (site / "checker/derivations").rglob("*.py")}

    monkeypatch.setenv("PYTHONPATH", str(site))
    done = project.check("exercise", "3.6", "--html", "audit.html")
    assert done.returncode == 0, done.stdout + done.stderr
    assert f"bundled with the installed package ({site.resolve() / 'checker' / 'derivations'})" in done.stdout
