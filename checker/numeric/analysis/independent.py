"""Expectations under independent variables: the body is expanded into products, each of which factorises."""

from collections import Counter
from collections.abc import Callable
from functools import reduce
from operator import add

from checker.ir import build
from checker.ir.operators import Op
from checker.ir.samples import build_mean, get_marginal
from checker.ir.terms import Term, get_integer_value, make_term
from checker.ir.traversal import replace_args, replace_subterms, walk_terms
from checker.numeric.errors import MemberIndexError, StepLimitError, UndefinedError, UnreliableEstimateError
from checker.numeric.evaluation.evaluator import Evaluator
from checker.numeric.evaluation.values import ONE, Infinite, Value

type Monomial = frozenset[tuple[Term, int]]
type Polynomial = dict[Monomial, Value]

_MAX_EXPONENT, _MAX_NESTED = 8, 2
_TERM_COST = 6
_FOLDS: dict[Op, Callable[..., Term]] = {
    Op.SUM: build.add,
    Op.PRODUCT: build.mul,
    Op.LARGEST: lambda *terms: build.call("max", *terms),
    Op.SMALLEST: lambda *terms: build.call("min", *terms),
    Op.FORALL: lambda *terms: build.conjunction(terms),
}


def expect_independent(evaluator: Evaluator, node: Term) -> Value:
    sample = _Sample(evaluator, node)
    body = sample.unroll_term(node.args[0])
    if body.shape is not None or node.args[1].shape is not None:
        return evaluator.evaluate_term(sample.build_nested_mean(body))
    terms = [c * sample.compute_mean(monomial) for monomial, c in sample.expand_term(body).items()]
    return reduce(add, terms)


