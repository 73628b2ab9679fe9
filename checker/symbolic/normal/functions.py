"""Named functions: those that are defined by others, their symmetries, and their special values."""

from math import floor

from checker.ir.build import ZERO, call, negate
from checker.ir.functions import DEFINITIONS, FUNCTIONS, ODD_FUNCTIONS
from checker.ir.operators import Op
from checker.ir.terms import Term
from checker.symbolic import signs
from checker.symbolic.core.context import Context
from checker.symbolic.normal import (
    conditions,
    conversion,
    factoring,
    forms,
    gammas,
    powers,
    special_functions,
    trigonometry,
)


def convert_call(node: Term, ctx: Context) -> forms.NormalForm:
    name, args = node.function, node.args
    if name in DEFINITIONS:
        return conversion.to_form(DEFINITIONS[name](*args), ctx)
    match name:
        case "log":
            return powers.convert_log(conversion.to_factors(args[0], ctx), ctx)
        case "sign":
            return conditions.convert_sign(args[0], ctx)
        case "max" | "min":
            return conditions.convert_max(args, ctx, 1 if name == "max" else -1)
        case "floor":
            return _convert_floor(conversion.to_form(args[0], ctx), ctx)
    args = tuple(conversion.canonicalize(arg, ctx) for arg in args)
    rule = gammas.RULES.get(name) or trigonometry.RULES.get(name) or special_functions.RULES.get(name)
    simpler = rule(*args, ctx) if rule else None
    if simpler is None and name in ODD_FUNCTIONS and name != "sin":  # `trigonometry` orients the argument of sin
        simpler = _normalize_odd_call(name, args[0], ctx)
    return conversion.rewrite_atom(call(name, *args), ctx) if simpler is None else conversion.to_form(simpler, ctx)


def _normalize_odd_call(name: str, argument: Term, ctx: Context) -> Term | None:
    form = conversion.to_form(argument, ctx)
    if not form:
        return ZERO
    if argument.op == Op.CALL and argument.function == FUNCTIONS[name].inverse:
        return argument.args[0]
    if forms.get_leading_coefficient(form) < 0:
        return negate(call(name, forms.to_term(forms.scale_form(form, -1))))
    return None


def _convert_floor(argument: forms.NormalForm, ctx: Context) -> forms.NormalForm:
    """Return the floor of `argument`, with its integer terms moved outside."""
    integer_part = {m: c for m, c in argument.items() if m and signs.is_integer(forms.monomial_to_term(m, c), ctx)}
    integer_part = forms.add_constant(integer_part, floor(argument.get(forms.UNIT, 0)))
    rest = forms.subtract(argument, integer_part)
    remainder = forms.to_term(factoring.cancel_form(rest, ctx))
    if forms.get_constant(rest) is not None:
        return integer_part
    return forms.add(
        integer_part,
        conversion.to_form(remainder, ctx)
        if signs.is_integer(remainder, ctx)
        else conversion.rewrite_atom(call("floor", remainder), ctx),
    )
