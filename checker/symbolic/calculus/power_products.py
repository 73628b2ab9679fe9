"""A term as a function of one variable: a sum of power products, each a constant times an exponential times powers.

The kernels of integrals, series and expectations are matched in this form.
"""

from dataclasses import dataclass, field

from checker.ir.build import MINUS_ONE, MINUS_OO, ONE, OO, ZERO, add, call, mul, negate, number, power
from checker.ir.functions import DEFINITIONS
from checker.ir.operators import Op
from checker.ir.terms import Term, get_integer_value, make_term
from checker.ir.traversal import replace_args
from checker.symbolic import normal, signs
from checker.symbolic.core.context import Context, MemoKey
from checker.symbolic.signs.inference import infer_sign, prove_positive

_MAX_EXPANDED_POWER = 12  # the highest power of a sum that is multiplied out
_MAX_EXTRA_NODES = 2  # the nodes by which a normal form may be longer, as a sign or a coefficient makes it

# Kernels are recognised by these functions, so only their arguments are simplified.
_KERNEL_FUNCTIONS = ("gamma", "factorial", "binomial", "beta", "rf", "ff", "sin", "cos", "erf", "atan", "asinh")
_POWER_PRODUCTS: MemoKey[tuple[Term, Term], list[PowerProduct]] = MemoKey()


def exp(exponent: Term) -> Term:
    return ONE if exponent is ZERO else call("exp", exponent)


# Functions that are replaced by their definitions, here and in limits.
EXPANDED_DEFINITIONS = {name: DEFINITIONS[name] for name in ("sinh", "cosh", "tanh", "tan", "erfc")}


@dataclass
class PowerProduct:
    """factor * exp(exponent) * the product of base**order over `powers`. Only `factor` is free of the variable."""

    factor: Term = ONE
    exponent: Term = ZERO
    powers: dict[Term, Term] = field(default_factory=dict)

    @property
    def variable_part(self) -> Term:
        return mul(exp(self.exponent), *(power(base, order) for base, order in self.powers.items()))

    @property
    def term(self) -> Term:
        return mul(self.factor, self.variable_part)

    def drop_bases(self, *bases: Term) -> PowerProduct:
        return PowerProduct(
            self.factor, self.exponent, {b: order for b, order in self.powers.items() if b not in bases}
        )

    def divide_by(self, base: Term, ctx: Context) -> PowerProduct:
        """Return the product with the exponent of `base` decreased by 1."""
        return _multiply_products(self, PowerProduct(powers={base: MINUS_ONE}), ctx)


def get_small_natural(term: Term) -> int | None:
    """Return the value of `term` if it is a literal 0, 1, 2, ... that is small enough to be a loop count."""
    value = get_integer_value(term)
    return value if value is not None and 0 <= value <= 4 * _MAX_EXPANDED_POWER else None


def is_call(term: Term, *names: str) -> bool:
    return term.op == Op.CALL and term.function in names


def add_simplified(a: Term, b: Term, ctx: Context) -> Term:
    if a.op == b.op == Op.NUMBER:
        return number(a.value + b.value)
    return b if a is ZERO else a if b is ZERO else normal.simplify(add(a, b), ctx)


def multiply_simplified(a: Term, b: Term, ctx: Context) -> Term:
    return number(a.value * b.value) if a.op == b.op == Op.NUMBER else normal.simplify(mul(a, b), ctx)


def apply_sign(sign: int, term: Term) -> Term:
    return term if sign > 0 else negate(term)


def require_positive(ctx: Context, *required_terms: Term) -> bool:
    """Return whether all `required_terms` are provably positive, and if so record them as conditions of the proof."""
    terms = [simplify_if_shorter(term, ctx) for term in required_terms]
    if not all(prove_positive(term, ctx) for term in terms):
        return False
    for term in terms:
        if term.free_symbols and term.op != Op.SYMBOL:
            ctx.record_condition(f"{term} > 0")
    return True


