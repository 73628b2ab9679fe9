"""Sample points. Each coordinate is drawn with the point's strategy when it is first read."""

from dataclasses import dataclass, field, replace
from random import Random

from flint import fmpq

from checker.numeric.errors import EvaluationError
from checker.numeric.evaluation.values import HALF, ONE, ZERO, Value
from checker.numeric.sampling.patterns import get_pattern_value
from checker.numeric.sampling.ranges import Range

type Slot = tuple[int, tuple[int, ...]]  # the index of a symbol, and an index into its value

_DENOMINATORS = (7, 11, 13, 17, 19, 23)
_ROUND_VALUES = (ZERO, ZERO, ONE, ONE, ONE, fmpq(2), fmpq(2), fmpq(3), HALF)


class InfeasiblePointError(EvaluationError):
    """The point does not meet the declarations or the premises."""


@dataclass(frozen=True)
class SamplingStrategy:
    """A distribution of points. Errors can cancel at equal sizes, at 1 and at positive values, so strategies vary
    these.
    """

    sizes: tuple[int, ...] = (2, 3, 4)  # assigned cyclically, so that sizes are unequal
    negative: float = 0.5  # the fraction of negative values
    decades: tuple[int, ...] = (0,)  # powers of ten by which a value is scaled
    round: float = 0.0  # the fraction of values such as 0, 1 and the ends of a range
    constants: float = 0.0  # the fraction of values at or near a number that the claim mentions
    shared: str = ""  # which coordinates are equal: "all", those of a "symbol", or those at one "index"

    banded: bool = False  # off-diagonal entries are small
    mixed: tuple[SamplingStrategy, ...] = ()  # each symbol is drawn in one of these instead
    patterns: tuple[str, ...] = ()  # keys of PATTERNS, assigned cyclically to the families and matrices
    unbounded_coefficients: bool = False  # the coefficients of uninterpreted functions keep only their signs

    @property
    def is_moderate(self) -> bool:
        return max(map(abs, self.decades)) < 2 and not (self.constants or self.mixed) and max(self.sizes) < 6


@dataclass
class Point:
    strategy: SamplingStrategy
    random: Random
    constants: tuple[fmpq, ...] = ()
    values: dict[Slot, Value] = field(default_factory=dict)
    ranges: dict[Slot, Range] = field(default_factory=dict)  # of the coordinates read since the point was loaded
    shared_values: dict[object, fmpq] = field(default_factory=dict)
    symbol_strategies: dict[int, SamplingStrategy] = field(default_factory=dict)
    drawn_size_count: int = 0
    tight_symbols: dict[int, bool] = field(default_factory=dict)

    def is_tight(self, symbol_index: int) -> bool:
        """Return whether, at this point, the members of a family equal the bounds that its recurrence gives them."""
        if symbol_index not in self.tight_symbols:
            self.tight_symbols[symbol_index] = self.random.random() < 0.5
        return self.tight_symbols[symbol_index]

    def with_values(self, values: dict[Slot, Value]) -> Point:
        return Point(
            self.strategy,
            self.random,
            self.constants,
            self.values | values,
            dict(self.ranges),
            self.shared_values,
            self.symbol_strategies,
            self.drawn_size_count,
        )

    def read_slot(self, slot: Slot, allowed: Range, size: bool = False) -> Value:
        value = self.values.get(slot)
        if value is None or value not in allowed:
            value = self.values[slot] = self._draw_size(allowed) if size else self._draw_for_slot(slot, allowed)
        self.ranges[slot] = allowed
        return value

    def _draw_size(self, allowed: Range) -> fmpq:
        sizes = self.strategy.sizes
        target = fmpq(sizes[self.drawn_size_count % len(sizes)])
        self.drawn_size_count += 1
        if target == 1 and ZERO in allowed and self.random.random() < 0.5:
            return ZERO
        if target in allowed:
            return target
        if allowed.low is not None and target <= allowed.low:
            candidate = allowed.low + allowed.step * self.random.randrange(3)
            return candidate if candidate in allowed else self.draw_value(allowed)
        return target + 1 if target + 1 in allowed else self.draw_value(allowed)

    def _draw_for_slot(self, slot: Slot, allowed: Range) -> fmpq:
        strategy = self.strategy
        if strategy.mixed:
            strategy = self.symbol_strategies.setdefault(slot[0], self.random.choice(strategy.mixed))
        if strategy.patterns and slot[1]:
            value = get_pattern_value(strategy.patterns[slot[0] % len(strategy.patterns)], slot[1], allowed)
            if value is not None:
                return value
            strategy = replace(strategy, shared="symbol")
        if (
            strategy.banded
            and len(set(slot[1])) > 1
            and (small := self.draw_value(allowed, strategy) / 1000) in allowed
        ):
            return small
        if not strategy.shared:
            return self.draw_value(allowed, strategy)
        key = {"all": None, "symbol": slot[0], "index": slot[1]}[strategy.shared]
        if key not in self.shared_values or self.shared_values[key] not in allowed:
            self.shared_values[key] = self.draw_value(allowed, strategy)
        return self.shared_values[key]

    def draw_value(self, allowed: Range, strategy: SamplingStrategy | None = None) -> fmpq:
        if not allowed.is_empty:
            for _ in range(20):
                value = self._draw_candidate(allowed, strategy or self.strategy)
                if value in allowed:
                    return value
        raise InfeasiblePointError

    def _draw_candidate(self, allowed: Range, strategy: SamplingStrategy) -> fmpq:
        uniform = self.random.random
        if strategy.constants and self.constants and uniform() < strategy.constants:
            return self._draw_near_constant(allowed)
        low, high = allowed.low, allowed.high
        is_round = strategy.round and uniform() < strategy.round
        if is_round:
            size = _ROUND_VALUES[int(uniform() * len(_ROUND_VALUES))]
        else:
            denominator = _DENOMINATORS[int(uniform() * len(_DENOMINATORS))]
            size = fmpq(int(denominator * (0.2 + 2.8 * uniform() ** 1.5)) * 2 + 1, 2 * denominator)
        decade = strategy.decades[int(uniform() * len(strategy.decades))]
        if decade:
            size *= fmpq(10) ** decade
        if allowed.step:
            if low is not None and high is not None and high - low < 30:
                return low + int(uniform() * int(high - low + 1))
            size = fmpq(round(size if is_round else size * 3 - 1) if decade >= 0 else int(uniform() * 3))
        signed = -size if uniform() < strategy.negative else size
        if low is None and high is None:
            return signed
        if signed in allowed and (is_round or uniform() < 0.5):
            return signed
        if low is None or high is None:
            return low + size if low is not None else (high or ZERO) - size
        fraction = size / (1 + size) if is_round or decade else fmpq(1 + int(uniform() * 36), 37)
        if (is_round or decade) and uniform() < 0.5:
            fraction = 1 - fraction
        interior_value = low + (high - low) * fraction
        return fmpq(round(interior_value)) if allowed.step else interior_value

    def _draw_near_constant(self, allowed: Range) -> fmpq:
        choose = self.random.choice
        constant = choose(self.constants) * choose((1, 1, -1))
        if allowed.step:
            return fmpq(round(constant * choose((1, 1, 1, 2))) + choose((-1, 0, 1, 2)))
        return constant * (1 + choose((0, 0, 1, -1)) * fmpq(1, 10) ** choose((0, 1, 3, 9)))
