"""The set of values that one coordinate may take."""

from dataclasses import dataclass
from functools import lru_cache

from flint import arb, fmpq

from checker.ir.operators import Op
from checker.ir.relations import IMPLIED_SIGN_COMPARISONS
from checker.numeric.evaluation.values import ONE, ZERO, Infinite, Value, round_to_bits


@dataclass(frozen=True, slots=True)
class Range:
    low: fmpq | None = None
    high: fmpq | None = None
    open_low: bool = False
    open_high: bool = False
    step: int = 0  # 0 for a real number, 1 for an integer, 2 for one of the given parity
    parity: int = 0
    nonzero: bool = False

    def __contains__(self, x: Value) -> bool:
        """For a ball `x`, return whether all of it is in the range."""
        if self.low is not None and not (x > self.low if self.open_low else x >= self.low):
            return False
        if self.high is not None and not (x < self.high if self.open_high else x <= self.high):
            return False
        if self.step and not (type(x) is fmpq and x.q == 1 and x.p % self.step == self.parity):
            return False
        return not self.nonzero or x > 0 or x < 0

    @property
    def is_empty(self) -> bool:
        if self.low is None or self.high is None:
            return False
        return self.low > self.high or (self.low == self.high and self.low not in self)

    def restrict_to(self, relation: Op, bound: Value) -> Range:
        """Return the subset whose values satisfy `relation` (LT, LE, GT or GE) to `bound`."""
        if type(bound) is Infinite:
            return self
        above, strict = relation[0] == "g", relation[1] == "t"
        if type(bound) is arb:
            bound = round_to_bits(
                bound + bound.rad() * (4 if above else -4) + abs(bound) * (1 if above else -1) / 2**70, 72
            )
        if self.step:
            nearest = fmpq(bound.ceil() if above else bound.floor())
            while (strict and nearest == bound) or nearest.p % self.step != self.parity:
                nearest += 1 if above else -1
            bound, strict = nearest, False
        if above and (self.low is None or bound > self.low or (bound == self.low and strict)):
            return Range(bound, self.high, strict, self.open_high, self.step, self.parity, self.nonzero)
        if not above and (self.high is None or bound < self.high or (bound == self.high and strict)):
            return Range(self.low, bound, self.open_low, strict, self.step, self.parity, self.nonzero)
        return self

    def measure_end_distance(self, x: Value) -> Value | None:
        """Return the distance from `x` to the nearer end, or None if the range has no end."""
        distances = [abs(x - end) for end in (self.low, self.high) if end is not None]
        return min(distances, default=None)

    def clamp_step(self, start: fmpq, target: fmpq) -> fmpq:
        """Return `target` clamped to the range. For an open end, move 15/16 of the way from `start` to it."""
        if self.step:
            target = fmpq(round((target - self.parity) / self.step) * self.step + self.parity)
        if self.low is not None and target <= self.low:
            target = self.low + (start - self.low) / 16 if self.open_low else self.low
        if self.high is not None and target >= self.high:
            target = self.high + (start - self.high) / 16 if self.open_high else self.high
        return target if target in self else start


SIGN_FACTS = {fact: op for fact, op in IMPLIED_SIGN_COMPARISONS.items() if op != Op.NE}
REAL, POSITIVE, NONNEGATIVE = Range(), Range(ZERO, open_low=True), Range(ZERO)
NEGATIVE = Range(high=ZERO, open_high=True)


@lru_cache(maxsize=256)
def build_declared_range(facts: tuple[str, ...]) -> Range:
    step = 2 if "even" in facts or "odd" in facts else int("integer" in facts)
    allowed = Range(step=step, parity=int("odd" in facts), nonzero="nonzero" in facts)
    for fact in facts:
        if fact in SIGN_FACTS:
            allowed = allowed.restrict_to(SIGN_FACTS[fact], ZERO)
    return allowed.restrict_to(Op.LT, ONE) if "unit" in facts else allowed