def simplify_if_shorter(term: Term, ctx: Context) -> Term:
    """Simplify `term` unless that lengthens it: the sign of an expanded square is harder to infer."""
    simplified = normal.simplify(term, ctx)
    return (
        simplified if simplified.op != Op.ADD or simplified.node_count <= term.node_count + _MAX_EXTRA_NODES else term
    )


def expand_products(term: Term, x: Term, ctx: Context) -> list[PowerProduct]:
    """Return power products in `x` whose sum equals `term` wherever it is defined. `ctx` holds the range of `x`."""
    cache = ctx.get_memo(_POWER_PRODUCTS)
    if (term, x) not in cache:
        if term.op == Op.ADD and x in term.free_symbols:
            products = [product for part in term.args for product in expand_products(part, x, ctx)]
        else:
            products = _distribute_sums(collect_product(term, x, ctx), x, ctx)
        cache[term, x] = _merge_like_products([_move_constant_powers(product, x) for product in products], ctx)
    return cache[term, x]


def rewrite_exponentials(product: PowerProduct, x: Term, ctx: Context) -> PowerProduct:
    """Rewrite each c^u in `product` as exp(u log c), for a positive c that is free of `x`."""
    constants = [base for base in product.powers if x not in base.free_symbols and signs.is_positive(base, ctx)]
    exponent = add(product.exponent, *(mul(product.powers[base], call("log", base)) for base in constants))
    return PowerProduct(product.factor, exponent, product.drop_bases(*constants).powers) if constants else product


def get_power_coefficients(term: Term, x: Term, ctx: Context) -> dict[Term, Term] | None:
    """Return the coefficients by exponent, if `term` is a sum of powers of `x`. The exponents need not be integers."""
    coefficients: dict[Term, Term] = {}
    for product in expand_products(term, x, ctx):
        order = product.powers.get(x, ZERO)
        if product.exponent is not ZERO or product.drop_bases(x).powers or x in order.free_symbols:
            return None
        coefficients[order] = simplify_if_shorter(product.factor, ctx)
    return {order: coefficient for order, coefficient in coefficients.items() if coefficient is not ZERO}


def get_polynomial_coefficients(term: Term, x: Term, ctx: Context, degree: int | None = None) -> list[Term] | None:
    """Return the coefficients of `term` in `x`, constant first. With `degree`, return `degree + 1` of them, or None."""
    coefficients = get_power_coefficients(term, x, ctx)
    if coefficients is None or any(get_small_natural(order) is None for order in coefficients):
        return None
    highest = max((int(order.value) for order in coefficients), default=0)
    if degree is not None and highest > degree:
        return None
    return [coefficients.get(number(order), ZERO) for order in range((highest if degree is None else degree) + 1)]


def collect_product(term: Term, x: Term, ctx: Context) -> PowerProduct:
    """Return `term` as one power product in `x`, without expanding sums."""
    product = PowerProduct()
    _collect_power(term, ONE, product, x, ctx, False)
    if product.exponent is not ZERO:
        product.exponent = add(*(part.term for part in expand_products(product.exponent, x, ctx)))
    return _move_constant_powers(product, x)


def _move_constant_powers(product: PowerProduct, x: Term) -> PowerProduct:
    """Move the powers of `product` in which `x` has cancelled into its constant factor."""
    constant_bases = [
        base
        for base, order in product.powers.items()
        if order is ZERO or x not in base.free_symbols | order.free_symbols
    ]
    constants = (power(base, product.powers[base]) for base in constant_bases if product.powers[base] is not ZERO)
    return (
        PowerProduct(mul(product.factor, *constants), product.exponent, product.drop_bases(*constant_bases).powers)
        if constant_bases
        else product
    )


