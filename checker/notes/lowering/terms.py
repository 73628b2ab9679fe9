"""A syntax tree as a term for the engine, under one interpretation."""

from collections.abc import Sequence
from fractions import Fraction

from checker.ir import build
from checker.ir.complex_values import IMAGINARY_UNIT, has_complex_syntax
from checker.ir.operators import Op
from checker.ir.terms import Term, make_term
from checker.language import operators, spectra
from checker.notes.binding.distributions import build_distribution, find_signature
from checker.notes.binding.nodes import (
    MOMENTS,
    is_bold,
    is_filled,
    is_identity,
    is_relation,
    is_slice,
)
from checker.notes.inference.kinds import COLUMN
from checker.notes.lowering import functions
from checker.notes.lowering.applications import VALUELESS_OPS, ApplicationBuilder
from checker.notes.lowering.names import format_node
from checker.notes.lowering.records import GuessCode, LoweringCode, LoweringError
from checker.notes.prose.records import Predicate
from checker.notes.syntax.tree import (
    NONE,
    ONE,
    TWO,
    Node,
    NodeKind,
    get_letter,
    is_capital,
    make_call,
    make_name,
    make_number,
    make_product,
)

COMPARISONS = {"=": Op.EQ, "\\neq": Op.NE, "<": Op.LT, "\\leq": Op.LE, ">": Op.GT, "\\geq": Op.GE}
_CONSTANTS = {"pi": build.PI, "e": build.E, "oo": build.OO, "i": IMAGINARY_UNIT}
_STRUCTURAL_OPS = (NodeKind.NEG, NodeKind.TRANSPOSE, NodeKind.KRON)
_PSEUDOINVERSE_MARKS = ("+", "\\dagger")
_SPECIAL_FUNCTIONS = ("digamma", "normal_cdf", "beta", "lowergamma")


