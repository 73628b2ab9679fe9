"""The cheapest assignment of kinds to symbols under which formulas are well formed.

Dynamic programming over each tree gives a lower bound, in which the occurrences of a symbol choose their kinds
separately. A best-first search then fixes one symbol at a time until all occurrences agree.
"""

import heapq
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import count, product
from math import inf
from typing import Any

from checker.ir.operators import Op
from checker.notes.binding.distributions import find_signature, make_density
from checker.notes.binding.nodes import (
    INEQUALITIES,
    is_call,
    is_filled,
    is_identity,
    is_relation,
    is_remainder,
    is_slice,
)
from checker.notes.inference.kinds import COLUMN, MATRIX, ROW, SCALAR, Kind, get_kind, infer_result_kind
from checker.notes.inference.priors import Costs
from checker.notes.syntax.tree import ZERO, Node, NodeKind, get_letter, negate_node

# The choices are a binary tree of tuples whose leaves are (variable, kind), so that joining two is constant time.
type _Option = tuple[float, Any]
type _Options = dict[Kind, _Option]

MAX_EXPANSIONS = 60
_FREE: _Option = (0, ())
_ATOMS = (NodeKind.NAME, NodeKind.APPLY, NodeKind.INVERSE)
_LINEAR_OPS = frozenset(("neg", "pm", "sum", "integral", "limit", "between", "expect"))
_UNKNOWN_VALUE: Costs = (0, 0.3, 0.6, 0.3)
_ELEMENTWISE: Costs = (0, 0.5, 1, 1.5)
_SCALAR_ONLY: Costs = (0, inf, inf, inf)
_MAX_BLOCK_LINES = 6
_EXTREME_LABELS = (["max"], ["min"])


def _join_options(*options: _Option, cost: float = 0) -> _Option:
    return sum(option[0] for option in options) + cost, tuple(option[1] for option in options)


def _get_cheapest(options: _Options, costs: Costs = (0, 0, 0, 0)) -> _Option:
    return min(
        ((cost + costs[kind], choices) for kind, (cost, choices) in options.items()), key=_get_cost, default=(inf, ())
    )


def _get_cost(option: _Option) -> float:
    return option[0]


def _add_option(options: _Options, kind: Kind | None, option: _Option) -> None:
    if kind is not None and option[0] < options.get(kind, (inf,))[0]:
        options[kind] = option