class _Sample:
    def __init__(self, evaluator: Evaluator, node: Term) -> None:
        self.evaluator, self.node = evaluator, node
        self.family, self.law = node.args[1:]
        self.marginals: dict[Term, Term] = {}  # by each member with literal subscripts
        self.means: dict[Term, Value] = {}

    def unroll_term(self, node: Term) -> Term:
        """Return `node` with the ranges that involve the family written out, and literal subscripts on its members."""
        if self.family not in node.free_symbols:
            return node
        self.evaluator.consume_steps(_TERM_COST)
        if node.op == Op.MEMBER and node.args[0] is self.family:
            return self._resolve_member(node)
        if node.op in _FOLDS and not any(self.family in end.free_symbols for end in node.args[2:]):
            terms = [self.unroll_term(term) for term in self.evaluator.unroll_binder(node)]
            if not terms and node.op in (Op.LARGEST, Op.SMALLEST):
                raise UndefinedError
            return (
                terms[0]
                if len(terms) == 1
                else _FOLDS[node.op](*terms)
                if terms or not node.shape
                else build.zeros_like(node)
            )
        if node.op == Op.SYMBOL or node.op == Op.DERIVATIVE and self.family in node.args[1].free_symbols:
            raise UnreliableEstimateError(f"the sample `{self.family}` is evaluated only through its members")
        return replace_args(node, map(self.unroll_term, node.args))

    def _resolve_member(self, member: Term) -> Term:
        if any(not (s.free_symbols <= self.node.free_symbols) for s in member.args[1:]):
            raise UnreliableEstimateError(f"the subscript of `{member}` must be an index of a finite sum or product")
        subscripts = [self.evaluator.evaluate_integer(subscript) for subscript in member.args[1:]]
        for axis, (value, length) in enumerate(zip(subscripts, self.family.declaration.axes, strict=True)):
            if length is not None and not 0 < value <= self.evaluator.evaluate_integer(length):
                raise MemberIndexError(axis, value < 1)
        literals = tuple(map(build.number, subscripts))
        resolved = make_term(Op.MEMBER, (self.family, *literals))
        if resolved not in self.marginals:
            self.marginals[resolved] = get_marginal(self.law, literals)
        return resolved

    def expand_term(self, node: Term) -> Polynomial:
        """Return `node` as a polynomial whose variables are its random parts other than sums and products."""
        if self.family not in node.free_symbols:
            return {frozenset(): self.evaluator.evaluate_term(node)}
        if node.op == Op.ADD:
            total: Polynomial = {}
            for monomial, c in (item for arg in node.args for item in self.expand_term(arg).items()):
                total[monomial] = total[monomial] + c if monomial in total else c
            return total
        is_joint = len(self._get_members(node)) > 1
        if node.op == Op.MUL and (is_joint or all(arg.op != Op.INDICATOR for arg in node.args)):
            return reduce(self._multiply, map(self.expand_term, node.args))
        if node.op == Op.POW and is_joint and 0 < (count := get_integer_value(node.args[1]) or 0) <= _MAX_EXPONENT:
            return reduce(self._multiply, [self.expand_term(node.args[0])] * count)
        parts = _separate_factors(node) if is_joint else node
        return {frozenset({(node, 1)}): ONE} if parts is node else self.expand_term(parts)

    def _multiply(self, left: Polynomial, right: Polynomial) -> Polynomial:
        self.evaluator.consume_steps(_TERM_COST * len(left) * len(right))
        product: Polynomial = {}
        for first, a in left.items():
            for second, b in right.items():
                monomial = frozenset((Counter(dict(first)) + Counter(dict(second))).items())
                product[monomial] = product[monomial] + a * b if monomial in product else a * b
        return product

    def _get_members(self, node: Term) -> list[Term]:
        return [part for part in walk_terms(node) if part in self.marginals]

    def compute_mean(self, monomial: Monomial) -> Value:
        """Factors without a common member are independent."""
        groups: list[tuple[set[Term], list[Term]]] = []
        for base, exponent in sorted(monomial, key=lambda power: power[0].stable_hash):
            members, factors = set(self._get_members(base)), [build.power(base, build.number(exponent))]
            for group in [group for group in groups if not members.isdisjoint(group[0])]:
                groups.remove(group)
                members, factors = members | group[0], group[1] + factors
            groups.append((members, factors))
        product: Value = ONE
        for _, factors in groups:
            mean = self.build_nested_mean(build.mul(*factors))
            if mean not in self.means:
                self.means[mean] = self.evaluator.evaluate_term(mean)
            if type(self.means[mean]) is Infinite:  # the terms of an expansion may diverge where their sum does not
                raise UnreliableEstimateError("a moment of one variable of the sample diverges")
            product *= self.means[mean]
        return product

    def build_nested_mean(self, body: Term) -> Term:
        """Return the mean of `body` as nested sums and integrals, one for each of its members."""
        members = self._get_members(body)
        unbounded = [
            m for m in members if self.marginals[m].op == Op.INTEGRAL or build.OO in self.marginals[m].args[2:]
        ]
        if len(unbounded) > _MAX_NESTED:
            raise StepLimitError(f"a mean that does not factorise is evaluated for up to {_MAX_NESTED} variables")
        for member in members:
            self.evaluator.consume_steps(body.node_count)
            body = build_mean(self.marginals[member], _abstract_member(body, member), body, self.node)
        return body


def _abstract_member(body: Term, member: Term) -> Callable[[Term], Term]:
    return lambda value: replace_subterms(body, {member: value})


def _separate_factors(node: Term) -> Term:
    """Return an exponential of a sum, or the indicator of a conjunction, as a product, and otherwise `node`."""
    argument = node.args[-1]
    if node.op == Op.INDICATOR and argument.op == Op.AND:
        return build.mul(*(replace_args(node, [part]) for part in argument.args))
    if node.function == "exp" and len(terms := _distribute(argument)) > 1:
        return build.mul(*(replace_args(node, [term]) for term in terms))
    if node.function == "log" and argument.op == Op.MUL:  # evaluation fails if a factor may be negative
        return build.add(*(replace_args(node, [factor]) for factor in argument.args))
    return node


def _distribute(node: Term) -> list[Term]:
    if node.op == Op.ADD:
        return [term for arg in node.args for term in _distribute(arg)]
    for position, factor in enumerate(node.args if node.op == Op.MUL else ()):
        if factor.op == Op.ADD and any(part.op == Op.MEMBER for part in walk_terms(factor)):
            products = (build.mul(*node.args[:position], term, *node.args[position + 1 :]) for term in factor.args)
            return [term for product in products for term in _distribute(product)]
    return [node]
