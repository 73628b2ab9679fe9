"""A result depends on the claim alone: not on the hash seed, the claims before it, the threads or the workers."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from sympy import Dummy, Eq

from checker import verify

from .generator import generate_case
from .traps import TRAPS

ROOT = Path(__file__).parents[2]
_OTHER_RUN = (
    f"import json; from tests.soundness.{Path(__file__).stem} import verify_in_reverse as run; print(json.dumps(run()))"
)
CLAIMS = [
    *(trap[:2] for trap in list(TRAPS.values())[::11]),
    *((case.statement, case.given) for case in map(generate_case, range(30))),
]


def format_result(claim):
    return repr(verify(*claim))


def verify_in_reverse():
    return [format_result(claim) for claim in reversed(CLAIMS)][::-1]


@pytest.fixture(scope="module")
def answers():
    return [format_result(claim) for claim in CLAIMS]


def _run_python(code, hash_seed):
    environment = {**os.environ, "PYTHONHASHSEED": hash_seed}
    return subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, env=environment, timeout=600)


@pytest.mark.slow
def test_another_run_with_another_hash_seed_and_order_agrees(answers):
    assert json.loads(_run_python(_OTHER_RUN, "12345")) == answers


@pytest.mark.slow
def test_threads_agree(answers):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(format_result, CLAIMS)) == answers


def test_a_dummy_is_not_named_at_random():
    before = Dummy._count
    point = verify(Eq(Dummy("d") ** 2, -1, evaluate=False)).counterexample.point
    assert point[0][0] == f"d_{before}"


@pytest.mark.slow
def test_the_number_of_workers_does_not_matter(project):
    chapter = str(ROOT / "derivations" / "mlapp" / "ch02")
    one, two = (project.report(chapter, "--no-cache", "--jobs", jobs)["claims"] for jobs in "12")
    assert one == two
    assert any(claim["verdict"] == "refuted" for claim in one)