class KindSolver:
    def __init__(
        self, formulas: Sequence[Node], get_variable: Callable[[Node], Node], get_costs: Callable[[Node], Costs]
    ) -> None:
        """`get_variable` maps an atom to what shares its kind, and `get_costs` gives an atom's prior."""
        self.formulas, self.get_variable, self.get_costs = formulas, get_variable, get_costs
        self.occurrences: Counter[Node] = Counter()
        self.priors: dict[Node, list[float]] = {}
        self.variables: dict[Node, frozenset[Node]] = {}  # of each subtree
        self.fixed: Mapping[Node, Kind] = {}
        self.cache: dict[tuple[Node, frozenset[tuple[Node, Kind]]], _Options] = {}
        self.cost = 0.0  # of the solution
        self.is_exhaustive = True  # whether a failure shows that no assignment exists
        for formula in formulas:
            self._collect_variables(formula)

    def _collect_variables(self, node: Node) -> frozenset[Node]:
        own: tuple[Node, ...] = ()
        if node.op in _ATOMS:
            own = (self.get_variable(node),)
            self.priors.setdefault(own[0], list(self.get_costs(node)))
        elif node.op in _CHOICE_COSTS:
            own = (node,)
            self.priors.setdefault(node, list(_CHOICE_COSTS[node.op]))
        self.occurrences.update(own)
        operands = () if node.op == NodeKind.NAME else node.args[node.op in (*_ATOMS, NodeKind.PROB) :]
        variables = self.variables[node] = frozenset(own).union(*map(self._collect_variables, operands))
        is_matrix_operation = node.op in (NodeKind.TRANSPOSE, NodeKind.NORM) or is_call(node, "trace", "det", "vec")
        if is_matrix_operation and node.args[0].op in _ATOMS:  # charged once, which tightens the lower bound
            prior = self.priors[self.get_variable(node.args[0])]
            prior[SCALAR] = max(prior[SCALAR], 3 if node.op == NodeKind.NORM else 5)
        return variables

    def solve_kinds(self) -> dict[Node, Kind] | None:
        """Return the kind of each variable, or None if no assignment was found."""
        tickets = count(0, -1)  # the newest first among equal bounds
        queue: list[tuple[float, int, dict[Node, Kind], Any]] = []

        def push_assignment(fixed: dict[Node, Kind]) -> None:
            self.fixed = fixed
            cost, choices = _join_options(*(_get_cheapest(self.get_options(each)) for each in self.formulas))
            if cost < inf:
                heapq.heappush(queue, (round(cost - 0.05 * len(fixed), 6), next(tickets), fixed, choices))

        push_assignment({})
        for _ in range(MAX_EXPANSIONS):
            if not queue:
                break
            cost, _, fixed, choices = heapq.heappop(queue)
            kinds, conflict = _flatten_choices(choices)
            if conflict is None:
                self.cost = cost
                return kinds
            for kind in Kind:
                if self.priors[conflict][kind] < inf:
                    push_assignment({**fixed, conflict: kind})
        self.is_exhaustive = not queue
        return None

    def get_likeliest_kinds(self) -> dict[Node, Kind]:
        return {variable: min(Kind, key=costs.__getitem__) for variable, costs in self.priors.items()}

    def get_options(self, node: Node) -> _Options:
        """Return the cheapest way for `node` to have each kind."""
        variables = self.variables[node]
        key = (node, frozenset(item for item in self.fixed.items() if item[0] in variables))
        if key not in self.cache:
            self.cache[key] = self._compute_options(node)
        return self.cache[key]

    def _choose_kind(self, variable: Node, kind: Kind) -> _Option:
        if self.fixed.get(variable, kind) != kind:
            return inf, ()
        return self.priors[variable][kind] / self.occurrences[variable], (variable, kind)

    def _get_variable_options(self, variable: Node, operands: Iterable[Node]) -> _Options:
        rest = self._solve_freely(operands)
        options: _Options = {}
        for kind in Kind:
            _add_option(options, kind, _join_options(self._choose_kind(variable, kind), rest))
        return options

    def _solve_freely(self, nodes: Iterable[Node], costs: Costs = (0, 0, 0, 0)) -> _Option:
        return _join_options(*(_get_cheapest(self.get_options(node), costs) for node in nodes))

    def _map_kinds(self, node: Node, results: Sequence[Kind | None], costs: Costs, rest: _Option = _FREE) -> _Options:
        """Return the options of an operation that turns each kind of `node` into `results[kind]` at `costs[kind]`."""
        options: _Options = {}
        for kind, option in self.get_options(node).items():
            _add_option(options, results[kind], _join_options(option, rest, cost=costs[kind]))
        return options

    def _get_common_options(self, nodes: Sequence[Node], rest: _Option = _FREE) -> _Options:
        """Return the options under which all `nodes` have one kind."""
        operands = [self.get_options(node) for node in nodes]
        shared = (kind for kind in Kind if all(kind in options for options in operands))
        return {kind: _join_options(rest, *(options[kind] for options in operands)) for kind in shared}

    def _combine_options(
        self, left: _Options, right: _Options, get_result: Callable[[Kind, Kind], tuple[Kind | None, float]]
    ) -> _Options:
        options: _Options = {}
        for (first, first_option), (second, second_option) in product(left.items(), right.items()):
            kind, cost = get_result(first, second)
            _add_option(options, kind, (first_option[0] + second_option[0] + cost, (first_option[1], second_option[1])))
        return options

    def _compute_options(self, node: Node) -> _Options:
        args = node.args
        if (
            node == ZERO
            or is_remainder(node)
            or node.op == NodeKind.NAME
            and is_filled(node)
            and get_letter(node) == "0"
            and not args
        ):
            return dict.fromkeys(Kind, _FREE)
        match node.op:
            case NodeKind.NAME:
                return self._get_variable_options(self.get_variable(node), ())
            case NodeKind.APPLY if get_letter(args[0]) == "rank" or [*map(get_letter, args[0].args)] in _EXTREME_LABELS:
                return {SCALAR: self._solve_freely(args[1:], (4, 4, 4, 0))}
            case NodeKind.APPLY | NodeKind.INVERSE:
                return self._get_variable_options(self.get_variable(node), args[1:])
            case NodeKind.OPAQUE if node.text == "superscript" and args[1].text in ("+", "\\dagger"):
                return self._map_kinds(args[0], (SCALAR, ROW, COLUMN, MATRIX), (1, 2, 2, 0))
            case NodeKind.ADD | NodeKind.HADAMARD:
                return self._get_common_options(args)
            case NodeKind.COMPOSE:
                return self._get_common_options(args) or {SCALAR: self._solve_freely(args)}
            case NodeKind.CASES:
                return self._get_common_options(args[::2], self._solve_freely(args[1::2]))
            case NodeKind.MUL | NodeKind.DOT:
                return self._get_product_options(node)
            case NodeKind.DIV:
                options = self._map_kinds(
                    args[0], tuple(Kind), (0, 0, 0, 0), self._solve_freely(args[1:], _SCALAR_ONLY)
                )
                return options or self._get_common_options(args, (6, ()))
            case NodeKind.POW:
                return self._get_power_options(node)
            case NodeKind.TRANSPOSE:
                results = [infer_result_kind(Op.TRANSPOSE, kind) for kind in Kind]
                return self._map_kinds(args[0], results, (_get_scalar_penalty(args[0]), 0, 0.2, 0))
            case NodeKind.ABS:
                return self._map_kinds(args[0], [SCALAR] * 4, (0, 1.5, 2, 0.1))
            case NodeKind.NORM:
                matrix_cost = 3 if args[1].op == NodeKind.CONSTANT else 0 if get_letter(args[1]) == "F" else 1.2
                return self._map_kinds(
                    args[0], [SCALAR] * 4, (_get_scalar_penalty(args[0]) * 0.75, 0, 0.5, matrix_cost)
                )
            case NodeKind.KRON:
                left, right = map(self.get_options, args)
                return self._combine_options(
                    left, right, lambda a, b: (infer_result_kind(Op.KRON, a, b), 3 * (not a) + 3 * (not b))
                )
            case NodeKind.CALL:
                return self._get_call_options(node)
            case NodeKind.DERIVATIVE:
                return self._get_derivative_options(node)
            case NodeKind.VARIANCE | NodeKind.COVARIANCE:
                options = self._get_common_options(args[:-1], self._solve_freely(args[-1:]))
                return {MATRIX if kind else SCALAR: options[kind] for kind in (SCALAR, COLUMN) if kind in options}
            case NodeKind.AT:
                return self._map_kinds(
                    args[0], tuple(Kind), (0, 0, 0, 0), _get_cheapest(self._get_common_options(args[1:]))
                )
            case NodeKind.OVER:
                costs = _SCALAR_ONLY if node.text == "product" else (0, 0, 0, 0)
                return self._map_kinds(args[0], tuple(Kind), costs, self._solve_freely(args[1:2]))
            case NodeKind.MATRIX:
                return self._get_block_options(args, int(node.text))
            case NodeKind.INTERVAL | NodeKind.TABULATE:
                return self._get_tuple_options(node)
            case NodeKind.ENTRY:
                return self._get_entry_options(node)
            case NodeKind.DENSITY | NodeKind.CUMULATIVE:
                return {SCALAR: self._solve_density(node)}
            case NodeKind.RELATION:
                return {SCALAR: self._solve_relation(node)}
            case NodeKind.PROB:
                return {SCALAR: self._solve_freely(args[1:])}
            case op if op in _CHOICE_COSTS:
                return self._get_variable_options(node, args)
            case op if op in _LINEAR_OPS:
                bounds = self._solve_freely(args[1:], _SCALAR_ONLY if op == NodeKind.SUM else (0, 0, 0, 0))
                return self._map_kinds(args[0], tuple(Kind), (0, 0, 0, 0), bounds)
        return {SCALAR: self._solve_freely(args, (0, 4, 4, 4) if node.op == NodeKind.PRODUCT else (0, 0, 0, 0))}

    def _get_product_options(self, node: Node) -> _Options:
        """Scalars are written in front, so a letter after an array is seldom one."""
        options = self.get_options(node.args[0])
        for factor in node.args[1:]:
            is_letter = factor.op == NodeKind.NAME or factor.op == NodeKind.POW and factor.args[0].op == NodeKind.NAME

            def multiply_kinds(left: Kind, right: Kind, is_letter: bool = is_letter) -> tuple[Kind | None, float]:
                if node.op == NodeKind.DOT and left == right and left in (COLUMN, ROW):
                    return SCALAR, 0
                is_late = left != SCALAR and right == SCALAR and (is_letter or left == ROW)
                return infer_result_kind(Op.MUL, left, right), 1.2 * is_late + 0.5 * (node.op == NodeKind.DOT)

            options = self._combine_options(options, self.get_options(factor), multiply_kinds)
        return options

    def _get_power_options(self, node: Node) -> _Options:
        base, exponent = node.args
        is_numeric = not exponent.free_names
        is_inverse = exponent.op == NodeKind.NEG and negate_node(exponent).text == "1"
        costs: Costs = (0, 3.5, 4, 0 if is_inverse else 0.2 if is_numeric else 0.8)
        options = self._map_kinds(base, tuple(Kind), costs, self._solve_freely([exponent], (0, 8, 8, 6)))
        return {kind: option for kind, option in options.items() if not is_inverse or kind in (SCALAR, MATRIX)}

    def _get_call_options(self, node: Node) -> _Options:
        argument, penalty = node.args[0], _get_scalar_penalty(node.args[0])
        match node.text:
            case "trace" | "det":
                return self._map_kinds(argument, [SCALAR] * 4, (penalty, inf, inf, 0))
            case "vec":
                return self._map_kinds(argument, [COLUMN] * 4, (4, 1, 1, 0))
            case "diag" if len(node.args) > 1 or argument.op in (NodeKind.RUN, NodeKind.LIST):
                return {MATRIX: self._solve_freely(node.args)}
            case "diag":
                return self._map_kinds(argument, [MATRIX] * 4, (4, 0, 0.5, 1))
            case "softmax":
                return self._map_kinds(argument, tuple(Kind), (5, 0, 1, 3))
            case "indicator":
                return {SCALAR: self._solve_freely(node.args)}
        arrays = [each for each in node.args if each.free_names]
        if len(arrays) == 1:
            is_trigonometric = node.text in ("sin", "cos", "tan")
            return self._map_kinds(arrays[0], tuple(Kind), (0, 5, 5, 4) if is_trigonometric else _ELEMENTWISE)
        return {SCALAR: self._solve_freely(node.args, (0, 4, 4, 4))}

    def _get_derivative_options(self, node: Node) -> _Options:
        """The node's own variable is COLUMN for a gradient as a column, and ROW for the numerator layout."""
        body, variable = map(self.get_options, node.args)
        options: _Options = {}
        for layout in (COLUMN, ROW):

            def differentiate_kinds(top: Kind, bottom: Kind, layout: Kind = layout) -> tuple[Kind | None, float]:
                if layout == ROW:
                    return (ROW if (top, bottom) == (SCALAR, COLUMN) else None), 0
                return infer_result_kind(Op.DERIVATIVE, top, bottom), 0.2 * bool(top and bottom)

            for kind, option in self._combine_options(body, variable, differentiate_kinds).items():
                _add_option(options, kind, _join_options(option, self._choose_kind(node, layout)))
        return options

    def _get_block_options(self, entries: Sequence[Node], width: int) -> _Options:
        """Each row of blocks is tall or not, and each column wide or not."""
        height = len(entries) // width
        layouts: Iterable[tuple[bool, ...]] = product((False, True), repeat=height + width)
        if height + width > _MAX_BLOCK_LINES:
            layouts = (
                (is_tall,) * height + (is_wide,) * width for is_tall, is_wide in product((False, True), repeat=2)
            )
        entry_options = [self.get_options(entry) for entry in entries]
        options: _Options = {}
        for layout in layouts:
            tall, wide = layout[:height], layout[height:]
            kinds = [get_kind(not is_tall, not is_wide) for is_tall, is_wide in product(tall, wide)]
            parts = [each.get(kind, (inf, ())) for each, kind in zip(entry_options, kinds, strict=True)]
            result = get_kind(height == 1 and not tall[0], width == 1 and not wide[0])
            _add_option(options, result, _join_options(*parts, cost=0.45 * sum(map(bool, kinds))))
        return options

    def _get_tuple_options(self, node: Node) -> _Options:
        """A tuple such as (a, b) is a row, unless the formula needs a column."""
        if node.op == NodeKind.TABULATE:
            has_one_row, has_one_column = (size.text == "1" for size in node.args[3:])
            kind = get_kind(has_one_row, has_one_column)
            results = [kind, MATRIX if has_one_row else kind, MATRIX if has_one_column else kind, MATRIX]
            written = self._map_kinds(node.args[0], results, (0, 0.3, 0.3, 1))
        else:
            written = self._get_block_options(node.args, len(node.args))
        options = {kind: _join_options(option, self._choose_kind(node, ROW)) for kind, option in written.items()}
        if ROW in written:
            _add_option(options, COLUMN, _join_options(written[ROW], self._choose_kind(node, COLUMN)))
        return {kind: option for kind, option in options.items() if option[0] < inf}

    def _get_entry_options(self, node: Node) -> _Options:
        operand, *indices = node.args
        if len(indices) == 2:
            result = get_kind(*(not is_slice(index) for index in indices))
            return self._map_kinds(operand, [result] * 4, (4, 4, 4, 0) if result == SCALAR else (inf, inf, inf, 0))
        return self._map_kinds(operand, (SCALAR, SCALAR, SCALAR, COLUMN), (2, 0, 0.5, 2))

    def _solve_relation(self, node: Node) -> _Option:
        left, right = node.args
        if is_relation(node, "\\sim") and right.op == NodeKind.LAW and left.op in _ATOMS:
            return self._solve_density(make_density(left, right))
        if is_relation(node, "=", "\\propto", "\\approx", "\\neq"):
            return _get_cheapest(self._get_common_options(node.args))
        if is_relation(node, *INEQUALITIES):
            return _get_cheapest(self._get_common_options(node.args), (0, 1, 1, 2))
        return self._solve_freely(node.args[:1])

    def _solve_density(self, node: Node) -> _Option:
        signature = find_signature(node)
        if signature is None:
            return self._solve_freely(node.args)
        has_identity = any(map(is_identity, node.args[-1].free_names))
        arrays = [get_kind(slot.shape[0] == "1", slot.shape[1] == "1") for slot in signature]
        layouts = [
            (arrays, 0.0),
            ([SCALAR] * len(arrays), 4.0 if has_identity else 0 if signature[0].may_be_scalar else 3),
        ]
        layouts.append(([ROW if kind == COLUMN else kind for kind in arrays], 1))
        if node.text == "Normal":
            layouts.append(([COLUMN, COLUMN, SCALAR], 2))
        candidates = (
            _join_options(
                *(self.get_options(arg).get(kind, (inf, ())) for arg, kind in zip(node.args, kinds, strict=True)),
                cost=cost,
            )
            for kinds, cost in layouts
        )
        return min(candidates, key=_get_cost)


