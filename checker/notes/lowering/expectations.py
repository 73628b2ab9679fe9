"""Expectations under a density, and divergences, as integrals; and stated independences in probabilities."""

from collections.abc import Iterable, Sequence

from checker.notes.binding.distributions import find_signature, make_density
from checker.notes.binding.nodes import collect_stems, get_stem, get_value_name, is_relation, is_slice, iterate_events
from checker.notes.lowering.context import LoweringContext
from checker.notes.lowering.definitions import DefinitionUnfolder
from checker.notes.lowering.names import format_node
from checker.notes.lowering.records import GuessCode, IndependenceUse
from checker.notes.lowering.sequences import split_runs
from checker.notes.prose.records import Predicate
from checker.notes.syntax.tree import (
    NONE,
    TWO,
    ZERO,
    Node,
    NodeKind,
    get_letter,
    get_list_items,
    is_capital,
    make_call,
    make_fresh_name,
    make_name,
    make_product,
    make_relation,
    make_sum,
    negate_node,
    substitute_names,
    transform_tree,
)

_P = make_name("p")
_DENSITY_LETTERS = ("p", "q", "\\pi")


def make_probability(events: Iterable[Node], conditions: Iterable[Node] = (), head: Node = _P) -> Node:
    lists = (Node(NodeKind.LIST, tuple(sorted(each, key=repr))) for each in (events, conditions))
    return Node(NodeKind.PROB, (head, *lists))


def make_integral(body: Node, variables: Sequence[Node]) -> Node:
    for variable in reversed(variables):
        body = Node(NodeKind.OVER, (body, variable, NONE), "integral")
    return body


def make_average(mass: Node, body: Node, variables: Sequence[Node]) -> Node:
    return make_integral(make_product((mass, body)), variables)


def make_logarithm(argument: Node, is_binary: bool = False) -> Node:
    logarithm = make_call("log", argument)
    return Node(NodeKind.DIV, (logarithm, make_call("log", TWO))) if is_binary else logarithm


def make_divergence(first: Node, second: Node, variables: Sequence[Node]) -> Node:
    return make_average(first, make_call("log", Node(NodeKind.DIV, (first, second))), variables)


def is_divergence(node: Node) -> bool:
    if node.op != NodeKind.APPLY or len(node.args) != 3:
        return False
    head = node.args[0]
    label = "".join(get_letter(part) for part in (head, *head.args))
    return label.upper() in ("KL", "DKL") or label == "D" and node.text == "‖"


