"""The long run. It prints each failure as it occurs, then the counts, and exits 1 if there was a failure."""

import argparse
import sys
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from .generator import KINDS
from .halves import check_seed

_COLUMNS = {
    "claims": lambda outcome: True,
    "true": lambda outcome: outcome.holds is True,
    "false": lambda outcome: outcome.holds is False,
    "proved": lambda outcome: outcome.proved,
    "refuted": lambda outcome: outcome.refuted,
    "neither": lambda outcome: not (outcome.proved or outcome.refuted),
    "failures": lambda outcome: bool(outcome.failure),
}


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.soundness", description=__doc__)
    parser.add_argument("--claims", type=int, default=100_000, help="how many (default: %(default)s)")
    parser.add_argument("--first", type=int, default=0, help="the seed of the first claim (default: 0)")
    parser.add_argument("--kind", choices=KINDS, help="only claims of this kind")
    parser.add_argument("--jobs", type=int, help="processes (default: one a core)")
    options = parser.parse_args()
    seeds = range(options.first, options.first + options.claims)
    counts = defaultdict(Counter)
    with ProcessPoolExecutor(options.jobs) as pool:
        for outcome in pool.map(partial(check_seed, kind=options.kind), seeds, chunksize=50):
            for row in (outcome.kind, "all"):
                counts[row].update(name for name, applies in _COLUMNS.items() if applies(outcome))
            if outcome.failure:
                print(outcome.failure, flush=True)
    print(f"{'kind':<16}", *(f"{name:>8}" for name in _COLUMNS))
    for row in filter(counts.__contains__, (*KINDS, "all")):
        print(f"{row:<16}", *(f"{counts[row][name]:>8}" for name in _COLUMNS))
    return 1 if counts["all"]["failures"] else 0


if __name__ == "__main__":
    sys.exit(main())
