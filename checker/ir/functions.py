"""One `FunctionSpec` for each named function. They follow SymPy's conventions, and are defined where they are real.

Values and derivatives are not here: `numeric` and `symbolic` each have their own, so that they check each other.
"""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from enum import Enum, auto
from fractions import Fraction
from math import inf
from typing import Literal, NamedTuple

from checker.ir.build import HALF, ONE, PI, TWO, add, call, divide, mul, negate, power, subtract
from checker.ir.terms import Term, get_integer_value


class Bounds(NamedTuple):
    """An interval of real numbers. A float endpoint is infinite."""

    low: Fraction | float = -inf
    high: Fraction | float = inf
    low_open: bool = False
    high_open: bool = False


class Regularity(Enum):
    SMOOTH = auto()  # except at poles and branch points
    CORNERS = auto()  # continuous and piecewise smooth
    JUMPS = auto()


REALS, POSITIVE, NONNEGATIVE = Bounds(), Bounds(0, low_open=True), Bounds(0)
_CLOSED_UNIT, _OPEN_UNIT = Bounds(-1, 1), Bounds(-1, 1, True, True)
_RIGHT_ANGLES = Bounds(Fraction(-11, 7), Fraction(11, 7))  # 22/7 > pi


@dataclass(frozen=True)
class FunctionSpec:
    """The properties of a function. Each default asserts nothing."""

    name: str  # in `Term.function`
    arity: int | None = 1  # None: any number of arguments
    _: KW_ONLY
    domain: Bounds | None = None  # of every argument, if the function is defined exactly on an interval
    value_range: Bounds = REALS  # contains the value if the arguments lie in `range_arguments`
    range_arguments: tuple[Bounds, ...] = ()  # empty: wherever the function is defined
    regularity: Regularity = Regularity.SMOOTH
    smooth_if_positive: Callable[..., tuple[Term, ...]] | None = None  # smooth where all these terms are positive
    is_odd: bool = False
    inverse: str | None = None  # a right inverse g: f(g(y)) = y wherever g(y) is defined
    monotonicity: Literal[-1, 0, 1] = 0  # on `domain`: 1 if strictly increasing, -1 if strictly decreasing
    curvature: Literal[-1, 0, 1] = 0  # 1 if convex, -1 if concave: on `domain` if that is REALS, else on POSITIVE
    definition: Callable[..., Term] | None = None  # equal to the function wherever the function is defined
    sympy_name: str | None = None  # SymPy's class, if it is not `name`
    latex: str | None = None  # a template for `printing`; the default is \operatorname{name}(arguments)
    precedence: Literal["ATOM", "POWER", "OPERATOR"] = "ATOM"  # of `latex`
    is_latex_prefix: bool = False  # printed as \name, without brackets around a single symbol
    spellings: str = ""  # space-separated operator names in documents


def _get_arguments(*arguments: Term) -> tuple[Term, ...]:
    return arguments


def _get_unit_margins(x: Term) -> tuple[Term, ...]:
    return add(ONE, x), subtract(ONE, x)


def _get_bessel_margins(order: Term, x: Term) -> tuple[Term, ...]:
    """J and I of an integer order are entire."""
    return () if get_integer_value(order) is not None else (x,)


