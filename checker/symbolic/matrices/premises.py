"""The facts, definitions and equations of matrices among the conditions of a context."""

from collections.abc import Iterator

from checker.ir.build import ONE, ZERO, mul, subtract
from checker.ir.operators import Op
from checker.ir.shapes import get_dimensions
from checker.ir.terms import Term
from checker.ir.traversal import get_base_symbol, substitute, walk_terms
from checker.symbolic import normal, signs
from checker.symbolic.core.context import Context, split_conjuncts
from checker.symbolic.matrices.constructors import identity, inverse, make_sum, transpose, unit_vector
lazy from checker.symbolic.matrices.ring import Ring

# For a square matrix.
_IMPLIED_FACTS = {
    "positive_definite": ("symmetric", "invertible"),
    "positive_semidefinite": ("symmetric",),
    "diagonal": ("symmetric", "upper_triangular", "lower_triangular"),
    "orthogonal": ("orthonormal", "invertible"),
    "orthonormal": ("orthogonal", "invertible"),
    "full_rank": ("invertible",),
}
# A definition of such a symbol would lose the fact.
_NON_SUBSTITUTABLE_FACTS = frozenset({"orthonormal", "upper_triangular", "lower_triangular"})
_MAX_INSTANTIATED_MEMBERS = 24  # a recurrence has unboundedly many instances
_BINDING = (Op.SUM, Op.INTEGRAL, Op.EXPECT, Op.TABULATE, Op.HADAMARD, Op.DIAGONAL, Op.DIAG, Op.POW)
PATTERNS = frozenset({"diagonal", "upper_triangular", "lower_triangular"})
NAMED = (Op.SYMBOL, Op.MEMBER, Op.APPLY)


class Premises:
    def __init__(self, ctx: Context) -> None:
        self.ctx = ctx
        self.stated_facts: dict[Term, set[str]] = {}
        self.definitions: dict[Term, Term] = {}
        self.equations: list[Term] = []  # matrices that are zero, and are not rewrite rules yet
        self.defined_matrices: list[Term] = []  # each occurs in a condition
        self.invertible: list[Term] = []
        self.quantified = [condition for condition in ctx.conditions if _is_quantified(condition)]
        self._visited: set[Term] = set()
        # Converting a sum enters a context, which must not convert that sum again.
        is_under_binder = _is_under_binder(ctx)
        self._add_conditions(
            tuple(
                c for c in ctx.conditions if not is_under_binder or ctx.variable in c.free_symbols or not has_binder(c)
            )
        )

    def get_facts(self, node: Term) -> frozenset[str]:
        facts = {
            *self.stated_facts.get(node, ()),
            *(get_base_symbol(node).declaration.facts if node.op in NAMED else ()),
        }
        if get_dimensions(node)[0] is not get_dimensions(node)[1]:
            return frozenset(facts & {"orthonormal"})
        return frozenset(facts.union(*(_IMPLIED_FACTS.get(fact, ()) for fact in facts)))

    def instantiate_for_member(self, member: Term) -> None:
        """Add the instances of the `forall` conditions that mention `member`."""
        if self.quantified and member not in self._visited and len(self._visited) < _MAX_INSTANTIATED_MEMBERS:
            self._visited.add(member)
            self._add_conditions(
                split_conjuncts(
                    instance for rule in self.quantified for instance in self._generate_instances(rule, member)
                )
            )

    def _generate_instances(self, condition: Term, member: Term) -> Iterator[Term]:
        if condition.op != Op.FORALL:
            yield condition
            return
        body, variable, low, high = condition.args
        axes = {
            axis: None
            for node in walk_terms(body)
            if node.op == Op.MEMBER and node.args[0] is member.args[0]
            for axis, key in enumerate(node.args[1:])
            if key is variable
        }
        for axis in axes:
            value = member.args[1 + axis]
            is_full_axis = (low, high) == (ONE, member.args[0].declaration.axes[axis])
            if is_full_axis or all(
                signs.is_nonnegative(subtract(*bounds), self.ctx) for bounds in ((value, low), (high, value))
            ):
                yield from self._generate_instances(substitute(body, {variable: value}), member)

    def _add_conditions(self, conditions: tuple[Term, ...]) -> None:
        equations = [c for c in conditions if c.op == Op.EQ and c.args[0].shape is not None and c not in self._visited]
        self._visited.update(equations)
        for equation_sum in (
            () if _is_under_binder(self.ctx) else (z for c in conditions for z in _stack_column_equations(c))
        ):
            # Under its own sum, the premise would reduce each term to zero.
            self.defined_matrices.append(zero := normal.simplify(equation_sum, self.ctx.without_assumptions()))
            self.equations.append(zero)
        for condition in conditions:
            if condition.op == Op.FACT:
                self._add_fact(condition.args[0], condition.label)
            elif condition.op in (Op.NE, Op.GT, Op.LT) and ZERO in condition.args:
                for side in condition.args:
                    if side.op == Op.DET:
                        self._add_fact(side.args[0], "invertible")
        for equation in equations:
            if not any(node.op == Op.DERIVATIVE for node in walk_terms(equation)):
                self.defined_matrices += equation.args
                if not self._add_definition(*equation.args):
                    self.equations.append(subtract(*equation.args))

    def _add_fact(self, matrix: Term, fact: str) -> None:
        self.stated_facts.setdefault(matrix, set()).add(fact)
        self.defined_matrices.append(matrix)
        if matrix.op not in NAMED:
            self._add_fact_equations(self.get_facts(matrix), matrix)

    def _add_fact_equations(self, facts: frozenset[str], value: Term) -> None:
        """Express `facts` of the compound matrix `value` as equations."""
        if "symmetric" in facts:
            self.equations.append(subtract(value, transpose(value)))
        if "orthonormal" in facts:
            self.equations.append(subtract(mul(transpose(value), value), identity(get_dimensions(value)[1])))
        if "orthogonal" in facts:
            self.equations.append(subtract(mul(value, transpose(value)), identity(get_dimensions(value)[0])))
        if "invertible" in facts:
            self.invertible.append(value)

    def _add_definition(self, left: Term, right: Term) -> bool:
        """Solve `left` = `right` for a matrix that occurs in it once. Return whether that succeeded."""
        options = [*self._generate_solutions(left, right), *self._generate_solutions(right, left)]
        for name, value in sorted(options, key=lambda option: option[0] not in (left, right)):
            if (
                name not in self.definitions
                and _NON_SUBSTITUTABLE_FACTS.isdisjoint(self.get_facts(name))
                and not self._depends_on(value, name)
            ):
                self.definitions[name] = value
                self._add_fact_equations(self.get_facts(name), value)
                return True
        return False

    def _generate_solutions(self, side: Term, other: Term) -> Iterator[tuple[Term, Term]]:
        if side.op in NAMED:
            yield side, other
        elif side.op == Op.TRANSPOSE:
            yield from self._generate_solutions(side.args[0], transpose(other))
        elif side.op == Op.INVERSE:
            yield from self._generate_solutions(side.args[0], inverse(other))
        elif side.op == Op.MATMUL:
            first, *middle, last = side.args
            if self._can_cancel(last, other):
                yield from self._generate_solutions(mul(first, *middle), mul(other, inverse(last)))
            if self._can_cancel(first, other):
                yield from self._generate_solutions(mul(*middle, last), mul(inverse(first), other))

    def _can_cancel(self, factor: Term, product: Term) -> bool:
        """Return whether `factor` is invertible. A square factor of the identity always is."""
        untransposed = factor.args[0] if factor.op == Op.TRANSPOSE else factor
        return (
            factor.op == Op.INVERSE
            or "invertible" in self.get_facts(untransposed)
            or (product.op == Op.IDENTITY and factor.shape == product.shape)
        )

    def _depends_on(self, value: Term, name: Term) -> bool:
        """Return whether `value` mentions `name`, directly or through a definition. Members count unless their
        indices differ.
        """
        for node in walk_terms(value):
            if node is name or (
                node.op == name.op != Op.SYMBOL
                and node.args[0] is name.args[0]
                and not _have_distinct_indices(node, name)
            ):
                return True
            if node in self.definitions and self._depends_on(self.definitions[node], name):
                return True
        return False


