"""The formula tree. A term is immutable and interned, so two equal terms are one object.

Building a term never simplifies and never raises on shapes: a shape error is stored as `error_message`, because
a formula must be able to be wrong as printed. `operators.py` lists every operation.
"""

import threading
import weakref
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NoReturn

from checker.ir import shapes
from checker.ir.errors import ClaimError
from checker.ir.memoization import memoize
from checker.ir.operators import BINDERS, Op
lazy from checker.ir import decimals
lazy from checker.ir.build import build_subscript, number, restrict_operand
lazy from checker.ir.complex_values import IMAGINARY_UNIT
lazy from checker.ir.from_sympy import from_sympy
lazy from checker.ir.printing import format_latex, format_text
lazy from checker.ir.shapes import Shape
lazy from checker.ir.sympy_wrapper import wrap_term
lazy from checker.ir.traversal import substitute

# `a + b + c` is one node, but only up to this width, so that building a long sum takes linear time.
_MAX_OPERANDS = 128


@dataclass(frozen=True)
class Declaration:
    """The properties of a symbol. For a family or a function, they apply to each of its values."""

    name: str
    # Of a scalar, or of each entry: integer, even, odd, positive, nonnegative, negative, nonpositive, nonzero,
    # unit (strictly between 0 and 1), complex (until lowering). Of a matrix: see MATRIX_FACTS. Of a function: convex,
    # concave, increasing, decreasing, density (positive, and its integral over its first argument is always 1).
    facts: tuple[str, ...] = ()
    shape: Shape = None
    # The closed range of the values, as for an index in 1..N. For a density, its support.
    bounds: tuple[Term, Term] | None = None
    # A family, such as x[n] or r[n, k], has an axis for each index: its length (from 1), or None for any integer.
    axes: tuple[Term | None, ...] = ()
    # A family sums to 1 over this many trailing axes.
    simplex: int = 0
    # An unknown function takes this many arguments.
    arity: int = 0
    # Not 0 for the bound variables of a lowered claim, which therefore never clash with a free symbol.
    level: int = 0


