"""The sampling strategies, in the order in which they are tried."""

from checker.numeric.sampling.points import SamplingStrategy

# The first points run for every claim. Between them they have both signs, unequal sizes, a size of 1 and one of 4.
PROBE = (
    SamplingStrategy((3, 2, 2, 3)),
    SamplingStrategy((2, 3, 4), negative=0.0),
    SamplingStrategy((4, 1, 2), negative=1.0),
    SamplingStrategy((1, 2, 3), decades=(-1, 0, 1), round=0.3),
)

# For premises or domains that the first strategies miss.
FALLBACK = (
    SamplingStrategy((2, 3), negative=0.0),
    SamplingStrategy((3, 2), negative=0.0, decades=(-1,)),
    SamplingStrategy((2,), round=0.9),
    SamplingStrategy((2, 4, 3), negative=0.0, decades=(0, 1)),
    SamplingStrategy((1,)),
    SamplingStrategy((2, 3), constants=0.6),
    SamplingStrategy((3,), shared="all", round=0.5),
    SamplingStrategy((3, 2, 5), decades=(-2, -1)),
)

# Integrals and series are expensive, so they get few points, none of them extreme.
ESTIMATED = (
    SamplingStrategy((2, 3), decades=(-1, 0), negative=0.7),
    SamplingStrategy((2, 1, 3), round=1.0),
    SamplingStrategy((3, 2), decades=(1, 0)),
    SamplingStrategy((1,), decades=(-1,)),
    SamplingStrategy((2, 4), decades=(1,), negative=0.3),
    SamplingStrategy((2, 3), constants=0.6),
    SamplingStrategy((3, 1, 2), negative=0.8),
    SamplingStrategy((2,), shared="all"),
    SamplingStrategy((5, 2), decades=(-1, 0, 1), round=0.3),
    SamplingStrategy((2, 3), decades=(-2, 0, 0, 2)),
)

# Per-symbol strategies: a nearly sparse table with a uniform one, or a large symbol with a small one.
_CONTRASTING = (
    SamplingStrategy(shared="symbol"),
    SamplingStrategy(decades=(-6, -6, -6, -6, 0)),
    SamplingStrategy(decades=(2,)),
    SamplingStrategy(round=1.0),
)

SEARCH = (
    SamplingStrategy((1,)),
    SamplingStrategy((2, 3), round=1.0),
    SamplingStrategy((5, 2, 3)),
    SamplingStrategy((2, 4, 3), decades=(-1, 0, 1)),
    SamplingStrategy((2, 3), constants=0.7),
    SamplingStrategy((3, 2), decades=(1,)),
    SamplingStrategy((2,), shared="all"),
    SamplingStrategy((2, 1, 3), decades=(-1,), negative=0.2),
    SamplingStrategy((3, 2), shared="index"),
    SamplingStrategy((4,), shared="symbol", banded=True),
    SamplingStrategy((2, 3), decades=(-3, -2, 0, 0, 2, 3)),
    SamplingStrategy((3,), shared="symbol"),
    SamplingStrategy((3, 4, 2), round=0.5),
    SamplingStrategy((2, 3), decades=(2,), negative=0.3),
    SamplingStrategy((2, 3), decades=(-12, -6, 0, 0, 6, 12)),
    SamplingStrategy((2, 6, 3), negative=0.0),
    SamplingStrategy((2, 1), round=1.0, shared="all"),
    SamplingStrategy((2, 3), constants=0.4, round=0.5),
    SamplingStrategy((2, 3), decades=(-9, -4)),
    SamplingStrategy((4, 3), negative=0.9, decades=(0, 1)),
    SamplingStrategy((1, 2), decades=(4, 9, 30, -30)),
    SamplingStrategy((3, 3, 2), mixed=_CONTRASTING),
    SamplingStrategy((5, 4), mixed=_CONTRASTING[:2]),
)

# Magnitudes at which a slowly growing function exceeds a constant.
EXTREME = tuple(
    SamplingStrategy((2,), decades=(power,), negative=fraction) for power in (40, -40, 300) for fraction in (0.0, 1.0)
)

LARGE_SIZES = (7, 9, 13, 24, 60, 150)
