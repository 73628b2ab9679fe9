import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest
from sympy import Eq, Symbol, sqrt

from checker import Normal, let, real, sigmoid, verify, verify_many
from checker.api import batch

x, t = Symbol("x", real=True), real("t")
CASES = [
    (Eq((x + 1) ** 2, x**2 + 2 * x + 1, evaluate=False), "proved"),
    (Eq(sqrt(x**2, evaluate=False), x, evaluate=False), "refuted"),
    ((Eq(sqrt(x**2, evaluate=False), x, evaluate=False), [x > 0]), "proved"),
    (Eq(x, x, evaluate=False), "proved"),  # SymPy would unpickle this as True
    ((sigmoid(t) + sigmoid(-t)).eq(let("c", 1)), "proved"),
    (Normal(0, 1).of(t)(t**2).eq(2), "refuted"),
    ("(a + b)^2 = a^2 + b^2", "refuted"),
    (r"\frac{1", "undecided"),
    (object(), "undecided"),
    (x + 1, "undecided"),
    ((1, 2, 3), "undecided"),
] * 2
CLAIMS, EXPECTED = map(list, zip(*CASES, strict=True))


def get_verdicts(claims, **options):
    return [result.verdict for result in verify_many(claims, **options)]


def test_small_batch_and_shared_premises():
    assert get_verdicts(iter(CLAIMS[:2]), given=x > 0) == ["proved", "proved"]
    assert verify_many([]) == []


@pytest.mark.slow
def test_default_workers_keep_the_order_and_isolate_bad_claims():
    assert get_verdicts(CLAIMS) == EXPECTED


@pytest.mark.slow
def test_dask_cluster():
    distributed = pytest.importorskip("distributed")
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        assert get_verdicts(CLAIMS, executor=client.get_executor()) == EXPECTED


def test_failure_of_a_worker_affects_one_claim(monkeypatch):
    def verify_or_fail(claim, given):
        if claim is (t + 7).eq(7 + t):
            raise MemoryError
        return verify(claim, given)

    monkeypatch.setattr(batch, "verify", verify_or_fail)
    monkeypatch.setattr("checker.runner.batches._BATCHES_PER_CORE", 1)
    monkeypatch.setattr("os.process_cpu_count", lambda: 1)
    with ThreadPoolExecutor(2) as executor:
        verdicts = get_verdicts([(t + k).eq(k + t) for k in range(10)], executor=executor)
    assert verdicts == ["proved"] * 7 + ["undecided"] + ["proved"] * 2


def test_claim_and_result_survive_pickling():
    result = verify(CLAIMS[5])
    assert verify(pickle.loads(pickle.dumps(CLAIMS[5]))) == result == pickle.loads(pickle.dumps(result))
