"""What a document need not say: values that standard notation gives a part of a formula, for the search to try."""

from collections.abc import Iterator
from itertools import combinations, product
from typing import NamedTuple

from checker.notes.binding.distributions import make_density
from checker.notes.binding.nodes import MOMENTS, get_value_name, is_relation, iterate_factors
from checker.notes.binding.symbols import SymbolTable
from checker.notes.lowering.expectations import (
    is_divergence,
    make_average,
    make_divergence,
    make_logarithm,
    make_probability,
)
from checker.notes.prose.records import Predicate
from checker.notes.syntax.tree import (
    INFINITY,
    NONE,
    ONE,
    REVERSED_RELATIONS,
    ZERO,
    Node,
    NodeKind,
    get_letter,
    get_list_items,
    is_capital,
    make_call,
    make_difference,
    make_name,
    make_product,
    make_relation,
    make_sum,
    negate_node,
    substitute_names,
)


class Convention(NamedTuple):
    value: Node
    description: str
    is_firm: bool = False  # all authors keep it, so a step may be refuted by it; the base of an entropy is not


_COMPLEMENTS = {">": "\\leq", "\\geq": "<"}
_STATED_DISTRIBUTION = "the stated distribution"


def find_conventions(node: Node, symbols: SymbolTable) -> Iterator[Convention]:
    if node.op == NodeKind.NAME:
        yield from _expand_sample_moment(node, symbols)
        yield from _expand_spread(node, symbols)
        yield from _expand_entry(node, symbols)
    elif node.op in MOMENTS:
        yield from _expand_moment(node, symbols)
        yield from _split_independent(node, symbols)
    elif node.op == NodeKind.PROB and len(node.args[1].args) == 1:
        yield from _expand_probability(node, symbols)
        yield from _expand_comparison(node, symbols)
    elif node.op in (NodeKind.APPLY, NodeKind.INVERSE):
        for expand in (_expand_distribution_function, _expand_information, _expand_spread, _expand_function):
            yield from expand(node, symbols)


def _make_mean(body: Node, measure: Node = NONE) -> Node:
    return Node(NodeKind.EXPECT, (body, measure))


def _make_quotient(numerator: Node, denominator: Node) -> Node:
    return Node(NodeKind.DIV, (numerator, denominator))


def _iterate_laws(variable: Node, symbols: SymbolTable, head: str = "p") -> Iterator[Node]:
    """Yield each stated distribution of `variable`. Those labelled P and Q have the densities p and q."""
    key = symbols.get_key(get_value_name(variable))
    for stated in reversed(symbols.select_assumptions(Predicate.DISTRIBUTED)):
        law, *labels = stated.arguments
        subject = get_value_name(stated.symbol)
        if symbols.get_key(subject) == key and (head == "q") == any(label.text == "Q" for label in labels):
            pairs = zip(subject.args, variable.args, strict=True)
            yield substitute_names(law, {index: value for index, value in pairs if index in symbols.indices})


def _expand_probability(node: Node, symbols: SymbolTable) -> Iterator[Convention]:
    event = node.args[1].args[0]
    variable, point = event.args if is_relation(event, "=") else (event, event)
    for law in _iterate_laws(variable, symbols, node.args[0].text) if variable.op == NodeKind.NAME else ():
        if all(each.free_names <= law.free_names or get_letter(each) == "m" for each in node.args[2].args):
            yield Convention(make_density(point, law), _STATED_DISTRIBUTION, True)


def _expand_distribution_function(node: Node, symbols: SymbolTable) -> Iterator[Convention]:
    """Expand f_X(x), F_X(x), M_X(t) and G_X(z)."""
    head, *points = node.args
    if node.op != NodeKind.APPLY or not head.args:
        return
    if head.text == "f" and [*map(get_value_name, head.args)] == points:
        yield Convention(make_probability(points), "f as the density")
    if len(points) != 1 or len(head.args) != 1 or head.args[0].op != NodeKind.NAME:
        return
    variable, point = head.args[0], points[0]
    if head.text == "f":
        yield from (
            Convention(make_density(point, law), _STATED_DISTRIBUTION, True) for law in _iterate_laws(variable, symbols)
        )
    elif head.text == "F":
        description, t = "the definition of a distribution function", make_name("t'")
        yield Convention(make_probability([make_relation("\\leq", variable, point)]), description)
        for law in _iterate_laws(variable, symbols):
            yield Convention(Node(NodeKind.CUMULATIVE, (point, *law.args), law.text), _STATED_DISTRIBUTION, True)
        density = Node(NodeKind.APPLY, (make_name("f", variable), t))
        yield Convention(Node(NodeKind.INTEGRAL, (density, t, negate_node(INFINITY), point)), description)
    elif head.text == "M":
        is_vector = symbols.has_predicate(variable, Predicate.VECTOR) or symbols.has_predicate(point, Predicate.VECTOR)
        exponent = make_product((Node(NodeKind.TRANSPOSE, (point,)) if is_vector else point, variable))
        yield Convention(_make_mean(make_call("exp", exponent)), "the definition of a moment-generating function")
    elif head.text == "G":
        power = Node(NodeKind.POW, (point, variable))
        yield Convention(_make_mean(power), "the definition of a probability-generating function")


