"""Probabilities, as ratios of the marginals of any positive joint distribution."""

from collections.abc import Sequence

from checker.ir import build
from checker.ir.operators import Op
from checker.ir.terms import Term, make_term
from checker.notes.binding.nodes import get_stem, is_relation, iterate_events
from checker.notes.lowering.integrals import IntegralBuilder, split_event
from checker.notes.lowering.names import format_node
from checker.notes.lowering.records import GuessCode, LoweringCode, LoweringError
from checker.notes.syntax.tree import (
    ZERO,
    Node,
    NodeKind,
    get_letter,
    get_list_items,
    make_name,
)


class ProbabilityBuilder(IntegralBuilder):
    def lower_probability(self, node: Node) -> Term:
        """p(a | b) is p(a, b) / p(b)."""
        head, events = node.args[0], list(iterate_events(node.args[1]))
        conditions = list(iterate_events(node.args[2]))
        if self.context.interpretation.omit_model and self.model_names:
            self.context.record_guess(GuessCode.OMITTED_MODEL, "each probability is conditioned on the model")
            conditions = [each for each in conditions if each not in self.model_names]
        if models := [each for each in conditions if any(each == other.args[0] for other in self.probabilities)]:
            description = (
                f"`{format_node(node)}` depends on the distribution `{format_node(models[0])}` in an unknown way"
            )
            self.context.record_guess(GuessCode.UNKNOWN_FUNCTION, description, node, can_refute=False)
        subscripts = (name for arg in head.args for name in get_list_items(arg))
        letters = {get_letter(event) for event in (*events, *conditions)}
        if head.args and all(get_letter(name).isupper() and get_stem(name) in letters for name in subscripts):
            head = make_name(head.text)  # p_X(x) is p(x)
        if any(
            event.op not in (NodeKind.NAME, NodeKind.POW, NodeKind.RUN) and not is_relation(event, "=")
            for event in events
        ):
            description = f"`{format_node(node)}` obeys only the product rule"
            self.context.record_guess(GuessCode.OPAQUE_NOTATION, description, node, can_refute=False)
        joint, marginal = self._build_joint(head, [*events, *conditions]), self._build_joint(head, conditions)
        return self.show_as_written(node, build.divide(joint, marginal))

    def _build_joint(self, head: Node, events: Sequence[Node]) -> Term:
        """Return a joint probability up to one normaliser: any positive table over the marginalised variables."""
        positions: dict[Node, Term] = {}
        others = []
        for event in dict.fromkeys(events):
            variable, value = split_event(event)
            counter = self.scope[event].counter if event in self.scope else None
            if counter is not None and self.get_identity(event) in self.marginal_counts:
                variable = self.get_identity(event)
            elif variable in self.marginal_counts and value is not None and value != ZERO:
                counter = self.lower_index(value)
            else:
                others.append(event)
                continue
            if positions.setdefault(variable, counter) is not counter:
                raise LoweringError(LoweringCode.UNSUPPORTED_NOTATION, "a probability names one variable twice", event)
        if not others and not self.marginal_counts:
            return build.ONE
        dependences = sorted(map(self.find_dependence, others), key=lambda each: repr(each.pattern))
        dependences.insert(0, self.find_dependence(head, by_outcome=False))
        order = sorted(self.marginal_counts, key=repr)
        summed = {
            each: build.symbol(f"m_{rank}", "integer") for rank, each in enumerate(order) if each not in positions
        }
        variables = [variable for each in dependences for variable in each.variables]
        counters = [counter for each in dependences for counter in each.counters]
        arguments = [*variables, *counters, *((positions | summed)[each] for each in order)]
        labels = tuple(each.pattern for each in dependences)
        spelling = f"{format_node(labels[0])}({','.join(map(format_node, (*labels[1:], *order)))})"
        if variables or not order:
            mass = self.build_unknown(labels, spelling, arguments, bool(variables), "positive")
        else:
            axes = (*[None] * len(counters), *(self.marginal_counts[each] for each in order))
            mass = self.declare_hidden(labels, spelling, "positive", axes=axes)[tuple(arguments)]
        for variable, index in summed.items():
            mass = make_term(Op.SUM, (mass, index, build.ONE, self.marginal_counts[variable]))
        return mass
