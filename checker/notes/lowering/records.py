"""The input and the output of lowering."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from typing import NamedTuple

from checker.diagnostics import Location
from checker.ir.terms import Term
from checker.notes.syntax.tree import Node


class IndependenceUse(Enum):
    """How a stated independence rewrites the probabilities of a step."""

    NONE = auto()
    DROP_CONDITIONS = auto()  # and factorise joint probabilities
    ADD_CONDITIONS = auto()


@dataclass(frozen=True)
class Interpretation:
    """The choices that a step leaves open. The defaults are the usual reading."""

    evaluate_integrals: bool = False  # otherwise an integral is a sum over any points, which compares integrands
    assume_positive: bool = False  # each undeclared number is positive, and each square matrix positive definite
    prefer_scalars: bool = False  # undeclared capitals are scalars, even among matrices
    merge_typefaces: bool = False  # a plain letter is the same symbol as its bold form
    is_entrywise: bool = False  # exp and the 2-norm of a matrix act on its entries
    ignore_equations: bool = False  # premises that are hard to sample, such as equations, are left out
    independence: IndependenceUse = IndependenceUse.NONE
    omit_model: bool = False  # the model m, or the subscript of p_theta, may be left out of a probability
    hold_definitions: bool = False  # a partial derivative holds defined symbols constant
    log_base: int | None = None  # of a logarithm without a base; None for e
    size: Node | None = None  # the letter that unnamed matrix dimensions stand for


class GuessCode(StrEnum):
    """The values are stable: reports show them."""

    ASSUMED_SIGN = "assumed-sign"  # by a convention or by the domain of a function
    ASSUMED_SHAPE = "assumed-shape"
    ASSUMED_SIZE = "assumed-size"
    ASSUMED_RANDOM = "assumed-random"
    ASSUMED_RANGE = "assumed-range"  # a sum is not empty, or a free index lies in its range
    ASSUMED_POSITIVE = "assumed-positive"  # by `Interpretation.assume_positive`
    MATRICES_AS_SCALARS = "matrices-as-scalars"
    STANDARD_NOTATION = "standard-notation"  # such as sigma as the logistic function
    FINITE_MODEL = "finite-model"  # integrals or expectations as finite sums
    OMITTED_MODEL = "omitted-model"
    PARTIAL_DERIVATIVE = "partial-derivative"
    OPAQUE_NOTATION = "opaque-notation"  # a part has no meaning beyond being equal to itself
    UNKNOWN_FUNCTION = "unknown-function"
    ROUNDED = "rounded"


class Guess(NamedTuple):
    """A choice that the document does not state."""

    code: GuessCode
    description: str
    node: Node | None = None
    can_confirm: bool = True  # False: the document does not support it, so a step that holds is not confirmed
    can_refute: bool = True  # False: a failure may come from the guess, and not from the step


class LoweringCode(StrEnum):
    """The values are stable: reports show them."""

    SHAPE_MISMATCH = "shape-mismatch"  # the formula contradicts shapes that the document declares
    UNCLEAR_SHAPE = "unclear-shape"  # no shapes fit, and some are only inferred
    UNSUPPORTED_NOTATION = "unsupported-notation"
    MATRIX_FUNCTION = "matrix-function"
    UNSUPPORTED_NORM = "unsupported-norm"
    REMAINDER = "remainder"
    DIFFERENTIAL = "differential"
    NOT_A_VALUE = "not-a-value"  # a set, a list, words or dots


class LoweringError(Exception):
    def __init__(self, code: LoweringCode, message: str, node: Node | None = None) -> None:
        super().__init__(code, message, node)
        self.code, self.message, self.node = code, message, node

    def __str__(self) -> str:
        return self.message


@dataclass(frozen=True, eq=False)
class LoweredRelation:
    statement: Term  # well formed
    given: tuple[Term, ...]
    guesses: tuple[Guess, ...]
    alternatives: tuple[Interpretation, ...]  # that would change the statement, the most likely first
    used_locations: tuple[Location, ...]  # of the definitions and distributions that lowering substituted
    terms: Mapping[Node, Term]  # the term of each subtree that lies under no binder
    display_symbols: Mapping[Term, Term | None]  # for a symbol of the finite model: the author's symbol, or None
    array_names: frozenset[Node]  # the names that are read as vectors or matrices
    expanded_sides: tuple[Node, ...]  # with standard notation expanded, and the definitions that were substituted
    used_premises: tuple[Node, ...]
    # The statement for other sides, in the same symbols and shapes; None if it is ill formed.
    lower_variant: Callable[[Node, Node], Term | None]