def _expand_comparison(node: Node, symbols: SymbolTable) -> Iterator[Convention]:
    """Expand the probability that a random variable, or a monotonic function of one, lies beyond a value."""
    head, event = node.args[0], node.args[1].args[0]
    if event.op != NodeKind.RELATION:
        return
    left, right = event.args

    def make_chance(sign: str, first: Node = left, second: Node = right) -> Node:
        return make_probability([make_relation(sign, first, second)], node.args[2].args, head)

    if event.text in _COMPLEMENTS:
        yield Convention(make_difference(ONE, make_chance(_COMPLEMENTS[event.text])), "the rule of the complement")
    if event.text == "<":
        yield Convention(make_difference(make_chance("\\leq"), make_chance("=")), "the rule of sums")
    if left.op in (NodeKind.APPLY, NodeKind.INVERSE) and len(left.args) == 2:
        function, argument = left.args
        predicates = symbols.get_predicates(left) | symbols.get_predicates(function)
        is_increasing = Predicate.INCREASING in predicates or function.text == "F" or event.text == "="
        sign = (
            event.text
            if is_increasing
            else REVERSED_RELATIONS.get(event.text)
            if Predicate.DECREASING in predicates
            else None
        )
        inverse = Node(NodeKind.INVERSE if left.op == NodeKind.APPLY else NodeKind.APPLY, (function, right))
        if sign is not None:
            yield Convention(make_chance(sign, argument, inverse), "the inverse of a monotonic function")


def _expand_moment(node: Node, symbols: SymbolTable) -> Iterator[Convention]:
    *bodies, measure = node.args
    is_of_variables = all(symbols.is_random(each) for each in get_list_items(measure))
    if measure.op not in (NodeKind.NONE, NodeKind.PROB) and not is_of_variables:
        return
    laws = symbols.select_assumptions(Predicate.DISTRIBUTED)
    variables = {get_value_name(each.symbol): each.symbol for each in laws if each.symbol.text in ("X", "Y", "Z")}
    bodies = [substitute_names(body, variables) for body in bodies]
    if measure.op == NodeKind.PROB:
        random = [variables.get(event, event) for event in measure.args[1].args]
    else:
        random = symbols.find_random_names(Node(NodeKind.LIST, tuple(bodies)))
    is_unconditional = measure.op != NodeKind.PROB or not measure.args[2].args
    is_bound = any(name.free_names - bodies[0].free_names - bodies[-1].free_names for name in random if measure == NONE)
    if len(random) == 1 and is_unconditional and not is_bound and random[0].op == NodeKind.NAME:
        for law in _iterate_laws(random[0], symbols):
            drawn = make_relation("\\sim", random[0], law)
            yield Convention(Node(node.op, (*bodies, drawn)), _STATED_DISTRIBUTION, True)
    if node.op == NodeKind.EXPECT and 0 < len(random) < 3 and not is_bound:
        points = [get_value_name(variable) for variable in random]
        mass = measure if measure.op == NodeKind.PROB else make_probability(points)
        body = _replace_outside_moments(bodies[0], dict(zip(random, points, strict=True)))
        yield Convention(make_average(mass, body, points), "the definition of expectation")
    if node.op == NodeKind.EXPECT and is_bound and measure == NONE:
        yield from _exchange_with_sum(node, "the linearity of expectation")
    is_family = len(random) == 1 and any(
        each.polarity and each.arguments[1:] == () and symbols.get_key(each.arguments[0]) == symbols.get_key(random[0])
        for each in symbols.find_assumptions(random[0], Predicate.INDEPENDENT)
    )
    if node.op == NodeKind.VARIANCE and is_family:
        yield from _exchange_with_sum(node, "the stated independence")


