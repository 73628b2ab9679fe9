"""Expectations, variances and covariances. Under no named distribution they are sums over any outcomes."""

from collections.abc import Sequence
from functools import reduce
from operator import mul

from checker.ir import build
from checker.ir.operators import Op
from checker.ir.terms import Term, make_term
from checker.notes.inference.solver import ShapeSolution
from checker.notes.lowering.context import LoweringContext
from checker.notes.lowering.names import format_node, format_node_latex
from checker.notes.lowering.probabilities import ProbabilityBuilder
from checker.notes.lowering.randomness import MAX_LAYERS, Averaging, RandomnessAnalysis, has_named_distribution
from checker.notes.lowering.records import GuessCode
from checker.notes.prose.records import Predicate
from checker.notes.syntax.tree import NONE, Node, NodeKind, make_difference, make_product

_OPERATOR_LATEX = {
    NodeKind.EXPECT: r"\mathbb{E}",
    NodeKind.VARIANCE: r"\operatorname{Var}",
    NodeKind.COVARIANCE: r"\operatorname{Cov}",
}


class MomentBuilder(ProbabilityBuilder):
    def __init__(
        self, context: LoweringContext, shapes: ShapeSolution, formulas: Sequence[Node], variables: Sequence[Node]
    ) -> None:
        super().__init__(context, shapes, formulas, variables)
        self.randomness = RandomnessAnalysis(formulas, self.parts, shapes)
        self.outcomes: dict[Node, Term] = {}  # by layer, of the moments that are being lowered
        self.moment_depth = 0
        if self.randomness.moments:
            self._record_model()

    def _record_model(self) -> None:
        analysis, symbols = self.randomness, self.symbols
        names = [name for name in analysis.inside if analysis.find_layers(name)]
        for name in dict.fromkeys(analysis.guessed):
            self.context.record_guess(GuessCode.ASSUMED_RANDOM, f"`{format_node(name)}` is random", name)
        # The model is too general where the document says more of the distribution than it can take.
        has_law = any(symbols.has_predicate(analysis.get_variable(name), Predicate.DISTRIBUTED) for name in names)
        is_constrained = not analysis.is_independent and any(
            symbols.has_predicate(analysis.get_variable(name), Predicate.INDEPENDENT) for name in names
        )
        is_mixed = bool(self.probabilities) or any(
            part.op in (NodeKind.INTEGRAL, NodeKind.DENSITY) for part in self.parts
        )
        averagings = set(analysis.averagings.values())
        is_consistent = len(averagings) == 1 or analysis.is_independent or self._find_condition() is not None
        can_refute = is_consistent and not (has_law or is_constrained or is_mixed)
        description = "an expectation is over finitely many outcomes, with any probabilities"
        self.context.record_guess(GuessCode.FINITE_MODEL, description, can_refute=can_refute)

    def _find_condition(self) -> Averaging | None:
        """Return the one conditional averaging of the step, if all others follow from it and its marginal."""
        averagings = set(self.randomness.averagings.values())
        conditional = [each for each in averagings if each.held]
        if len(conditional) != 1 or conditional[0].label != NONE:
            return None
        layers = tuple(self.randomness.layers)
        is_complete = len(conditional[0].held) + len(conditional[0].summed) == len(layers)
        allowed = {conditional[0], Averaging(conditional[0].held), Averaging(layers)}
        return conditional[0] if is_complete and averagings <= allowed else None

    def get_random_variable(self, name: Node) -> Node:
        return self.randomness.get_variable(name)

    def get_outcomes(self, atom: Node) -> list[tuple[Term, Term]]:
        return [(self._get_outcome(layer), self._get_count(layer)) for layer in self.randomness.find_layers(atom)]

    def _get_count(self, layer: Node) -> Term:
        return self.declare_hidden(("outcomes", layer), "Omega", "integer", "positive")

    def _get_outcome(self, layer: Node) -> Term:
        if layer in self.outcomes:
            return self.outcomes[layer]
        return self.declare_hidden(("outcome", layer), "omega_0", "integer", bounds=(build.ONE, self._get_count(layer)))

    def _build_weight(self, averaging: Averaging, counters: Sequence[Term]) -> Term:
        """Return the probability of the current outcomes of the summed layers, given the held ones and `counters`."""
        condition = self._find_condition()
        if self.randomness.is_independent and averaging.label == NONE and (averaging.held or averaging.summed[1:]):
            return reduce(mul, (self._build_weight(Averaging((layer,)), ()) for layer in averaging.summed), build.ONE)
        if condition is not None and averaging == Averaging(tuple(self.randomness.layers)):
            return self._build_weight(Averaging(condition.held), ()) * self._build_weight(condition, ())
        layers = (*averaging.held, *averaging.summed)
        axes = (*[None] * len(counters), *map(self._get_count, layers))
        weights = self.declare_hidden(averaging, "Pr", "positive", axes=axes, simplex=len(averaging.summed))
        return weights[(*counters, *map(self._get_outcome, layers))]

    def lower_moment(self, node: Node) -> Term:
        *bodies, measure = node.args
        if has_named_distribution(node):
            return self._lower_named_moment(node)
        averaging = self.randomness.averagings.get(measure)
        if averaging is None or len(self.randomness.layers) > MAX_LAYERS or not averaging.summed:
            return self.lower_opaque(node)
        is_conditional = measure.op == NodeKind.GIVEN
        pattern, counters, variables = self.find_dependence(
            measure, by_outcome=is_conditional and averaging.label != NONE and not averaging.held
        )
        # The distribution itself may vary, as in the gradient of an expectation under p_theta.
        if variables:
            return self.lower_opaque(node)
        if averaging.label != NONE or counters:
            averaging = averaging._replace(label=pattern)
        outer = self.outcomes, self.terms
        self.moment_depth += 1
        indices = [
            build.symbol(f"omega_{rank}" + "'" * self.moment_depth, "integer") for rank in range(len(averaging.summed))
        ]
        self.outcomes, self.terms = self.outcomes | dict(zip(averaging.summed, indices, strict=True)), {}
        try:
            values, weight = [self.lower_node(body) for body in bodies], self._build_weight(averaging, counters)
        finally:
            self.outcomes, self.terms = outer
            self.moment_depth -= 1
        counts = [self._get_count(layer) for layer in averaging.summed]

        def build_mean(value: Term) -> Term:
            total = weight * value
            for index, count in zip(reversed(indices), reversed(counts), strict=True):
                total = make_term(Op.SUM, (total, index, build.ONE, count))
            return total

        def build_covariance(first: Term, second: Term | None = None) -> Term:
            second = first if second is None else second
            second = second if second.shape is None else second.T
            return build_mean(first * second) - build_mean(first) * build_mean(second)

        operands = ", ".join(f"#{index + 1}" for index in range(len(values)))
        shown = format_node_latex(measure)
        subscript, condition = (
            ("", "") if measure == NONE else ("", rf" \mid {shown}") if is_conditional else (f"_{{{shown}}}", "")
        )
        template = rf"{_OPERATOR_LATEX[node.op]}{subscript}\left[{operands}{condition}\right]"
        return self.get_notation(weight, template, build_mean if node.op == NodeKind.EXPECT else build_covariance)(
            *values
        )

    def _lower_named_moment(self, node: Node) -> Term:
        *bodies, measure = node.args
        variable, law = measure.args
        if node.op == NodeKind.EXPECT:
            return self.lower_named_average(bodies[0], variable, law.text, law.args)
        second = bodies[-1] if self.sizes.infer_shape(bodies[-1]) is None else Node(NodeKind.TRANSPOSE, (bodies[-1],))
        product, *means = (
            Node(NodeKind.EXPECT, (body, measure)) for body in (make_product((bodies[0], second)), bodies[0], second)
        )
        return self.lower_node(make_difference(product, make_product(means)))