class ExpectationExpander:
    def __init__(self, context: LoweringContext, unfolder: DefinitionUnfolder, formulas: Sequence[Node]) -> None:
        self.context, self.unfolder, self.formulas = context, unfolder, formulas
        parts = list(dict.fromkeys(part for formula in formulas for part in formula.subtrees))
        self.probabilities = [part for part in parts if part.op == NodeKind.PROB and _get_variables(part)]
        measures = {part.args[1] for part in parts if part.op == NodeKind.EXPECT} - {NONE}
        self.default_measure = measures.pop() if len(measures) == 1 else NONE
        self.events = {event for each in self.probabilities for side in each.args[1:] for event in iterate_events(side)}
        binders = [variable for part in parts for variable in part.bound_variables]
        binders += (each for part in parts if part.op == NodeKind.EXPECT for each in part.args[1].subtrees)
        events = (event for part in parts if part.op == NodeKind.PROB for side in part.args[1:] for event in side.args)
        self.run_parts = split_runs(events, binders)
        self.heads = {each.args[0] for each in self.probabilities}

    def expand_expectations(self, formula: Node) -> Node:
        if formula.ops.isdisjoint(("expect", "apply", "prob")):
            return formula
        return transform_tree(transform_tree(formula, self._expand_node), self._rewrite_probability)

    def _expand_node(self, node: Node) -> Node:
        if node.op == NodeKind.EXPECT:
            body, measure = node.args
            mass = self._find_mass(self.default_measure if measure == NONE else measure) or self._find_default_mass(
                node
            )
            variables = _get_variables(mass) if mass is not None else ()
            body = substitute_names(
                body,
                {
                    make_name(each.text.upper()): each
                    for each in variables
                    if each.text in ("x", "y", "z") and not each.args and not self.context.symbols.has_matrices
                },
            )
            is_visible = any(self.unfolder.depends_on(body, variable) for variable in variables)
            if mass is not None and is_visible and not _has_hidden_components(body, variables):
                values = {variable: get_value_name(variable) for variable in variables}
                return make_average(substitute_names(mass, values), substitute_names(body, values), [*values.values()])
        elif is_divergence(node):
            return self._expand_divergence(node) or node
        elif node.op == NodeKind.APPLY and get_letter(node.args[0]) == "H" and not node.args[0].args:
            return self._expand_entropy(node) or node
        return node

    def _find_default_mass(self, expectation: Node) -> Node | None:
        """Beside sums over p(x), or with p(X) in its body, a plain expectation is under p."""
        body, measure = expectation.args
        is_summed = {
            get_value_name(part.args[1])
            for formula in self.formulas
            for part in formula.subtrees
            if part.op == NodeKind.OVER
        }
        events = {
            get_value_name(event)
            for each in self.probabilities
            if each.args[0] == _P
            for event in (*_get_variables(each), *each.args[2].args)
        }
        names = sorted((name for name in body.free_names if get_value_name(name) in events), key=repr)
        is_explicit = NodeKind.PROB in body.ops
        variables = [
            name for name in names if get_value_name(name) in is_summed or is_explicit and name != get_value_name(name)
        ]
        others = set(self.context.symbols.find_random_names(body)) - set(variables)
        is_plain = measure == NONE or {get_stem(each) for each in get_list_items(measure)} == set(
            map(get_stem, variables)
        )
        return make_probability(variables) if variables and is_plain and not others else None

    def _find_mass(self, measure: Node) -> Node | None:
        """Return the density that the subscript `measure` of an expectation names, unless it is a named family."""
        *variables, last = get_list_items(measure)
        if not is_relation(last, "\\sim"):
            return None if variables else self._find_density(measure, ())
        drawn, source = last.args
        variables += drawn.args if drawn.op == NodeKind.INTERVAL else get_list_items(drawn)
        if "|" in measure.text or not all(variable.op == NodeKind.NAME for variable in variables):
            return None
        return self._find_density(source, variables)

    def _find_density(self, source: Node, variables: Sequence[Node]) -> Node | None:
        """Return `source`, such as `q`, `q(z | x)` or `\\pi(\\cdot | s)`, as a probability of `variables`, if any."""
        if source.op == NodeKind.PROB:
            events = source.args[1].args
            if variables and (any(map(is_slice, events)) or not set(variables) & set(events)):
                conditions = source.args[2].args if any(map(is_slice, events)) else (*events, *source.args[2].args)
                return make_probability(variables, conditions, source.args[0])
            return source if _get_variables(source) else None
        if source.op == NodeKind.APPLY and variables:
            conditions = tuple(each for each in source.args[1:] if each not in variables and not is_slice(each))
            return make_probability(variables, conditions, source.args[0])
        if source.op != NodeKind.NAME:
            return None
        head = make_name("p", *source.args) if source.text in ("P", "\\mathbb{P}") else source
        matches = [
            each
            for each in self.probabilities
            if each.args[0] == head
            and (not variables or {*map(get_value_name, _get_variables(each))} == {*map(get_value_name, variables)})
        ]
        if len({each.args[2] for each in matches}) == 1 and (variables or len({each.args[1] for each in matches}) == 1):
            return make_probability(variables, matches[0].args[2].args, head) if variables else matches[0]
        return make_probability(variables, (), head) if variables and not matches else None

    def _find_distributions(self, sources: Sequence[Node]) -> tuple[list[Node], Sequence[Node]] | None:
        """Return `sources` as densities of the same variables, and those variables."""
        stated = (_get_variables(each) for each in (*sources, *self.probabilities) if each.op == NodeKind.PROB)
        points = (each.args[:1] for each in sources if each.op == NodeKind.DENSITY)
        heads = [source.args[0] if source.op == NodeKind.PROB else source for source in sources]
        own = (_get_variables(each) for each in self.probabilities if each.args[0] in heads)
        written = [_get_variables(each) for each in sources if each.op == NodeKind.PROB]
        variables = next(filter(None, (*written, *points, *own)), None)
        if variables is None:
            has_laws = any(each.op == NodeKind.LAW for each in sources)
            default = (make_fresh_name(make_name("x"), *self.formulas),)
            variables = default if has_laws else next(filter(None, stated), None) or self._find_drawn() or default
        densities = []
        for source in sources:
            if source.op in (NodeKind.LAW, NodeKind.DENSITY) and find_signature(source) and len(variables) == 1:
                densities.append(make_density(variables[0], source) if source.op == NodeKind.LAW else source)
            elif source.op in (NodeKind.MUL, NodeKind.DIV) and NodeKind.PROB in source.ops:
                densities.append(source)
            elif source.op == NodeKind.NAME and get_letter(source) not in _DENSITY_LETTERS:
                return None
            elif (density := self._find_density(source, variables)) is not None:
                densities.append(density)
            else:
                return None
        return densities, variables

    def _find_drawn(self) -> tuple[Node, ...]:
        measure = self.default_measure
        return measure.args[:1] if is_relation(measure, "\\sim") and measure.args[0].op == NodeKind.NAME else ()

    def _expand_divergence(self, node: Node) -> Node | None:
        if (found := self._find_distributions(node.args[1:])) is None:
            return None
        (first, second), variables = found
        if first.op == NodeKind.DENSITY:
            return _make_named_average(first, make_call("log", Node(NodeKind.DIV, (first, second))))
        return make_divergence(first, second, variables)

    def _expand_entropy(self, node: Node) -> Node | None:
        """H(p) is an entropy and H(p, q) a cross entropy. H(X) is left to the conventions of the search."""
        is_of_variables = any(each.op == NodeKind.NAME and is_capital(each) for each in node.args[1:])
        if node.text.strip(",") not in ("", "‖") or is_of_variables:
            return None
        if len(node.args) > 2 and not any(each.free_names for each in node.args[1:]):  # a list of probabilities
            terms = (make_product((each, self._make_logarithm(each))) for each in node.args[1:] if each != ZERO)
            return negate_node(make_sum(terms))
        if len(node.args) > 3 or (found := self._find_distributions(node.args[1:])) is None:
            return None
        (first, *rest), variables = found
        description, is_defined = f"`{format_node(node)}` is an entropy", node.args[0] in self.context.defined_heads
        self.context.record_guess(GuessCode.STANDARD_NOTATION, description, node, can_refute=not is_defined)
        logarithm = self._make_logarithm((*rest, first)[0])
        if first.op == NodeKind.DENSITY:
            return negate_node(_make_named_average(first, logarithm))
        return negate_node(make_average(first, logarithm, variables))

    def _make_logarithm(self, argument: Node) -> Node:
        """Return a logarithm with the base that the step uses elsewhere."""
        bits = (part for formula in self.formulas for part in formula.subtrees if part.op == NodeKind.DIV)
        return make_logarithm(argument, any(part.args[1] == make_call("log", TWO) for part in bits))

    def _rewrite_probability(self, node: Node) -> Node:
        if node.op != NodeKind.PROB:
            return node
        head = node.args[0]
        lists = ([part for event in side.args for part in self.run_parts.get(event, [event])] for side in node.args[1:])
        node = make_probability(next(lists), next(lists), head) if self.run_parts else node
        if head.args and make_name(head.text) in self.heads and sum(each.text == head.text for each in self.heads) == 2:
            self.context.offer_alternative(2, omit_model=True)
            if self.context.interpretation.omit_model:
                description = f"`{head.text}` is `{format_node(head)}`"
                self.context.record_guess(GuessCode.OMITTED_MODEL, description, head)
        if self.context.interpretation.omit_model and not head.args:
            variants = [each for each in self.heads if each.text == head.text and each.args]
            node = node.with_args((variants[0], *node.args[1:])) if len(variants) == 1 else node
        return self._apply_independences(node)

    def _apply_independences(self, node: Node) -> Node:
        stated = [
            (get_stem(each.symbol), get_stem(each.arguments[0]), collect_stems(*each.arguments[1:]))
            for each in self.context.symbols.select_assumptions(Predicate.INDEPENDENT)
            if each.symbol.op == each.arguments[0].op == NodeKind.NAME
            and not (each.symbol.args or each.arguments[0].args)
        ]
        stems = {get_stem(event): event for event in self.events if event.op == NodeKind.NAME and not event.args}
        stated = [each for each in stated if each[0] in stems and each[1] in stems]
        if not stated:
            return node
        self.context.record_guess(
            GuessCode.FINITE_MODEL, "the model need not obey a stated independence", can_refute=False
        )
        self.context.offer_alternative(0, independence=IndependenceUse.DROP_CONDITIONS)
        self.context.offer_alternative(1, independence=IndependenceUse.ADD_CONDITIONS)
        events, conditions = list(iterate_events(node.args[1])), set(iterate_events(node.args[2]))
        use = self.context.interpretation.independence
        for first, second, given in stated:
            subject, other = stems[first], stems[second]
            if collect_stems(*conditions - {other}) != given:
                continue
            if use == IndependenceUse.DROP_CONDITIONS and set(events) == {subject, other}:
                return make_product(make_probability([event], conditions, node.args[0]) for event in events)
            if use != IndependenceUse.NONE and events == [subject]:
                changed = conditions - {other} if use == IndependenceUse.DROP_CONDITIONS else conditions | {other}
                return make_probability(events, changed, node.args[0])
        return node


def _get_variables(probability: Node) -> tuple[Node, ...]:
    """Return the events of `probability` if each is a plain name, and otherwise nothing."""
    events = tuple(iterate_events(probability.args[1]))
    return events if all(event.op == NodeKind.NAME for event in events) else ()


def _make_named_average(density: Node, body: Node) -> Node:
    law = Node(NodeKind.LAW, density.args[1:], density.text)
    return Node(NodeKind.EXPECT, (body, make_relation("\\sim", density.args[0], law)))


def _has_hidden_components(body: Node, variables: Sequence[Node]) -> bool:
    """Return whether `body` has parts of a drawn variable under other names: x_t of x, or s_t of a trajectory."""
    stems = {get_stem(variable) for variable in variables if not variable.args}
    stems |= {"s", "a", "r"} if "\\tau" in stems else set()
    names = (part for part in body.subtrees if part.op == NodeKind.NAME and part not in variables)
    return any(get_stem(name) in stems and (name.args and not is_capital(name)) for name in names)