# Nodes other than atoms that have a choice of their own.
_CHOICE_COSTS: dict[NodeKind, Costs] = {
    NodeKind.DERIVATIVE: (inf, 0, 2.2, inf),
    NodeKind.INTERVAL: (inf, 0.5, 0, inf),
    NodeKind.TABULATE: (inf, 0.5, 0, inf),
    NodeKind.PATTERN: (inf, 0.3, 0.5, 0),
    **dict.fromkeys((NodeKind.OPAQUE, NodeKind.PRIME, NodeKind.OPERATION, NodeKind.EXTREMUM), _UNKNOWN_VALUE),
}


def _get_scalar_penalty(operand: Node) -> float:
    """Return the cost of a scalar as `operand` of a matrix operation. An atom's is in its prior."""
    return 0 if operand.op in _ATOMS else 0.3 if NodeKind.TRANSPOSE in operand.ops else 4


def _flatten_choices(choices: Any) -> tuple[dict[Node, Kind], Node | None]:
    """Return the kind of each variable in `choices`, and the first variable that has two."""
    kinds: dict[Node, Kind] = {}
    pending = [choices]
    while pending:
        item = pending.pop()
        if not item or not isinstance(item[0], Node):
            pending += item
        elif kinds.setdefault(item[0], item[1]) != item[1]:
            return kinds, item[0]
    return kinds, None