def _split_independent(moment: Node, symbols: SymbolTable) -> Iterator[Convention]:
    """Factorise the mean of a product, and add up the variances of a sum, of independent variables."""
    *bodies, measure = moment.args
    expected_op = {NodeKind.EXPECT: NodeKind.MUL, NodeKind.VARIANCE: NodeKind.ADD}.get(moment.op)
    operands = bodies if moment.op == NodeKind.COVARIANCE else bodies[0].args if bodies[0].op == expected_op else ()
    names = [symbols.find_random_names(operand) for operand in operands]

    def is_stated(first: Node, second: Node) -> bool:
        stated = (each for each in symbols.find_assumptions(first, Predicate.INDEPENDENT) if each.polarity)
        return first != second and any(each.arguments == (second,) for each in stated)

    pairs = [pair for group in combinations(names, 2) for pair in product(*group)]
    is_pairwise = sum(map(len, names)) == 2 or moment.op != NodeKind.EXPECT and all(len(each) < 2 for each in names)
    if measure != NONE or not pairs or not is_pairwise or not all(is_stated(*pair) for pair in pairs):
        return
    parts = [
        Node(moment.op, (operand, NONE)) if each else operand for operand, each in zip(operands, names, strict=True)
    ]
    variances = make_sum(part for part, each in zip(parts, names, strict=True) if each)
    values = {NodeKind.EXPECT: make_product(parts), NodeKind.VARIANCE: variances}
    yield Convention(values.get(moment.op, ZERO), "the stated independence", True)


def _exchange_with_sum(moment: Node, description: str) -> Iterator[Convention]:
    """Move `moment` into a sum over one index, past a factor without random names such as 1/n."""
    body, measure = moment.args
    totals = [factor for factor in iterate_factors(body) if factor.op == NodeKind.SUM]
    if len(totals) != 1:
        return
    summand, index, low, high = totals[0].args
    factor = _replace_outside_moments(body, {totals[0]: ONE})
    has_other_indices = any(name.args not in ((), (index,)) for name in summand.free_names) or "sum" in summand.ops
    if factor.free_names <= high.free_names and not has_other_indices:
        total = totals[0].with_args((Node(moment.op, (summand, measure)), index, low, high))
        factors = [factor] * (factor != ONE) * (1 if moment.op == NodeKind.EXPECT else 2)
        yield Convention(make_product((*factors, total)), description, True)


def _replace_outside_moments(node: Node, values: dict[Node, Node]) -> Node:
    if node in values or node.op in MOMENTS or node.op == NodeKind.NAME:
        return values.get(node, node)
    return node.with_args(_replace_outside_moments(arg, values) for arg in node.args)


def _expand_information(node: Node, symbols: SymbolTable) -> Iterator[Convention]:
    head, *arguments = node.args
    if is_divergence(node) and sorted(each.text for each in arguments) == ["P", "Q"]:
        subjects = (each.symbol for each in symbols.select_assumptions(Predicate.DISTRIBUTED))
        x = next(
            (each if symbols.has_matrices and each.text != "X" else get_value_name(each) for each in subjects),
            make_name("x"),
        )
        first, second = (make_probability([x], head=make_name(each.text.lower())) for each in arguments)
        yield Convention(make_divergence(first, second, [x]), "the definition of KL")
        laws = [next(_iterate_laws(x, symbols, each.text.lower()), None) for each in arguments]
        if laws[0] is not None and laws[1] is not None:
            yield Convention(node.with_args((head, laws[0], laws[1])), _STATED_DISTRIBUTION, True)
    cut = node.text.find("|") + 1 or len(arguments)
    fixed = [each.args[1] for each in arguments[cut:] if is_relation(each, "=")]  # as in H(Y | X = x)
    variables = [each for each in arguments if not is_relation(each, "=")]
    are_variables = all(
        each.op == NodeKind.NAME and is_capital(each) and get_letter(each) not in "PQ" for each in variables
    )
    if node.op != NodeKind.APPLY or head.args or not are_variables or len(variables) + len(fixed) != len(arguments):
        return
    points = [get_value_name(each) for each in variables]
    events, conditions, joint = points[:cut], points[cut:] + fixed, make_probability(points, fixed)
    for unit, is_binary in (("", False), (" in bits", True)):
        if get_letter(head) in ("H", "h"):
            logarithm = make_logarithm(make_probability(events, conditions), is_binary)
            yield Convention(negate_node(make_average(joint, logarithm, points)), f"the definition of entropy{unit}")
        if get_letter(head) == "I" and len(events) == 2:
            marginals = make_product(make_probability([event], conditions) for event in events)
            logarithm = make_logarithm(_make_quotient(make_probability(events, conditions), marginals), is_binary)
            yield Convention(make_average(joint, logarithm, points), f"the definition of entropy{unit}")
    for law in _iterate_laws(arguments[0], symbols) if len(arguments) == 1 and get_letter(head) in ("H", "h") else ():
        surprise = negate_node(make_call("log", make_density(arguments[0], law)))
        yield Convention(_make_mean(surprise, make_relation("\\sim", arguments[0], law)), _STATED_DISTRIBUTION, True)


