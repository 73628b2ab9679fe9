"""The search for an antiderivative. Its rules are heuristics: the caller checks the result by differentiation."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from checker.ir.build import MINUS_ONE, ONE, add, call, divide, mul, power
from checker.ir.terms import Term
from checker.symbolic import normal, signs
from checker.symbolic.calculus import derivative
from checker.symbolic.calculus.power_products import (
    PowerProduct,
    apply_sign,
    expand_products,
    get_polynomial_coefficients,
    rewrite_exponentials,
)
from checker.symbolic.core.context import Context
from checker.symbolic.signs.inference import infer_sign

MAX_DEPTH = 10
type AntiderivativeRule = Callable[[PowerProduct, AntiderivativeSearch], Term | None]


@dataclass(frozen=True)
class AntiderivativeSearch:
    x: Term
    ctx: Context
    rules: tuple[AntiderivativeRule, ...]
    depth: int = 0
    substitution_count: int = 0

    def find_antiderivative(self, body: Term) -> Term | None:
        if self.depth > MAX_DEPTH:
            return None
        deeper = replace(self, depth=self.depth + 1)
        summands = []
        for product in expand_products(body, self.x, self.ctx):
            self.ctx.consume_steps(20)
            unit_product = rewrite_exponentials(PowerProduct(ONE, product.exponent, product.powers), self.x, self.ctx)
            results = (rule(unit_product, deeper) for rule in self.rules)
            antiderivative = next((value for value in results if value is not None), None)
            if antiderivative is None:
                return None
            summands.append(mul(product.factor, antiderivative))
        return add(*summands)

    def match_linear(self, term: Term) -> list[Term] | None:
        return get_polynomial_coefficients(term, self.x, self.ctx, 1)

    def differentiate_term(self, term: Term) -> Term | None:
        return derivative.differentiate_term(term, self.x, self.ctx)

    def build_abs(self, term: Term) -> Term:
        sign = infer_sign(term, self.ctx).strict_value
        return call("abs", term) if sign is None else apply_sign(sign, term)

    def integrate_power(self, base: Term, order: Term) -> Term | None:
        """Return an antiderivative of base^order with respect to `base`."""
        if order is MINUS_ONE:
            return call("log", self.build_abs(base))
        raised = normal.simplify(add(order, ONE), self.ctx)
        return divide(power(base, raised), raised) if signs.is_nonzero(raised, self.ctx) else None