# positive_definite and positive_semidefinite include symmetric; orthonormal means A'A = I.
MATRIX_FACTS = (
    "symmetric", "positive_definite", "positive_semidefinite", "diagonal", "orthogonal", "orthonormal",
    "invertible", "full_rank", "upper_triangular", "lower_triangular",
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class Notation:
    """A way to write something that `expand` defines. In `latex`, #1 to #9 (or #{12}) stand for the arguments."""

    latex: str
    expand: Callable[..., Term] = field(repr=False)


@dataclass(frozen=True, eq=False)
class Erratum:
    """Why a part of a formula is wrong. Its term holds the printed and the correct form."""

    why: str
    kind: str = "result"
    follows: str | None = None


type Payload = Fraction | Declaration | Notation | Erratum | str | int | tuple[str, str] | None


class Term:
    """A node of a formula. `stable_hash` is the same in every run: sort and seed by it, never by `id`."""

    __slots__ = (
        "op", "args", "payload", "value", "declaration", "function", "label", "shape", "free_symbols",
        "error_message", "expansion", "depth", "node_count", "stable_hash", "__weakref__",
    )  # fmt: skip
    _op_priority = 1000.0  # SymPy then leaves `expression + term` to us
    __array_ufunc__ = None

    op: Op
    args: tuple[Term, ...]
    payload: Payload  # for copying a node; read it through one of the typed accessors
    value: Fraction  # set only for NUMBER and INEXACT
    declaration: Declaration  # set only for SYMBOL
    function: str  # the function's name for CALL, and otherwise empty
    label: str  # any other string payload, and otherwise empty
    shape: Shape  # None for a scalar or a condition
    free_symbols: frozenset[Term]  # the free symbols; sizes that occur only in a declaration are not among them
    error_message: str | None  # why the term is ill-formed
    expansion: Term | None  # what a notation stands for
    depth: int
    node_count: int
    stable_hash: int

    @property
    def notation(self) -> Notation:
        assert isinstance(self.payload, Notation)
        return self.payload

    @property
    def erratum(self) -> Erratum:
        assert isinstance(self.payload, Erratum)
        return self.payload

    @property
    def block_width(self) -> int:
        """The number of blocks in each row of a BLOCK."""
        assert isinstance(self.payload, int)
        return self.payload

    @property
    def senses(self) -> tuple[str, str]:
        """`max` or `min` for each objective of a SAME_OPTIMUM."""
        assert isinstance(self.payload, tuple)
        return self.payload

    def __hash__(self) -> int:
        return self.stable_hash

    def __reduce__(self) -> tuple[Any, ...]:
        """A notation holds a Python function, which cannot be pickled, so it is pickled as its expansion."""
        return (
            (make_term, (self.op, self.args, self.payload)) if self.expansion is None else self.expansion.__reduce__()
        )

    def __repr__(self) -> str:
        return format_text(self)

    def _repr_latex_(self) -> str:
        return f"$\\displaystyle {format_latex(self)}$"

    def _sympy_(self) -> Any:
        return wrap_term(self)

    def __bool__(self) -> NoReturn:
        raise ClaimError(f"`{self}` has no truth value in Python. Write 0 < t < 1 as two premises: 0 < t, t < 1.")

    def __iter__(self) -> NoReturn:
        raise TypeError(f"`{self}` is a formula, not a sequence")

    def __add__(self, other: Any) -> Term:
        return _append_operand(Op.ADD, self, term(other))

    def __radd__(self, other: Any) -> Term:
        return term(other) + self

    def __sub__(self, other: Any) -> Term:
        return _append_operand(Op.ADD, self, make_term(Op.NEG, (term(other),)))

    def __rsub__(self, other: Any) -> Term:
        return term(other) - self

    def __mul__(self, other: Any) -> Term:
        return _append_operand(Op.MUL, self, term(other))

    def __rmul__(self, other: Any) -> Term:
        return term(other) * self

    __matmul__ = __mul__
    __rmatmul__ = __rmul__

    def __truediv__(self, other: Any) -> Term:
        return make_term(Op.DIV, (self, term(other)))

    def __rtruediv__(self, other: Any) -> Term:
        return term(other) / self

    def __pow__(self, other: Any) -> Term:
        return make_term(Op.POW, (self, term(other)))

    def __rpow__(self, other: Any) -> Term:
        return term(other) ** self

    def __xor__(self, other: Any) -> NoReturn:
        raise ClaimError("In Python a power is written x**2, not x^2.")

    __rxor__ = __xor__

    def __neg__(self) -> Term:
        return make_term(Op.NEG, (self,))

    def __pos__(self) -> Term:
        return self

    def __abs__(self) -> Term:
        return make_term(Op.CALL, (self,), "abs")

    def __lt__(self, other: Any) -> Term:
        return make_term(Op.LT, (self, term(other)))

    def __le__(self, other: Any) -> Term:
        return make_term(Op.LE, (self, term(other)))

    def __gt__(self, other: Any) -> Term:
        return make_term(Op.GT, (self, term(other)))

    def __ge__(self, other: Any) -> Term:
        return make_term(Op.GE, (self, term(other)))

    def __and__(self, other: Any) -> Term:
        return _append_operand(Op.AND, self, term(other))

    def __or__(self, other: Any) -> Term:
        """The bar of p(x | y)."""
        return make_term(Op.BAR, (self, _convert_bar_side(other)))

    def __ror__(self, other: Any) -> Term:
        return make_term(Op.BAR, (_convert_bar_side(other), self))

    def eq(self, other: Any) -> Term:
        """The condition `self = other`, which Python's == cannot express."""
        return make_term(Op.EQ, (self, term(other)))

    def ne(self, other: Any) -> Term:
        return make_term(Op.NE, (self, term(other)))

    @property
    def T(self) -> Term:
        return make_term(Op.TRANSPOSE, (self,))

    @property
    def I(self) -> Term:  # noqa: E743
        return make_term(Op.INVERSE, (self,))

    def __getitem__(self, key: Any) -> Term:
        return build_subscript(self, key if isinstance(key, tuple) else (key,))

    def __call__(self, *arguments: Any) -> Term:
        if self.op != Op.SYMBOL or self.declaration.arity != len(arguments):
            raise ClaimError(f"`{self}` is not a function of {len(arguments)} arguments. Is a * missing?")
        return make_term(Op.APPLY, (self, *map(term, arguments)))

    def sum(self, body: Any, low: Any = None, high: Any = None, *, where: Any = None) -> Term:
        """The sum of `body` over this index, from `low` to `high` or as declared, `where` a condition holds."""
        return self._build_binder(Op.SUM, restrict_operand(Op.SUM, body, where), low, high)

    def product(self, body: Any, low: Any = None, high: Any = None, *, where: Any = None) -> Term:
        return self._build_binder(Op.PRODUCT, restrict_operand(Op.PRODUCT, body, where), low, high)

    def max(self, body: Any, low: Any = None, high: Any = None) -> Term:
        return self._build_binder(Op.LARGEST, body, low, high)

    def min(self, body: Any, low: Any = None, high: Any = None) -> Term:
        return self._build_binder(Op.SMALLEST, body, low, high)

    def all(self, condition: Any, low: Any = None, high: Any = None) -> Term:
        """The condition holds for every value of this index."""
        return self._build_binder(Op.FORALL, condition, low, high)

    def subs(self, values: Any, new: Any = None) -> Term:
        """subs({x: value}), or subs(x, value)."""
        values = dict(values) if new is None else {values: new}
        return substitute(self, {term(symbol): term(value) for symbol, value in values.items()})

    def diff(self, *variables: Any) -> Term:
        """The derivative by each variable in turn. As in SymPy, a number repeats the variable before it."""
        result = self
        for before, variable in zip((None, *variables), variables, strict=False):
            for by in [before] * (variable - 1) if isinstance(variable, int) else [variable]:
                result = make_term(Op.DERIVATIVE, (result, term(by)))
        return result

    def _build_binder(self, op: Op, body: Any, low: Any, high: Any) -> Term:
        bounds = self.declaration.bounds if self.op == Op.SYMBOL else None
        if bounds is not None:
            low, high = bounds[0] if low is None else low, bounds[1] if high is None else high
        if self.op != Op.SYMBOL or low is None or high is None:
            raise ClaimError(f"`{self}` is not an index with a range. Declare one with index('n', N).")
        return make_term(op, (term(body), self, term(low), term(high)))


_interned: weakref.WeakValueDictionary[tuple[Any, ...], Term] = weakref.WeakValueDictionary()
_interning = threading.RLock()
_NO_SYMBOLS: frozenset[Term] = frozenset()
_BOUND_POSITIONS = {**dict.fromkeys(BINDERS, slice(1, 2)), Op.TABULATE: slice(1, 3), Op.RULE: slice(1, None)}


@memoize  # keeps recent terms alive, since a proof builds and drops the same ones many times
def make_term(op: Op, args: tuple[Term, ...] = (), payload: Payload = None) -> Term:
    """Return the interned term with `op`, `args` and `payload`."""
    key = (op, args, payload)
    interned = _interned.get(key)
    if interned is not None:
        return interned
    new = Term()
    new.op, new.args, new.payload = op, args, payload
    new.function = new.label = ""
    if isinstance(payload, str):
        new.function, new.label = (payload, "") if op == Op.CALL else ("", payload)
    elif isinstance(payload, Declaration):
        new.declaration = payload
    elif type(payload) is Fraction:
        new.value = payload
    payload_hash = _OP_HASHES[op] if payload is None else _hash_payload(op, payload)
    new.stable_hash = hash((payload_hash, *[arg.stable_hash for arg in args]))
    new.expansion = expansion = new.notation.expand(*args) if op == Op.NOTATION else None
    parts = args if expansion is None else (expansion,)
    depth = node_count = 0
    error_message = None
    for part in parts:
        node_count += part.node_count
        depth = part.depth if part.depth > depth else depth
        error_message = error_message or part.error_message
    new.depth, new.node_count = depth + 1, node_count + 1
    new.free_symbols = frozenset((new,)) if op == Op.SYMBOL else _collect_free_symbols(op, parts)
    if op == Op.ERRATUM:
        new.shape, new.error_message = args[1].shape, args[1].error_message
    elif expansion is not None:
        new.shape, new.error_message = expansion.shape, error_message
    elif error_message is not None or op == Op.NUMBER:
        new.shape, new.error_message = None, error_message
    else:
        new.shape, new.error_message = shapes.infer_shape(op, args, payload)
    with _interning:
        return _interned.setdefault(key, new)


def get_integer_value(node: Term) -> int | None:
    """Return the value of `node` if it is an integer literal."""
    return node.value.numerator if node.op == Op.NUMBER and node.value.denominator == 1 else None


def get_bound_variables(node: Term) -> tuple[Term, ...]:
    """The symbols that `node` binds in its first argument."""
    return _select_bound_variables(node.op, node.args)


def _select_bound_variables(op: Op, args: tuple[Term, ...]) -> tuple[Term, ...]:
    positions = _BOUND_POSITIONS.get(op)
    return () if positions is None else args[positions]


def _collect_free_symbols(op: Op, args: tuple[Term, ...]) -> frozenset[Term]:
    if not args:
        return _NO_SYMBOLS
    bound = _select_bound_variables(op, args)
    first = args[0].free_symbols.difference(bound) if bound else args[0].free_symbols
    rest = [arg.free_symbols for arg in args[1 + len(bound) :] if not arg.free_symbols <= first]
    return first.union(*rest) if rest else first


def _hash_payload(op: Op, payload: Payload) -> int:
    """Return a hash of `op` and `payload` that does not depend on the interpreter's hash seed."""
    if type(payload) is Fraction:
        return hash((len(op), abs(payload.numerator), payload.denominator, payload.numerator < 0))
    if isinstance(payload, Declaration):
        sizes = (*(payload.shape or ()), *(payload.bounds or ()), *payload.axes)
        fields = (
            payload.name,
            payload.facts,
            payload.simplex,
            payload.arity,
            payload.level,
            [0 if s is None else s.stable_hash for s in sizes],
        )
        return zlib.crc32(f"{op}{fields!r}".encode(errors="replace"))
    return zlib.crc32(f"{op}{payload!r}".encode(errors="replace"))


_OP_HASHES = {op: _hash_payload(op, None) for op in Op}


def _convert_bar_side(side: Any) -> Term:
    return make_term(Op.VARIABLES, tuple(map(term, side))) if isinstance(side, tuple) and side else term(side)


def _append_operand(op: Op, left: Term, right: Term) -> Term:
    return make_term(op, (*left.args, right) if left.op == op and len(left.args) < _MAX_OPERANDS else (left, right))


def term(value: Any) -> Term:
    """Convert `value`, a number, a rounded decimal or a SymPy expression, to a term."""
    if isinstance(value, Term):
        return value
    if isinstance(value, bool):
        raise ClaimError(
            f"Python's {value} stands where a formula belongs: == and != compare in Python and state nothing. "
            "Write a.eq(b) or Eq(a, b, evaluate=False), or pass both sides to .equal(a, b)."
        )
    if isinstance(value, int | Fraction):
        return number(value)
    if isinstance(value, float | str):
        return decimals.convert_float(value) if isinstance(value, float) else decimals.parse_rounded_number(value)
    if isinstance(value, complex):
        imaginary = IMAGINARY_UNIT if value.imag == 1 else term(value.imag) * IMAGINARY_UNIT
        return term(value.real) + imaginary if value.real else imaginary
    if hasattr(type(value), "free_symbols"):
        return from_sympy(value)
    raise ClaimError(f"Expected a formula, a number or a SymPy expression, but got {value!r}.")
