"""`verify` against its peers, claim by claim."""

import logging
import multiprocessing
import statistics
import time
from collections.abc import Iterator

import sympy

from benchmarks import peers
from benchmarks.claims import CASES
from benchmarks.expensive_claims import EXPENSIVE_CASES
from benchmarks.processes import measure_sympy_import

_SLOWEST_COUNT = 5
_SUITES = {"common": CASES, "all": [*CASES, *EXPENSIVE_CASES]}

TimedOutcome = tuple[str, float]  # right, wrong or undecided, and the seconds taken


def _measure_engine(engine: str, suite: str) -> list[TimedOutcome]:
    logging.disable()
    check_claim = getattr(peers, engine)
    warmup_symbol = sympy.Symbol("warm")
    check_claim(
        sympy.Eq(sympy.Integral(warmup_symbol, (warmup_symbol, 0, 1)), warmup_symbol, evaluate=False), ()
    )  # imports are not timed
    results = []
    for case in _SUITES[suite]:
        start = time.perf_counter()
        verdict = check_claim(case.claim, case.given)
        seconds = time.perf_counter() - start
        is_correct = (verdict != "refuted") == case.is_true
        results.append(("undecided" if verdict == "undecided" else "right" if is_correct else "wrong", seconds))
    return results


def measure_in_subprocess(engine: str, suite: str = "common") -> list[TimedOutcome]:
    """Measure `engine` in a new process, so that it cannot reuse another engine's entries in SymPy's cache."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(_measure_engine, (engine, suite))


def generate_slowest_table() -> Iterator[str]:
    results = zip(_SUITES["all"], measure_in_subprocess("check_with_checker", "all"), strict=True)
    yield f"| The slowest of {len(_SUITES['all'])} claims | Outcome | Seconds | Times `import sympy` |"
    yield "|---|---|---|---|"
    for case, (outcome, seconds) in sorted(results, key=lambda result: -result[1][1])[:_SLOWEST_COUNT]:
        yield f"| {case.name} | {outcome} | {seconds:.2f} | {seconds / measure_sympy_import():.1f} |"


def generate_peer_table() -> Iterator[str]:
    checker_results = measure_in_subprocess("check_with_checker")
    yield f"| Engine, on {len(CASES)} claims | Right | Wrong | Undecided | Seconds | Our lead | At the median |"
    yield "|---|---|---|---|---|---|---|"
    for name, engine in (
        ("`verify`", None),
        ("SymPy and mpmath", "check_with_sympy"),
        ("Math-Verify", "check_with_math_verify"),
    ):
        results = checker_results if engine is None else measure_in_subprocess(engine)
        counts = (sum(outcome == kind for outcome, _ in results) for kind in ("right", "wrong", "undecided"))
        peer_seconds, checker_seconds = zip(
            *((a[1], b[1]) for a, b in zip(results, checker_results, strict=True) if a[0] == "right"), strict=True
        )
        ratios = [
            f"{aggregate(peer_seconds) / aggregate(checker_seconds):.1f} times" if engine else ""
            for aggregate in (sum, statistics.median)
        ]
        total_seconds = sum(seconds for _, seconds in results)
        yield f"| {name} | {' | '.join(map(str, counts))} | {total_seconds:.1f} | {' | '.join(ratios)} |"
