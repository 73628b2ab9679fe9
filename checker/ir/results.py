"""The engine's results: plain data, with no terms in it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import ClassVar


class NotebookValue:
    """A value that Jupyter shows as HTML. `checker.api` registers the renderer, which lives in a higher layer."""

    renderers: ClassVar[list[Callable[[NotebookValue], str]]] = []

    def _repr_html_(self) -> str | None:
        return self.renderers[-1](self) if self.renderers else None


class Verdict(StrEnum):
    PROVED = "proved"
    NUMERIC = "numeric"
    REFUTED = "refuted"
    UNDECIDED = "undecided"

    @property
    def holds(self) -> bool:
        return self in (Verdict.PROVED, Verdict.NUMERIC)


@dataclass(frozen=True)
class Formula:
    """A formula, typeset as LaTeX and as plain text."""

    latex: str
    text: str


@dataclass(frozen=True)
class Plot:
    """Both sides as one variable of a counterexample moves; None where a side is undefined."""

    variable: str
    at: float
    xs: tuple[float, ...]
    lhs: tuple[float | None, ...]
    rhs: tuple[float | None, ...]


@dataclass(frozen=True)
class RestatedPoint:
    """A counterexample's point in the symbols that a reader sees, and a `note` on the variables that it omits."""

    point: tuple[tuple[str, str], ...]
    note: str = ""
    primed_copies: tuple[
        tuple[str, str], ...
    ] = ()  # each name that the engine primed for a second point, and its original


@dataclass(frozen=True)
class Counterexample:
    """A point that meets every premise, and both sides there.

    A point lists each symbol's name and its value as text: `3`, `1/2`, `[1, 2]`, `[[1, 0], [0, 1]]`.
    An ill-formed formula has no point and no sides, only its note.
    """

    point: tuple[tuple[str, str], ...] = ()
    lhs: str = ""
    rhs: str = ""
    note: str = ""
    certified: bool = True  # False where it rests on an error estimate (quadrature, series, limits, differences)
    plot: Plot | None = None
    restated: RestatedPoint | None = None

    def __str__(self) -> str:
        where = ", ".join(f"{name} = {value}" for name, value in self.point)
        sides = f"the left side is {self.lhs} and the right side is {self.rhs}" if self.lhs else ""
        location = f"at {where}, {sides}" if where and sides else sides or (where and f"at {where}")
        return "; ".join(part for part in (location, self.note) if part)


@dataclass(frozen=True)
class Evidence:
    """The result of numeric evaluation."""

    counterexample: Counterexample | None = None
    points: int = 0  # the number at which the claim held
    sizes: tuple[int, ...] = ()  # the values that sizes took
    digits: int = 0  # the minimum number to which the sides agreed
    quadrature: bool = False
    feasible: bool = False  # a point meets the premises, and no side was found to be undefined there
    domain: tuple[str, ...] = ()  # conditions that points inside the premises needed for both sides to be defined
    doubt: str = ""  # why the points do not suffice for `numeric`, and what the author can do; empty if they do


@dataclass(frozen=True)
class ProofRow:
    """A formula of an explanation. If it starts with a relation, it continues the row before it."""

    latex: str
    text: str
    rule: str  # the rule that leads to the formula, or what the formula is if it starts a chain
    used_formulas: tuple[Formula, ...] = ()  # the premises and definitions that the rule uses

    @property
    def uses(self) -> tuple[str, ...]:
        return tuple(formula.text for formula in self.used_formulas)


@dataclass(frozen=True)
class Proof:
    """The method, steps and side conditions of a symbolic proof."""

    method: str
    steps: tuple[str, ...] = ()
    conditions: tuple[str, ...] = ()  # each follows from the premises
    domain: tuple[str, ...] = ()  # where both sides are defined, if that is narrower than the premises
    needs_agreement: bool = False  # the proof relies on SymPy, and is accepted only if evaluation agrees
    row_source: Callable[[], tuple[ProofRow, ...]] | tuple[ProofRow, ...] = field(default=(), compare=False, repr=False)

    @cached_property
    def rows(self) -> tuple[ProofRow, ...]:
        """The explanation of the proof. Unless `row_source` holds the rows, it builds them on first access."""
        return self.row_source() if callable(self.row_source) else self.row_source


@dataclass(frozen=True)
class RightAnswer:
    """What the left side of a refuted equation equals. Each formula is verified."""

    value: Formula | None  # None if the left side has no simpler form
    missing_term: Formula | None = None  # what the right side lacks, if that is short


@dataclass(frozen=True)
class Result(NotebookValue):
    verdict: Verdict
    proof: Proof | None = None
    evidence: Evidence | None = None
    counterexample: Counterexample | None = None
    reason: str = ""  # for `undecided`: why, and what the author can do
    domain: tuple[str, ...] = ()  # the narrower domain that the verdict is about

    def __str__(self) -> str:
        return f"{self.verdict}: {self.explanation}"

    @property
    def explanation(self) -> str:
        """How the verdict was reached, in one sentence."""
        where = f", where {' and '.join(self.domain)}" if self.domain else ""
        if self.verdict == Verdict.PROVED and self.proof:
            return f"by {self.proof.method}{where}"
        if self.verdict == Verdict.NUMERIC and self.evidence:
            evidence = self.evidence
            sizes = f", at sizes {', '.join(map(str, evidence.sizes))}" if evidence.sizes else ""
            digits = f", to {evidence.digits} digits" if evidence.digits else ""
            method = ", by quadrature with an estimated error" if evidence.quadrature else ""
            return f"held at {evidence.points} point{'s' * (evidence.points != 1)}{sizes}{digits}{method}{where}"
        return str(self.counterexample or self.reason)