def _stack_column_equations(condition: Term) -> Iterator[Term]:
    """An equation for each column U[:, i], or each row, is one equation for the matrix of all of them."""
    if _is_quantified(condition) and condition.args[0].op == Op.EQ and condition.args[2] is ONE:
        (equation, i, _, size), difference = condition.args, subtract(*condition.args[0].args)
        is_sliced = any(node.op == Op.SLICE and i in node.free_symbols for node in walk_terms(equation))
        if is_sliced and ONE in get_dimensions(difference):
            yield make_sum(
                mul(
                    difference if get_dimensions(difference)[1] is ONE else transpose(difference),
                    transpose(unit_vector(size, i)),
                ),
                i,
                size,
            )


def _have_distinct_indices(a: Term, b: Term) -> bool:
    return any(x is not y and x.op == y.op == Op.NUMBER for x, y in zip(a.args[1:], b.args[1:], strict=True))


def _is_quantified(condition: Term) -> bool:
    body = condition
    while body.op == Op.FORALL:
        body = body.args[0]
    return body is not condition and body.op in (Op.EQ, Op.FACT) and body.args[0].shape is not None


def instantiate_premises(ring: Ring, formula: Term) -> None:
    if ring.premises.quantified:
        for node in walk_terms(formula):
            if node.op == Op.MEMBER and node.free_symbols <= formula.free_symbols:
                ring.premises.instantiate_for_member(node)


def has_binder(formula: Term) -> bool:
    """Return whether converting `formula` enters the context of a binder."""
    return any(node.shape is not None and node.op in _BINDING for node in walk_terms(formula))


def _is_under_binder(ctx: Context | None) -> bool:
    return ctx is not None and (ctx.variable is not None or _is_under_binder(ctx.parent))