class TermBuilder(ApplicationBuilder):
    def build_term(self, node: Node) -> Term:
        args = node.args
        match node.op:
            case NodeKind.NAME:
                return self._lower_any_name(node)
            case NodeKind.NUMBER:
                return build.number(Fraction(node.text))
            case NodeKind.CONSTANT if node.text != "const":  # a decimal here is a rounded one
                return _CONSTANTS[node.text] if node.text in _CONSTANTS else make_term(Op.ROUNDED, (), node.text)
            case NodeKind.SIZE:
                return self.lower_size(node)
            case op if op in _STRUCTURAL_OPS:
                return make_term(Op(op), tuple(map(self.lower_node, args)))
            case NodeKind.ADD:
                return make_term(Op.ADD, self.lower_alike(args))
            case NodeKind.MUL | NodeKind.DOT | NodeKind.DIV | NodeKind.HADAMARD | NodeKind.COMPOSE:
                return self._lower_product(node)
            case NodeKind.PM:
                bit = self.declare_hidden("pm", "s", "integer", bounds=(build.ZERO, build.ONE))
                sign = self.show_as_written(make_name("±"), (-build.ONE) ** bit)
                return (sign if node.text == "\\pm" else -sign) * self.lower_node(args[0])
            case NodeKind.POW:
                return functions.build_power(node, *map(self.lower_node, args))
            case NodeKind.ABS:
                return self._lower_bars(node)
            case NodeKind.NORM:
                return self._lower_norm(node)
            case NodeKind.CALL:
                return self._lower_call(node)
            case NodeKind.APPLY | NodeKind.INVERSE:
                return self.lower_application(node)
            case NodeKind.PROB:
                return self.lower_probability(node)
            case op if op in MOMENTS:
                return self.lower_moment(node)
            case NodeKind.DENSITY | NodeKind.CUMULATIVE if find_signature(node):
                point = self.lower_node(args[0])
                point = point.T if functions.is_vector(point) and point.shape and point.shape[0] is build.ONE else point
                distribution = build_distribution(node.text, self.lower_parameters(node.text, point, args[1:]))
                return distribution.density(point) if node.op == NodeKind.DENSITY else distribution.cdf(point)
            case NodeKind.SUM | NodeKind.PRODUCT:
                return self.lower_range(Op(node.op), args[0], args[1], args[2], args[3])
            case NodeKind.INTEGRAL | NodeKind.OVER:
                return self.lower_total(node)
            case NodeKind.EXTREMUM:
                return self.lower_extremum(node)
            case NodeKind.LIMIT | NodeKind.AT:
                return self.lower_at(args[0], args[1], args[2], node.text)
            case NodeKind.BETWEEN:
                return self.lower_at(args[0], args[1], args[3]) - self.lower_at(args[0], args[1], args[2])
            case NodeKind.DERIVATIVE:
                return self.lower_derivative(node)
            case NodeKind.MATRIX:
                return self._lower_blocks(args, int(node.text))
            case NodeKind.INTERVAL | NodeKind.TABULATE if node.text in ("()", "[]", ""):
                return self._lower_tuple(node)
            case NodeKind.ENTRY:
                return self._lower_entry(node)
            case NodeKind.CASES:
                return self._lower_cases(node)
            case NodeKind.OPAQUE if node.text == "superscript" and node.args[1].text in _PSEUDOINVERSE_MARKS:
                operand = self.lower_node(args[0])
                if operand.shape is not None and not has_complex_syntax(operand):
                    self.context.record_guess(
                        GuessCode.STANDARD_NOTATION, f"`{node.args[1].text}` is a pseudoinverse", can_refute=False
                    )
                    return spectra.pinv(operand)
            case NodeKind.SCALAR:
                if (operand := self.lower_node(args[0])).shape is not None:
                    raise LoweringError(LoweringCode.UNCLEAR_SHAPE, "an array stands where a number was expected", node)
                return operand
            case NodeKind.DOTS | NodeKind.NONE | NodeKind.LABEL:
                raise LoweringError(LoweringCode.NOT_A_VALUE, "words or dots stand where a formula belongs", node)
        return self.lower_opaque(node)

    def _lower_any_name(self, name: Node) -> Term:
        if (mirrored := _find_mirrored_block(name)) is not None:
            value = self.lower_node(mirrored)
            return value if value.shape is None else self.show_as_written(name, value.T)
        if name in self.scope or not (is_filled(name) or self._is_identity(name)):
            return self.lower_name(name)
        # An identity or a zero without a size is a number until a sum or an equation gives it one.
        letter = get_letter(name)
        if not name.args and letter != "1":
            return build.ZERO if letter == "0" else build.ONE
        if (sizes := self.sizes.get_atom_shape(name)) is None:
            return build.ZERO if letter == "0" else self.lower_opaque(name)
        rows, columns = map(self.lower_size, sizes)
        return (
            make_term(Op.ONES if letter == "1" else Op.ZEROS, (rows, columns))
            if letter in "01"
            else operators.identity(rows)
        )

    def _is_identity(self, node: Node) -> bool:
        return is_identity(node) and node in self.indices.arrays

    def _has_bare_identity(self, node: Node) -> bool:
        return any(not name.args and self._is_identity(name) for name in node.free_names)

    def _lower_sized(self, node: Node) -> Term:
        """Lower `node`, giving a multiple of the identity the size that inference found for it."""
        value = self.lower_node(node)
        if value.shape is None and self._has_bare_identity(node) and (sizes := self.sizes.infer_shape(node)):
            return value * operators.identity(self.lower_size(sizes[0]))
        return value

    def lower_alike(self, nodes: Sequence[Node]) -> tuple[Term, ...]:
        """Lower `nodes`, which must have one shape."""
        values = [self.lower_node(node) for node in nodes]
        shape = next((value.shape for value in values if value.shape is not None), None)
        for index, node in enumerate(nodes):
            if shape is not None and values[index].shape is None and self._has_bare_identity(node):
                unit = operators.identity(shape[0])
                values[index] = unit if values[index] is build.ONE else values[index] * unit
        return tuple(values)

    def _lower_product(self, node: Node) -> Term:
        values = tuple(map(self.lower_node, node.args))
        are_arrays = all(value.shape is not None for value in values)
        if node.op == NodeKind.DIV:
            is_entrywise = are_arrays and values[0].shape == values[1].shape and functions.is_vector(values[0])
            return functions.map_entries(lambda a, b: a / b, *values) if is_entrywise else make_term(Op.DIV, values)
        if node.op == NodeKind.DOT and functions.is_vector(values[0]) and values[0].shape == values[1].shape:
            is_row = values[0].shape is not None and values[0].shape[0] is build.ONE
            return values[0] * values[1].T if is_row else values[0].T * values[1]
        if node.op == NodeKind.COMPOSE and not are_arrays:
            return self.lower_opaque(node)
        return make_term(
            Op.HADAMARD if node.op in (NodeKind.HADAMARD, NodeKind.COMPOSE) and are_arrays else Op.MUL, values
        )

    def _lower_norm(self, node: Node) -> Term:
        operand, order = self._lower_sized(node.args[0]), node.args[1]
        if operand.shape is not None and not functions.is_vector(operand) and order in (ONE, TWO):
            self._offer_entrywise(node, "an induced norm")
            if self.context.interpretation.is_entrywise:
                return operators.norm(operators.vec(operand), self.lower_node(order))
        if operand.shape is None and not all(
            self.symbols.has_predicate(each, Predicate.SCALAR) for each in node.args[0].free_names
        ):
            return abs(self.lower_opaque(node))  # of a function, or of an array whose shape is not known
        norm = functions.build_norm(node, operand, self.lower_node)
        return self.lower_opaque(node) if norm is None else norm

    def _offer_entrywise(self, node: Node, meaning: str) -> None:
        """Some authors mean the operation on each entry. That reading confirms nothing, but stops a refutation."""
        is_entrywise = self.context.interpretation.is_entrywise
        is_squared = any(part.op == NodeKind.POW and part.args == (node, TWO) for part in self.parts)
        if node.op == NodeKind.CALL and is_bold(node.args[0]) or is_squared or node.args[-1] == ONE:
            self.context.offer_alternative(7, is_entrywise=True)
        description = f"`{format_node(node)}` is {'taken entry by entry' if is_entrywise else meaning}"
        self.context.record_guess(
            GuessCode.STANDARD_NOTATION, description, node, can_confirm=not is_entrywise, can_refute=not is_entrywise
        )

    def _lower_bars(self, node: Node) -> Term:
        operand = node.args[0]
        is_set = "\\mathcal" in operand.text or self.symbols.has_predicate(operand, Predicate.SET)
        if operand.op == NodeKind.NAME and is_set and not (dependence := self.find_dependence(operand)).counters:
            return self.show_as_written(node, self.declare_count(Node(NodeKind.LIST, (dependence.pattern, NONE))))
        if operand.op == NodeKind.SET or operand.op == NodeKind.NAME and is_set:
            return abs(self.lower_opaque(node))
        value = self._lower_sized(operand)
        if functions.is_vector(value):
            self.context.record_guess(
                GuessCode.STANDARD_NOTATION, "the bars around a vector are its length", node, can_refute=False
            )
            return operators.norm(value)
        return abs(value) if value.shape is None else operators.det(value)

    def lower_condition(self, node: Node) -> Term:
        if node.op in (NodeKind.AND, NodeKind.LIST) and not node.text:
            return make_term(Op.AND, tuple(map(self.lower_condition, node.args)))
        if is_relation(node, *COMPARISONS) and VALUELESS_OPS.isdisjoint(arg.op for arg in node.args):
            return make_term(COMPARISONS[node.text], self.lower_alike(node.args))
        if is_relation(node, "\\in") and node.args[1].op == NodeKind.INTERVAL and len(node.args[1].args) == 2:
            x, brackets = self.lower_node(node.args[0]), node.args[1].text
            low, high = map(self.lower_bound, node.args[1].args)
            above = [low <= x if brackets[0] == "[" else low < x] * (low is not build.MINUS_OO)
            return build.conjunction(above + [x <= high if brackets[-1] == "]" else x < high] * (high is not build.OO))
        return self.lower_opaque(node) > 0

    def _lower_cases(self, node: Node) -> Term:
        conditions = [build.TRUE if part == NONE else self.lower_condition(part) for part in node.args[1::2]]
        if build.TRUE in conditions[:-1]:
            return self.lower_opaque(node)
        pairs = zip(self.lower_alike(node.args[::2]), conditions, strict=True)
        return make_term(Op.PIECEWISE, tuple(part for pair in pairs for part in pair))

    def _lower_call(self, node: Node) -> Term:
        function, args = node.text, node.args
        if function == "indicator":
            return operators.indicator(self.lower_condition(args[0]))
        if function == "multinomial":
            divisor = make_product(map(_make_factorials, args[1:]))
            return self.lower_node(Node(NodeKind.DIV, (make_call("factorial", args[0]), divisor)))
        if function == "diag" and args[0].op == NodeKind.RUN:
            body, index, _, length = args[0].args
            return operators.diag(self._lower_table(body, index, make_name("j''"), length, ONE))
        if function == "diag" and (len(args) > 1 or args[0].op == NodeKind.LIST) and NodeKind.RUN not in node.ops:
            return operators.diag(self._lower_blocks(args if len(args) > 1 else args[0].args, 1))
        if function in ("max", "min") and len(args) == 1 and args[0].op == NodeKind.RUN:
            return self.lower_range(Op.LARGEST if function == "max" else Op.SMALLEST, *args[0].args[:4])
        if not VALUELESS_OPS.isdisjoint(arg.op for arg in args):
            return self.lower_opaque(node)
        values = [self._lower_sized(arg) for arg in args]
        self._check_call_conventions(node, values)
        if function in ("exp", "log", "sqrt") and functions.is_square(values[0]):
            self._offer_entrywise(node, "a function of a matrix")
            if self.context.interpretation.is_entrywise:
                return build.call(function, *values)
        value = functions.build_call(node, values)
        if value is not None and function == "log" and (base := self.context.interpretation.log_base):
            return value / operators.log(base)
        return self.lower_opaque(node) if value is None else value

    def _check_call_conventions(self, node: Node, values: Sequence[Term]) -> None:
        is_free = self.scope.keys().isdisjoint(node.free_names) and not self.outcomes
        if node.text.startswith("multi") and is_free:
            self.conditions.append(2 * values[1] > values[0] - 1)
        if node.text == "binomial" and is_free and all(arg.op == NodeKind.NAME for arg in node.args):
            self.conditions.append(values[1] <= values[0])
        if node.text in _SPECIAL_FUNCTIONS:
            has_context = any(
                part.text in ("gamma", "erf") or part.op in (NodeKind.INTEGRAL, NodeKind.DENSITY) for part in self.parts
            )
            description = f"`{format_node(node)}` is the special function of that letter"
            self.context.record_guess(GuessCode.STANDARD_NOTATION, description, node, can_refute=has_context)

    def _lower_blocks(self, entries: Sequence[Node], width: int) -> Term:
        values = [self.lower_node(entry) for entry in entries]
        for index, entry in enumerate(entries):
            row, column = values[index - index % width :][:width], values[index % width :: width]
            sizes = [value.shape[axis] for axis, line in enumerate((row, column)) for value in line if value.shape]
            if values[index].shape is None and self._has_bare_identity(entry):
                values[index] = values[index] * operators.identity(sizes[0]) if sizes else self._lower_sized(entry)
        return make_term(Op.BLOCK, tuple(values), width)

    def _lower_tuple(self, node: Node) -> Term:
        if node.op == NodeKind.INTERVAL and VALUELESS_OPS.isdisjoint(arg.op for arg in node.args):
            value = self._lower_blocks(node.args, len(node.args))
        elif node.op == NodeKind.TABULATE and self.sizes.infer_shape(node.args[0]) is None:
            value = self._lower_table(*node.args[:5])
        else:
            return self.lower_opaque(node)
        return value.T if self.shapes.kinds.get(node) == COLUMN else value

    def _lower_table(self, body: Node, row: Node, column: Node, height: Node, width: Node) -> Term:
        i, j = (self.create_variable(index, "integer") for index in (row, column))
        sizes = self.lower_size(height), self.lower_size(width)
        with self.bind_variable(row, i, i), self.bind_variable(column, j, j):
            return make_term(Op.TABULATE, (self.lower_node(body), i, j, *sizes))

    def _lower_entry(self, node: Node) -> Term:
        operand, *indices = node.args
        whole = self.lower_node(operand)
        dimension_count = sum(size is not build.ONE for size in whole.shape or ())
        is_plain = all(is_slice(index) or index.ops <= {"name", "number", "add", "neg"} for index in indices)
        if not is_plain or len(indices) != dimension_count or any(map(is_capital, indices)):
            return self.lower_opaque(node)
        return whole[tuple(slice(None) if is_slice(index) else self.lower_index(index) for index in indices)]


def _find_mirrored_block(block: Node) -> Node | None:
    """For a block below the diagonal of a covariance or precision matrix, return the one across the diagonal."""
    if get_letter(block) not in ("\\Sigma", "\\Lambda") or not block.args:
        return None
    if block.args == (Node(NodeKind.UPPER, (make_number(21),)),):
        return make_name(block.text, Node(NodeKind.UPPER, (make_number(12),)))
    if len(block.args) != 2 or {"i", "j"} & {index.text for index in block.args}:
        return None
    row, column = block.args
    return make_name(block.text, column, row) if row.op == column.op and row.text > column.text > "0" else None


def _make_factorials(counts: Node) -> Node:
    if counts.op == NodeKind.RUN:
        return Node(NodeKind.PRODUCT, (make_call("factorial", counts.args[0]), *counts.args[1:]))
    return make_call("factorial", counts)