def _collect_power(base: Term, order: Term, target: PowerProduct, x: Term, ctx: Context, is_simplified: bool) -> None:
    """Multiply `target` by base**order. If `is_simplified`, `base` is already in normal form."""
    ctx.consume_steps()
    if x not in base.free_symbols and x not in order.free_symbols:
        target.factor = mul(target.factor, power(base, order))
    elif x not in base.free_symbols:
        _add_power(normal.simplify(base, ctx), order, target, ctx)
    elif base.op == Op.MUL:
        _collect_factors(base, order, target, x, ctx, is_simplified)
    elif base.op == Op.POW and (signs.is_integer(order, ctx) or signs.is_nonnegative(base.args[0], ctx)):
        _collect_power(base.args[0], multiply_simplified(base.args[1], order, ctx), target, x, ctx, is_simplified)
    elif is_call(base, "exp"):
        _collect_exponential(mul(order, base.args[0]), target, x, ctx)
    elif base.op == Op.PRODUCT and order is ONE and (gathered := _collect_likelihood(base, x, ctx)) is not None:
        _collect_power(gathered, ONE, target, x, ctx, True)
    elif is_call(base, *EXPANDED_DEFINITIONS):
        _collect_power(EXPANDED_DEFINITIONS[base.function](*base.args), order, target, x, ctx, False)
    elif is_call(base, *_KERNEL_FUNCTIONS):
        _add_power(replace_args(base, [normal.simplify(arg, ctx) for arg in base.args]), order, target, ctx)
    elif is_simplified or base is x or is_call(base, "log") or (base.op == Op.ADD and _is_expandable(order)):
        _add_power(base, order, target, ctx)
    else:
        _collect_power(normal.simplify(base, ctx), order, target, x, ctx, True)


def _collect_factors(base: Term, order: Term, target: PowerProduct, x: Term, ctx: Context, is_simplified: bool) -> None:
    """Distribute `order` over all factors of `base` if it is an integer, and otherwise over those of known sign."""
    rest: list[Term] = []
    total_sign = 1
    is_integer = order is ONE or signs.is_integer(order, ctx)
    for part in base.args:
        sign = 1 if is_integer else infer_sign(part, ctx).strict_value
        if sign is None or (sign < 0 and x in part.free_symbols):
            rest.append(part)
        else:
            total_sign *= sign
            _collect_power(apply_sign(sign, part), order, target, x, ctx, is_simplified)
    remainder = apply_sign(total_sign, mul(*rest))
    if remainder.op == Op.MUL and x in remainder.free_symbols:
        _add_power(remainder, order, target, ctx)
    elif remainder is not ONE:
        _collect_power(remainder, order, target, x, ctx, is_simplified)


def _collect_exponential(exponent: Term, target: PowerProduct, x: Term, ctx: Context) -> None:
    for part in expand_products(exponent, x, ctx):
        (base, order), *others = part.powers.items() or [(ONE, ONE)]
        if x not in part.term.free_symbols:
            target.factor = mul(target.factor, exp(part.factor))
        elif is_call(base, "log") and order is ONE and not others and part.exponent is ZERO:
            _collect_power(base.args[0], normal.simplify(part.factor, ctx), target, x, ctx, False)
        else:
            target.exponent = add(target.exponent, part.term)


def _collect_likelihood(node: Term, x: Term, ctx: Context) -> Term | None:
    """Rewrite the finite product `node` as powers and one exponential, with its sufficient statistics unevaluated."""
    body, index, low, high = node.args
    if not _is_fixed_range(node, x):
        return None
    inside = ctx.enter_binder(index, low, high)
    product = collect_product(body, x, inside)
    if any(index in base.free_symbols or not signs.is_positive(base, ctx) for base in product.powers):
        return None

    def build_binder(op: Op, term: Term) -> Term:
        return make_term(op, (term, index, low, high))

    powers = (power(base, build_binder(Op.SUM, order)) for base, order in product.powers.items())
    exponent = [
        _expand_finite_sum(build_binder(Op.SUM, part.term), x, ctx)
        for part in expand_products(product.exponent, x, inside)
    ]
    if any(parts is None for parts in exponent):
        return None
    total = add(*(part.term for parts in exponent for part in parts or ()))
    return mul(build_binder(Op.PRODUCT, product.factor), exp(total), *powers)


