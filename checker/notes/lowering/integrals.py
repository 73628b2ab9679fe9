"""Sums, integrals and extrema.

An integral or a sum whose range is not stated is read as a sum over any number of points. What holds for every such
sum holds by linearity and the rules of probability alone.
"""

from collections.abc import Sequence
from itertools import combinations

from checker.ir import build, printing
from checker.ir.operators import Op
from checker.ir.terms import Term, make_term
from checker.language import calculus, operators
from checker.notes.binding.distributions import build_distribution, find_signature
from checker.notes.binding.nodes import PLACEHOLDER, get_stem, is_relation, iterate_events, iterate_factors
from checker.notes.inference.solver import ShapeSolution
from checker.notes.lowering.atoms import AtomBuilder, Binding
from checker.notes.lowering.context import LoweringContext
from checker.notes.lowering.indices import is_plain_domain
from checker.notes.lowering.names import format_node
from checker.notes.lowering.records import GuessCode
from checker.notes.prose.records import Predicate
from checker.notes.syntax.tree import (
    INFINITY,
    NONE,
    ONE,
    ZERO,
    Node,
    NodeKind,
    get_letter,
    make_name,
    make_product,
    negate_node,
)

_WHOLE_LINE = (negate_node(INFINITY), INFINITY)
_SUPPORTS = (_WHOLE_LINE, (ZERO, INFINITY), (ZERO, ONE))
_EXTREMA = {"max": Op.LARGEST, "sup": Op.LARGEST, "min": Op.SMALLEST, "inf": Op.SMALLEST}


def _strip_marks(variable: Node) -> Node:
    return make_name(get_letter(variable), *variable.args)


def split_event(event: Node) -> tuple[Node, Node | None]:
    """Return the variable that `event` is about, and the index of the value that it takes."""
    if is_relation(event, "="):
        return event.args[0], event.args[1]
    if event.op == NodeKind.NAME and len(event.args) == 1:
        return make_name(event.text, PLACEHOLDER), event.args[0]
    return event, None


def _is_integral(node: Node) -> bool:
    return node.op == NodeKind.INTEGRAL or node.op == NodeKind.OVER and node.text == "integral"


def _covers_all_values(node: Node) -> bool:
    if node.op == NodeKind.INTEGRAL:
        return node.args[2:] in _SUPPORTS
    return node.text != "product" and node.args[2].op in (NodeKind.NONE, NodeKind.NAME, NodeKind.POW)