# fmt: off
FUNCTIONS: dict[str, FunctionSpec] = {spec.name: spec for spec in (
    FunctionSpec("exp", domain=REALS, value_range=POSITIVE, inverse="log", monotonicity=1, curvature=1,
                 latex=r"\exp⟮#1⟯", precedence="POWER", spellings="exp"),
    FunctionSpec("log", domain=POSITIVE, smooth_if_positive=_get_arguments, inverse="exp", monotonicity=1, curvature=-1,
                 is_latex_prefix=True, spellings="log ln"),
    FunctionSpec("abs", domain=REALS, regularity=Regularity.CORNERS, sympy_name="Abs", latex=r"\left|#1\right|"),
    FunctionSpec("sign", domain=REALS, regularity=Regularity.JUMPS, spellings="sign sgn"),
    FunctionSpec("floor", domain=REALS, regularity=Regularity.JUMPS, latex=r"\left\lfloor #1\right\rfloor"),
    FunctionSpec("ceiling", domain=REALS, regularity=Regularity.JUMPS, latex=r"\left\lceil #1\right\rceil",
                 definition=lambda x: negate(call("floor", negate(x)))),
    FunctionSpec("sin", domain=REALS, value_range=_CLOSED_UNIT, is_odd=True, inverse="asin", is_latex_prefix=True,
                 spellings="sin"),
    FunctionSpec("cos", domain=REALS, value_range=_CLOSED_UNIT, inverse="acos", is_latex_prefix=True, spellings="cos"),
    FunctionSpec("tan", smooth_if_positive=lambda x: (call("cos", x),), is_odd=True, inverse="atan",
                 definition=lambda x: divide(call("sin", x), call("cos", x)), is_latex_prefix=True, spellings="tan"),
    FunctionSpec("asin", domain=_CLOSED_UNIT, value_range=_RIGHT_ANGLES, smooth_if_positive=_get_unit_margins,
                 is_odd=True, monotonicity=1, latex=r"\arcsin⟮#1⟯", precedence="POWER", spellings="arcsin"),
    FunctionSpec("acos", domain=_CLOSED_UNIT, value_range=Bounds(0, Fraction(22, 7)),
                 smooth_if_positive=_get_unit_margins, monotonicity=-1,
                 definition=lambda x: subtract(mul(HALF, PI), call("asin", x)),
                 latex=r"\arccos⟮#1⟯", precedence="POWER", spellings="arccos"),
    FunctionSpec("atan", domain=REALS, value_range=_RIGHT_ANGLES, is_odd=True, monotonicity=1,
                 latex=r"\arctan⟮#1⟯", precedence="POWER", spellings="arctan"),
    FunctionSpec("sinh", domain=REALS, is_odd=True, inverse="asinh", monotonicity=1, is_latex_prefix=True,
                 definition=lambda x: mul(HALF, subtract(call("exp", x), call("exp", negate(x)))), spellings="sinh"),
    FunctionSpec("cosh", domain=REALS, value_range=Bounds(1), inverse="acosh", curvature=1, is_latex_prefix=True,
                 definition=lambda x: mul(HALF, add(call("exp", x), call("exp", negate(x)))), spellings="cosh"),
    FunctionSpec("tanh", domain=REALS, value_range=_OPEN_UNIT, is_odd=True, inverse="atanh", monotonicity=1,
                 definition=lambda x: divide(call("sinh", x), call("cosh", x)), is_latex_prefix=True, spellings="tanh"),
    FunctionSpec("asinh", domain=REALS, is_odd=True, inverse="sinh", monotonicity=1,
                 definition=lambda x: call("log", add(x, power(add(power(x, TWO), ONE), HALF)))),
    FunctionSpec("acosh", domain=Bounds(1), value_range=NONNEGATIVE, smooth_if_positive=lambda x: (subtract(x, ONE),),
                 monotonicity=1, definition=lambda x: call("log", add(x, power(subtract(power(x, TWO), ONE), HALF)))),
    FunctionSpec("atanh", domain=_OPEN_UNIT, smooth_if_positive=_get_unit_margins, is_odd=True, inverse="tanh",
                 monotonicity=1, definition=lambda x: mul(HALF, call("log", divide(add(ONE, x), subtract(ONE, x))))),
    FunctionSpec("erf", domain=REALS, value_range=_OPEN_UNIT, is_odd=True, inverse="erfinv", monotonicity=1,
                 spellings="erf"),
    FunctionSpec("erfc", domain=REALS, value_range=Bounds(0, 2, True, True), monotonicity=-1,
                 definition=lambda x: subtract(ONE, call("erf", x)), spellings="erfc"),
    FunctionSpec("erfi", domain=REALS, is_odd=True, monotonicity=1, spellings="erfi"),
    FunctionSpec("erfinv", domain=_OPEN_UNIT, smooth_if_positive=_get_unit_margins, is_odd=True, inverse="erf",
                 monotonicity=1, latex=r"\operatorname{erf}^{-1}⟮#1⟯"),
    FunctionSpec("gamma", value_range=POSITIVE, range_arguments=(POSITIVE,), smooth_if_positive=_get_arguments,
                 curvature=1, latex=r"\Gamma⟮#1⟯"),
    FunctionSpec("loggamma", smooth_if_positive=_get_arguments, curvature=1,
                 definition=lambda x: call("log", call("gamma", x)), latex=r"\log\Gamma⟮#1⟯", precedence="OPERATOR"),
    FunctionSpec("factorial", value_range=POSITIVE, range_arguments=(Bounds(-1, low_open=True),),
                 smooth_if_positive=lambda x: (add(x, ONE),), definition=lambda x: call("gamma", add(x, ONE)),
                 latex="#(1)!", precedence="POWER"),
    FunctionSpec("factorial2", value_range=POSITIVE, range_arguments=(Bounds(-1),), latex="#(1)!!",
                 precedence="POWER"),
    FunctionSpec("LambertW", value_range=POSITIVE, range_arguments=(POSITIVE,),
                 smooth_if_positive=lambda x: (add(x, call("exp", negate(ONE))),)),
    FunctionSpec("Ei", smooth_if_positive=lambda x: (call("abs", x),)),
    FunctionSpec("Si", domain=REALS, is_odd=True),
    FunctionSpec("Ci", smooth_if_positive=_get_arguments),
    FunctionSpec("Shi", domain=REALS, is_odd=True, monotonicity=1),
    FunctionSpec("Chi", domain=POSITIVE, smooth_if_positive=_get_arguments, monotonicity=1),
    FunctionSpec("fresnels", domain=REALS, is_odd=True),
    FunctionSpec("fresnelc", domain=REALS, is_odd=True),
    FunctionSpec("polygamma", 2, smooth_if_positive=lambda _, x: (x,), latex=r"\psi^{(#1)}⟮#2⟯"),
    FunctionSpec("beta", 2, value_range=POSITIVE, range_arguments=(POSITIVE, POSITIVE),
                 smooth_if_positive=_get_arguments, latex=r"\mathrm{B}⟮#1, #2⟯"),
    FunctionSpec("binomial", 2, smooth_if_positive=lambda n, _: (add(n, ONE),), latex=r"\binom{#1}{#2}"),
    FunctionSpec("rf", 2, value_range=POSITIVE, range_arguments=(POSITIVE, NONNEGATIVE), sympy_name="RisingFactorial",
                 latex=r"#(1)^{\overline{#2}}", precedence="POWER"),
    FunctionSpec("ff", 2, sympy_name="FallingFactorial", latex=r"#(1)^{\underline{#2}}", precedence="POWER"),
    FunctionSpec("zeta", 2, value_range=POSITIVE, range_arguments=(Bounds(1, low_open=True), POSITIVE),
                 smooth_if_positive=lambda s, a: (subtract(s, ONE), a), latex=r"\zeta⟮#1, #2⟯"),
    FunctionSpec("polylog", 2, smooth_if_positive=lambda _, x: (subtract(ONE, x),),
                 latex=r"\operatorname{Li}_{#1}⟮#2⟯"),
    FunctionSpec("atan2", 2),
    FunctionSpec("mod", 2, value_range=NONNEGATIVE, range_arguments=(REALS, POSITIVE), regularity=Regularity.JUMPS,
                 definition=lambda x, m: subtract(x, mul(m, call("floor", divide(x, m)))), sympy_name="Mod"),
    FunctionSpec("lowergamma", 2, value_range=POSITIVE, range_arguments=(POSITIVE, POSITIVE),
                 smooth_if_positive=_get_arguments, latex=r"\gamma⟮#1, #2⟯"),
    FunctionSpec("uppergamma", 2, value_range=POSITIVE, range_arguments=(REALS, POSITIVE),
                 smooth_if_positive=_get_arguments, latex=r"\Gamma⟮#1, #2⟯"),
    FunctionSpec("besseli", 2, value_range=POSITIVE, range_arguments=(NONNEGATIVE, POSITIVE),
                 smooth_if_positive=_get_bessel_margins, latex="I_{#1}⟮#2⟯"),
    FunctionSpec("besselj", 2, smooth_if_positive=_get_bessel_margins, latex="J_{#1}⟮#2⟯"),
    FunctionSpec("bessely", 2, smooth_if_positive=lambda _, x: (x,), latex="Y_{#1}⟮#2⟯"),
    FunctionSpec("besselk", 2, value_range=POSITIVE, range_arguments=(REALS, POSITIVE),
                 smooth_if_positive=lambda _, x: (x,), latex="K_{#1}⟮#2⟯"),
    FunctionSpec("hyp0f1", 2, smooth_if_positive=lambda b, _: (b,), latex="{}_0F_1⟮; #1; #2⟯"),
    FunctionSpec("hyp1f1", 3, smooth_if_positive=lambda _, b, __: (b,), latex="{}_1F_1⟮#1; #2; #3⟯"),
    FunctionSpec("hyp2f1", 4, smooth_if_positive=lambda _, __, c, z: (c, subtract(ONE, z)),
                 latex="{}_2F_1⟮#1, #2; #3; #4⟯"),
    # (a, b, x): the integral from 0 to x, not regularised
    FunctionSpec("betainc", 3, value_range=POSITIVE, range_arguments=(POSITIVE, POSITIVE, Bounds(0, 1, True)),
                 smooth_if_positive=lambda a, _, x: (a, x, subtract(ONE, x)), latex=r"\mathrm{B}⟮#3; #1, #2⟯"),
    FunctionSpec("max", None, domain=REALS, regularity=Regularity.CORNERS, sympy_name="Max"),
    FunctionSpec("min", None, domain=REALS, regularity=Regularity.CORNERS, sympy_name="Min"),
)}
# fmt: on

DEFINITIONS = {name: spec.definition for name, spec in FUNCTIONS.items() if spec.definition}
ODD_FUNCTIONS = frozenset(name for name, spec in FUNCTIONS.items() if spec.is_odd)
TOTAL_FUNCTIONS = frozenset(name for name, spec in FUNCTIONS.items() if spec.domain == REALS)
CORNER_FUNCTIONS = frozenset(name for name, spec in FUNCTIONS.items() if spec.regularity is Regularity.CORNERS)
JUMP_FUNCTIONS = frozenset(name for name, spec in FUNCTIONS.items() if spec.regularity is Regularity.JUMPS)
EVERYWHERE_SMOOTH_FUNCTIONS = TOTAL_FUNCTIONS - CORNER_FUNCTIONS - JUMP_FUNCTIONS