def _expand_spread(node: Node, symbols: SymbolTable) -> Iterator[Convention]:
    """Expand means, standard deviations, covariances and correlations under their other names."""
    head, variables = (node, node.args) if node.op == NodeKind.NAME else (node.args[0], node.args[1:])
    if not 0 < len(variables) < 3 or not all(map(symbols.find_random_names, variables)):
        return
    covariance = Node(NodeKind.COVARIANCE, (variables[0], variables[-1], NONE))
    deviations = [make_call("sqrt", Node(NodeKind.VARIANCE, (variable, NONE))) for variable in variables]
    if head.text in ("\\sigma", "\\Sigma"):
        is_deviation = head.text == "\\sigma" and len(variables) == 1
        yield Convention(deviations[0] if is_deviation else covariance, "the usual meaning of sigma")
    elif get_letter(head) in ("Corr", "corr", "\\rho") and len(variables) == 2:
        yield Convention(_make_quotient(covariance, make_product(deviations)), "the definition of correlation")
    elif head.text == "\\mu" and len(variables) == 1:
        yield Convention(_make_mean(variables[0]), "the usual meaning of mu")


def _expand_sample_moment(name: Node, symbols: SymbolTable) -> Iterator[Convention]:
    is_mean = name.text.startswith("\\bar{") and not name.args
    is_spread = name.text == "s" and 0 < len(name.args) < 3
    if not (is_mean or is_spread):
        return
    i = make_name("i'")
    ranges = [each.arguments for each in symbols.select_assumptions(Predicate.INDEX) if each.arguments]
    n = next(
        (high for low, high in ranges if low == ONE and high.text in ("n", "N", "m") and not high.args), make_name("n")
    )

    def make_sum_over(body: Node) -> Node:
        return Node(NodeKind.SUM, (body, i, ONE, n))

    if is_mean:
        yield Convention(
            _make_quotient(make_sum_over(make_name(name.text[5:-1], i)), n), "the definition of the sample mean", True
        )
    elif all(data.op == NodeKind.NAME and not data.args and data not in symbols.indices for data in name.args):
        centred = [make_difference(make_name(data.text, i), make_name(f"\\bar{{{data.text}}}")) for data in name.args]
        spread = _make_quotient(make_sum_over(make_product((centred[0], centred[-1]))), make_difference(n, ONE))
        yield Convention(
            spread if len(centred) == 2 else make_call("sqrt", spread), "the definition of the sample variance"
        )


def _expand_entry(name: Node, symbols: SymbolTable) -> Iterator[Convention]:
    """An entry of a defined vector or matrix is that entry of its value."""
    if not name.args or not all(arg in symbols.indices for arg in name.args):
        return
    kind = Predicate.VECTOR if len(name.args) == 1 else Predicate.MATRIX
    for subject, value, *_ in symbols.definitions:
        is_whole = (
            subject.op == NodeKind.NAME and not subject.args and subject.text in (name.text, f"\\mathbf{{{name.text}}}")
        )
        if is_whole and symbols.has_predicate(subject, kind):
            yield Convention(Node(NodeKind.ENTRY, (value, *name.args)), "an entry of a defined array")


def _expand_function(node: Node, _: SymbolTable) -> Iterator[Convention]:
    if len(node.args) != 2:
        return
    head, argument = node.args
    if argument.op in (NodeKind.APPLY, NodeKind.INVERSE) and argument.op != node.op and argument.args[0] == head:
        yield Convention(argument.args[1], "the definition of an inverse")
    if node.op == NodeKind.APPLY and head in (make_name("\\phi"), make_name("\\varphi")):
        yield Convention(Node(NodeKind.DENSITY, (argument, ZERO, ONE), "Normal"), "phi as the standard normal density")