def _is_fixed_range(node: Term, x: Term) -> bool:
    return node.args[1] is not x and all(
        x not in end.free_symbols and end not in (OO, MINUS_OO) for end in node.args[2:]
    )


def _expand_finite_sum(node: Term, x: Term, ctx: Context) -> list[PowerProduct] | None:
    """Return the finite sum `node` as power products, if its index occurs only in their constant factors."""
    body, index, low, high = node.args
    parts = expand_products(body, x, ctx.enter_binder(index, low, high))
    if any(index in part.variable_part.free_symbols for part in parts):
        return None
    return [
        PowerProduct(make_term(Op.SUM, (part.factor, index, low, high)), part.exponent, part.powers) for part in parts
    ]


def _add_power(base: Term, order: Term, target: PowerProduct, ctx: Context) -> None:
    target.powers[base] = add_simplified(target.powers.get(base, ZERO), order, ctx)


def _is_expandable(order: Term) -> bool:
    return 0 < (get_integer_value(order) or 0) <= _MAX_EXPANDED_POWER


def _distribute_sums(product: PowerProduct, x: Term, ctx: Context) -> list[PowerProduct]:
    sums = {
        base: parts
        for base, order in product.powers.items()
        if _is_expandable(order) and (parts := _split_summands(base, x, ctx)) is not None
    }
    products = [product.drop_bases(*sums)]
    for base, parts in sums.items():
        for _ in range(int(product.powers[base].value)):
            ctx.consume_steps(len(products) * len(parts))
            products = _merge_like_products(
                [_multiply_products(left, right, ctx) for left in products for right in parts], ctx
            )
    return products


def _split_summands(base: Term, x: Term, ctx: Context) -> list[PowerProduct] | None:
    if base.op == Op.ADD:
        return expand_products(base, x, ctx)
    if not is_call(base, "log"):
        return None
    argument = collect_product(base.args[0], x, ctx)
    if argument.factor is ONE and argument.exponent is ZERO and list(argument.powers.values()) == [ONE]:
        simplest = normal.simplify(argument.term, ctx)
        argument = collect_product(simplest, x, ctx) if simplest.op != Op.ADD else PowerProduct(powers={simplest: ONE})
    if not all(signs.is_positive(part, ctx) for part in argument.powers):
        return None
    # The logarithm is defined and every other factor is positive, so the constant factor is positive too.
    products = [] if argument.factor is ONE else [PowerProduct(call("log", argument.factor))]
    products += expand_products(argument.exponent, x, ctx)
    for part, order in argument.powers.items():
        logarithm = (
            PowerProduct(powers={call("log", part): ONE}) if x in part.free_symbols else PowerProduct(call("log", part))
        )
        products += [_multiply_products(logarithm, weight, ctx) for weight in expand_products(order, x, ctx)]
    return products


def _multiply_products(left: PowerProduct, right: PowerProduct, ctx: Context) -> PowerProduct:
    exponent = add(left.exponent, right.exponent)
    if ZERO not in (left.exponent, right.exponent):
        exponent = simplify_if_shorter(exponent, ctx)
    product = PowerProduct(mul(left.factor, right.factor), exponent, dict(left.powers))
    for base, order in right.powers.items():
        _add_power(base, order, product, ctx)
    product.powers = {base: order for base, order in product.powers.items() if order is not ZERO}
    return product


def _merge_like_products(products: list[PowerProduct], ctx: Context) -> list[PowerProduct]:
    groups: dict[tuple[Term, frozenset[tuple[Term, Term]]], list[PowerProduct]] = {}
    for product in products:
        groups.setdefault((product.exponent, frozenset(product.powers.items())), []).append(product)
    merged = []
    for first, *others in groups.values():
        factor = simplify_if_shorter(add(first.factor, *(o.factor for o in others)), ctx) if others else first.factor
        if factor is not ZERO:
            merged.append(PowerProduct(factor, first.exponent, first.powers))
    return merged