class IntegralBuilder(AtomBuilder):
    def __init__(
        self, context: LoweringContext, shapes: ShapeSolution, formulas: Sequence[Node], variables: Sequence[Node]
    ) -> None:
        super().__init__(context, shapes, formulas, variables)
        self.probabilities = [part for part in self.parts if part.op == NodeKind.PROB]
        events = {event for part in self.probabilities for event in iterate_events(part.args[1])}
        conditions = {event for part in self.probabilities for event in iterate_events(part.args[2])}
        self.model_names = {each for each in conditions - events if get_stem(each) == "m" and not each.args}
        if self.model_names:
            context.offer_alternative(2, omit_model=True)
        self.antiderivative_variable: Node | None = None
        self.paired_events: set[Node] = set()
        for part in self.probabilities:
            names = [each for side in part.args[1:] for each in iterate_events(side) if each.op == NodeKind.NAME]
            pairs = (pair for pair in combinations(dict.fromkeys(names), 2) if len({*map(_strip_marks, pair)}) == 1)
            self.paired_events.update(*pairs)
        self.all_events = events | conditions
        self.marginal_counts: dict[Node, Term] = {}  # of each variable that is summed out somewhere
        # With an integral on one side alone, comparing integrands cannot succeed.
        sides = [side for side in formulas[0].args if any(map(_is_integral, side.subtrees))]
        self.evaluates_integrals = (
            context.interpretation.evaluate_integrals or len(sides) == 1 and not self.probabilities
        )

    def get_identity(self, variable: Node) -> Node:
        """Return `variable` without primes and accents, unless one probability has both, as p(s' | s) does."""
        return variable if variable in self.paired_events else _strip_marks(variable)

    def declare_marginals(self) -> None:
        for part in self.parts:
            is_total = part.op in (NodeKind.OVER, NodeKind.INTEGRAL) and _covers_all_values(part)
            if part.op == NodeKind.SUM or part.op == NodeKind.OVER and part.args[1] in self.indices.implicit_ranges:
                self._declare_marginal_index(part)
            elif is_total and part.args[1] in self.all_events:
                self._record_support(part)
                self._declare_marginal(part.args[1])
        for event in sorted(self.all_events, key=repr):  # a free x beside a sum over x' is one of the same points
            if (
                event.op == NodeKind.NAME
                and event not in self.scope
                and self.get_identity(event) in self.marginal_counts
            ):
                self._declare_marginal(event)
        self.terms = {}

    def _record_support(self, total: Node) -> None:
        """An integral from 0 covers all values only if the variable has no others."""
        body, variable, *bounds = total.args
        if total.op != NodeKind.INTEGRAL or tuple(bounds) == _WHOLE_LINE:
            return
        signs = {Predicate.UNIT} | ({Predicate.POSITIVE, Predicate.NONNEGATIVE} if bounds[1] == INFINITY else set())
        is_stated = not signs.isdisjoint(self.symbols.get_predicates(variable))
        is_marginalisation = (
            sum(len(side.args) for each in body.subtrees if each.op == NodeKind.PROB for side in each.args[1:]) > 1
        )
        is_only = all(
            part.args[2:] == total.args[2:] for part in self.parts if part.op == total.op and part.args[1] == variable
        )
        description = f"`{format_node(variable)}` has all its values between the limits"
        self.context.record_guess(
            GuessCode.ASSUMED_RANGE, description, variable, can_confirm=is_stated or is_only and is_marginalisation
        )

    def _declare_marginal(self, variable: Node) -> None:
        if variable in self.varying:
            return
        identity = self.get_identity(variable)
        count = self.marginal_counts[identity] = self.declare_count(identity)
        if not self.get_outcomes(variable):  # outside its binder, a random variable stays random
            counter = self.declare_hidden(
                ("free", variable), f"k_{format_node(identity)}", "integer", bounds=(build.ONE, count)
            )
            self.scope[variable] = Binding(self._build_point(variable, identity, counter), counter)

    def _declare_marginal_index(self, node: Node) -> None:
        """As in the sum of p(y | m_i) p(m_i) over i, or of p(x, y = c) over c."""
        index = node.args[1]
        low, high = node.args[2:] if node.op == NodeKind.SUM else self.indices.implicit_ranges[index]
        is_plain = low == ONE and high.op in (NodeKind.NAME, NodeKind.SIZE)
        for factor in iterate_factors(node.args[0]) if is_plain else ():
            for event in iterate_events(factor.args[1]) if factor.op == NodeKind.PROB else ():
                variable, value = split_event(event)
                if value == index:
                    self.marginal_counts[variable] = self.lower_size(high)

    def declare_count(self, domain: Node) -> Term:
        if (label_count := self.indices.label_lengths.get(self.symbols.get_key(domain))) is not None:
            return self.lower_size(label_count)
        spelling = f"N_{format_node(domain)}" if domain.op == NodeKind.NAME else "N"
        return self.declare_hidden(("count", domain), spelling, "integer", "positive")

    def _build_point(self, variable: Node, domain: Node, counter: Term) -> Term:
        facts, shape = self.infer_declaration(variable)
        if domain.op == NodeKind.LIST:
            facts = ["unit" if domain.args[1] == ONE else "positive"] * (domain.args[0] == ZERO)
        axes = (self.declare_count(domain),)
        if shape is None and self.symbols.get_key(variable) in self.indices.label_lengths:
            return counter  # a label is its own index
        points = self.declare_symbol(("points", domain, shape), format_node(variable), *facts, shape=shape, axes=axes)
        self.display_symbols[points] = build.symbol(format_node(variable), *facts, shape=shape)
        return self.show_as_written(variable, points[counter])

    def lower_bound(self, node: Node) -> Term:
        """Lower a limit of integration, in which infinity absorbs whatever is added to it or scales it."""
        if INFINITY not in node.subtrees:
            return self.lower_size(node) if node.op == NodeKind.SIZE else self.lower_node(node)
        return build.MINUS_OO if negate_node(INFINITY) in node.subtrees else build.OO

    def lower_range(self, op: Op, body: Node, variable: Node, low: Node, high: Node, excluded: Node = NONE) -> Term:
        """Lower a sum or a product over the integers from `low` to `high`, but for `excluded`."""
        bounds = self.lower_bound(low), self.lower_bound(high)
        names = low.free_names | high.free_names
        if low.free_names and high.free_names and self.scope.keys().isdisjoint(names):
            self.conditions.append(bounds[0] <= bounds[1])
            self.context.record_guess(GuessCode.ASSUMED_RANGE, f"the range of `{format_node(variable)}` is not empty")
        elif low.text.isdigit() and int(low.text) > 1 and high.op == NodeKind.NAME and high not in self.scope:
            self.conditions.append(bounds[0] <= bounds[1] + 1)
        other = None if excluded == NONE else self.lower_index(excluded)
        index = self.create_variable(variable, "integer")
        with self.bind_variable(variable, index, index):
            value = self.lower_node(body)
        if other is not None:
            is_other = operators.indicator(index.eq(other))
            value = value * (1 - is_other) if op == Op.SUM else value ** (1 - is_other)
        return make_term(op, (value, index, *bounds))

    def lower_total(self, node: Node) -> Term:
        """Lower an integral, or a sum or a product without limits."""
        body, variable, *bounds = node.args
        operation = node.text or "integral"
        if operation != "integral" and variable in self.indices.implicit_ranges and is_plain_domain(node):
            excluded = NONE if bounds[0] == NONE else bounds[0].args[1]
            return self.lower_range(Op(operation), body, variable, *self.indices.implicit_ranges[variable], excluded)
        if operation == "integral" and bounds == [NONE] and variable == self.antiderivative_variable:
            return calculus.antiderivative(self.lower_node(body), self.lower_node(variable))
        # Limits that vary leave no fixed set of points to sum over.
        varying = self.scope.keys() - {variable} | self.varying
        is_moving = any(not bound.free_names.isdisjoint(varying) for bound in bounds)
        if node.op == NodeKind.INTEGRAL:
            is_evaluated = self.evaluates_integrals or is_moving
        else:
            is_evaluated = self.evaluates_integrals and _covers_all_values(node)
        if is_evaluated and (value := self._evaluate_total(node)) is not None:
            return value
        if is_moving and node.op == NodeKind.OVER and not _covers_all_values(node):
            return self.lower_opaque(node)
        has_probability = NodeKind.PROB in body.ops
        if not has_probability or node.op == NodeKind.INTEGRAL:
            self.context.offer_alternative(4, evaluate_integrals=True)
        domains = {part.args[2] for part in self.parts if part.op == NodeKind.OVER}
        is_exact = (
            has_probability
            and _covers_all_values(node)
            or operation != "integral"
            and len(domains) == 1
            and "relation" not in bounds[0].ops
        )
        description = "an integral or a sum without limits stands for a sum over any N points"
        self.context.record_guess(GuessCode.FINITE_MODEL, description, can_refute=is_exact)
        return self._lower_finite_total(node, Op.PRODUCT if operation == "product" else Op.SUM)

    def _find_domain(self, node: Node) -> Node:
        """Return a key for the set of points that `node` runs over."""
        _, variable, *bounds = node.args
        identity = self.get_identity(variable)
        is_whole = node.op == NodeKind.OVER or identity in self.marginal_counts or tuple(bounds) == _WHOLE_LINE
        if not (is_whole and (_covers_all_values(node) or bounds[0] == NONE)):
            return Node(NodeKind.LIST, (*bounds, NONE)[:2])
        if bounds[0].op == NodeKind.NAME and "\\mathbb" not in bounds[0].text:  # a named set
            is_sample_space = get_stem(bounds[0]) == get_stem(variable) and not bounds[0].args
            is_space = (
                is_sample_space
                or "mathcal" in bounds[0].text
                and get_letter(bounds[0]) != "D"
                or bounds[0].text == "\\Omega"
            )
            if not (is_space and (is_sample_space or identity in self.marginal_counts)):
                return Node(NodeKind.LIST, (self.find_dependence(bounds[0]).pattern, NONE))
        return identity

    def _lower_finite_total(self, node: Node, op: Op) -> Term:
        body, variable, *bounds = node.args
        domain = self._find_domain(node)
        if domain.op == NodeKind.LIST and any(
            not bound.free_names.isdisjoint(self.scope.keys() - {variable}) for bound in bounds
        ):
            return self.lower_opaque(node)
        is_subset = domain.op == NodeKind.LIST and self.get_identity(variable) in self.marginal_counts
        if is_subset:  # some of the points of a variable that is also summed out
            subset, domain = domain, self.get_identity(variable)
        counter = build.symbol(format_node(variable) + "'" * len(self.scope), "integer")
        count = self.declare_count(domain)
        is_counter = variable in self.symbols.indices and not _is_integral(node)
        with self.bind_variable(
            variable, counter if is_counter else self._build_point(variable, domain, counter), counter
        ):
            value = self.lower_node(body)
        if is_subset:
            bits = self.declare_hidden(subset, "in", "integer", axes=(count,), bounds=(build.ZERO, build.ONE))
            value = value * bits[counter] if op == Op.SUM else value ** bits[counter]
        letters = printing.format_symbol_latex(format_node(variable))
        template = rf"\{'prod' if op == Op.PRODUCT else 'sum'}_{{{letters}}} #(1)"
        if _is_integral(node):
            limits = [
                printing.format_latex(self.lower_bound(bound)) for bound in bounds if node.op == NodeKind.INTEGRAL
            ]
            template = rf"\int{'_{{{}}}^{{{}}}'.format(*limits) if limits else ''} #(1) \,\mathrm{{d}}{letters}"
        return self.get_notation((counter, count), template, lambda f: make_term(op, (f, counter, build.ONE, count)))(
            value
        )

    def _evaluate_total(self, node: Node) -> Term | None:
        """Without limits, integrate over the support of the variable's density, or over all that its sign allows."""
        body, variable, *bounds = node.args
        facts, shape = self.infer_declaration(variable)
        x = self.create_variable(variable, *facts, shape=shape)
        if node.op == NodeKind.INTEGRAL:
            limits = [self.lower_bound(bound) for bound in bounds]
            with self.bind_variable(variable, x):
                return make_term(Op.INTEGRAL, (self.lower_node(body), x, *limits))
        is_named_set = (
            bounds[0].op == NodeKind.NAME and "\\mathbb" not in bounds[0].text and "mathcal" not in bounds[0].text
        )
        if NodeKind.PROB in body.ops or is_named_set:
            return None
        factors = list(body.args) if body.op == NodeKind.MUL else [body]
        for factor in factors:
            if factor.op == NodeKind.DENSITY and factor.args[0] == variable and find_signature(factor):
                factors.remove(factor)
                return self.lower_named_average(make_product(factors), variable, factor.text, factor.args[1:])
        stated = self.symbols.select_assumptions(Predicate.DISTRIBUTED)
        laws = [each.arguments[0] for each in stated if get_stem(each.symbol) == get_stem(variable)]
        distribution = build_distribution(laws[-1].text, [*map(self.lower_node, laws[-1].args)]) if laws else None
        if distribution is not None and shape is None and distribution.family.support:
            limits = list(distribution.support)
        elif node.text == "sum" or shape is not None and facts:
            return None
        else:
            limits = list(operators.get_support(x))
            if bounds[0] == NONE:
                description = f"`{format_node(variable)}` runs over all its values"
                self.context.record_guess(GuessCode.ASSUMED_RANGE, description, variable, can_refute=False)
        with self.bind_variable(variable, x, x if node.text == "sum" else None):
            return make_term(Op(node.text), (self.lower_node(body), x, *limits))

    def lower_parameters(self, name: str, point: Term, parameters: Sequence[Node]) -> list[Term]:
        """Lower the `parameters` of the distribution `name`, as columns and matrices that fit `point`."""
        values = [self.lower_node(parameter) for parameter in parameters]
        if name != "MatrixNormal":
            values = [value.T if value.shape and value.shape[0] is build.ONE else value for value in values]
        if point.shape is not None and name == "Normal" and values[1].shape is None:
            unit = operators.identity(point.shape[0])
            values[1] = unit if values[1] is build.ONE else values[1] * unit
        if point.shape is not None and values[0] is build.ZERO:
            values[0] = build.zeros_like(point)
        if name == "Uniform" and self.scope.keys().isdisjoint(name for each in parameters for name in each.free_names):
            self.conditions.append(values[0] < values[1])
        if name == "Geometric":
            self.context.record_guess(
                GuessCode.STANDARD_NOTATION, "a geometric variable counts failures", can_refute=False
            )
        return values

    def lower_named_average(self, body: Node, variable: Node, name: str, parameters: Sequence[Node]) -> Term:
        """Lower the expectation of `body` for a `variable` with the distribution `name`."""
        facts, shape = self.infer_declaration(variable)
        x = self.create_variable(variable, *facts, shape=shape)
        distribution = build_distribution(name, self.lower_parameters(name, x, parameters))
        with self.bind_variable(variable, x, x if distribution.family.discrete and shape is None else None):
            return distribution.of(x)(self.lower_node(body))

    def lower_extremum(self, node: Node) -> Term:
        """A maximum over a variable is the largest value at any N points."""
        body, subscript = node.args
        variable, domain = subscript.args if is_relation(subscript, "\\in") else (subscript, NONE)
        is_fixed = self.scope.keys().isdisjoint(domain.free_names)
        if node.text not in _EXTREMA or variable.op != NodeKind.NAME or variable not in body.free_names or not is_fixed:
            return self.lower_opaque(node)
        self.context.record_guess(GuessCode.FINITE_MODEL, "an extremum is over any N points", can_refute=False)
        key = self.get_identity(variable) if domain == NONE else Node(NodeKind.LIST, (domain, NONE))
        counter = build.symbol(format_node(variable) + "'" * len(self.scope), "integer")
        length = self.indices.index_lengths.get(variable) if domain == NONE else None
        count = self.declare_count(key) if length is None else self.lower_size(length)
        is_counter = variable in self.symbols.indices or length is not None
        with self.bind_variable(
            variable, counter if is_counter else self._build_point(variable, key, counter), counter
        ):
            value, op = self.lower_node(body), _EXTREMA[node.text]
        template = rf"\{node.text}_{{{printing.format_symbol_latex(format_node(variable))}}} #(1)"
        return self.get_notation((counter, count), template, lambda f: make_term(op, (f, counter, build.ONE, count)))(
            value
        )
