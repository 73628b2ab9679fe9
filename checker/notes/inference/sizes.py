"""The rows and columns of each array, by unifying the sizes that sums and products force to be equal."""

from collections.abc import Callable, Mapping, Sequence

from checker.notes.binding.distributions import find_signature, make_density
from checker.notes.binding.nodes import is_filled, is_identity, is_relation, is_slice
from checker.notes.inference.kinds import COLUMN, ROW, SCALAR, Kind
from checker.notes.syntax.tree import ONE, Node, NodeKind, make_number, make_product, make_sum

type Shape = tuple[Node, Node] | None

_SHAPE_PRESERVING_OPS = frozenset(("neg", "pm", "sum", "integral", "over", "limit", "between", "expect", "div"))
_VARIABLE_OPS = frozenset(("opaque", "prime", "operation", "extremum", "pattern"))


class SizeSolver:
    """Two named sizes are never unified: a formula that needs that is left ill formed, and `has_conflict` is set."""

    def __init__(
        self,
        kinds: Mapping[Node, Kind],
        get_variable: Callable[[Node], Node],
        get_stated_shape: Callable[[Node], tuple[Shape, bool]],
        size_values: Mapping[Node, Node],
    ) -> None:
        """`get_stated_shape` also says whether an atom is square. `size_values` has definitions such as p = n + m."""
        self.kinds, self.get_variable, self.get_stated_shape = kinds, get_variable, get_stated_shape
        self.size_values = size_values
        self.shapes: dict[Node, tuple[Node, Node]] = {}
        self.substitutions: dict[Node, Node] = {}
        self.unknown_count = 0
        self.has_conflict = False
        self._results: dict[Node, Shape] = {}

    def create_unknown(self) -> Node:
        self.unknown_count += 1
        return Node(NodeKind.SIZE, (), str(self.unknown_count))

    def resolve_size(self, size: Node) -> Node:
        while size in self.substitutions:
            size = self.substitutions[size]
        return size if size.op == NodeKind.NAME else size.with_args(map(self.resolve_size, size.args))

    def unify_sizes(self, first: Node, second: Node) -> None:
        first, second = self.resolve_size(first), self.resolve_size(second)
        if first == second or first.op == second.op and first.args and set(first.args) == set(second.args):
            return
        if first.op == second.op and first.op in (NodeKind.ADD, NodeKind.MUL) and len(first.args) == len(second.args):
            for pair in zip(first.args, second.args, strict=True):
                self.unify_sizes(*pair)
            return
        for old, new in sorted(((first, second), (second, first)), key=lambda pair: pair[0].op != NodeKind.SIZE):
            is_split = old.op == NodeKind.NAME and new.op == NodeKind.ADD and NodeKind.SIZE in new.ops  # into blocks
            is_example = old.op == NodeKind.NAME and _is_literal(new)  # an n by n matrix may be 3 by 3
            is_free = old.op == NodeKind.SIZE or is_split or is_example or self.size_values.get(old) == new
            if is_free and old not in new.subtrees and new != ONE:
                self.substitutions[old] = new
                return
        self.has_conflict = True

    def unify_shapes(self, shapes: Sequence[Shape]) -> Shape:
        arrays = [shape for shape in shapes if shape is not None]
        for shape in arrays[1:]:
            self.unify_sizes(arrays[0][0], shape[0])
            self.unify_sizes(arrays[0][1], shape[1])
        return arrays[0] if arrays else None

    def get_atom_shape(self, node: Node) -> Shape:
        """Return the shape of an atom, or of a part without a meaning of its own."""
        variable = node if node.op in _VARIABLE_OPS else self.get_variable(node)
        kind = self.kinds.get(variable, SCALAR)
        if kind == SCALAR:
            return None
        if is_identity(node) or is_filled(node) and node.args:
            sizes = node.args[0].args if len(node.args) == 1 and node.args[0].op == NodeKind.MUL else node.args
            rows = sizes[0] if sizes else self.create_unknown()
            if is_identity(node) or len(sizes) > 1:
                return rows, sizes[-1] if sizes else rows
            return ONE if kind == ROW else rows, ONE if kind == COLUMN else rows
        if variable not in self.shapes:
            stated, is_square = self.get_stated_shape(node)
            if stated is not None and kind == ROW and stated[1] == ONE:
                stated = stated[::-1]
            if stated is None or (stated[0] == ONE, stated[1] == ONE) != (kind == ROW, kind == COLUMN):
                stated = ONE if kind == ROW else self.create_unknown(), ONE if kind == COLUMN else self.create_unknown()
            self.shapes[variable] = stated
            if is_square and ONE not in stated:
                self.unify_sizes(*stated)
        return self.shapes[variable]

    def infer_shape(self, node: Node) -> Shape:
        if node not in self._results or any(map(is_identity, node.free_names)):  # each bare identity has its own size
            self._results[node] = self._compute_shape(node)
        return self._results[node]

    def _compute_shape(self, node: Node) -> Shape:
        if node.op == NodeKind.NAME:
            return self.get_atom_shape(node)
        has_head = node.op in (NodeKind.APPLY, NodeKind.INVERSE, NodeKind.PROB)
        shapes = [self.infer_shape(arg) for arg in node.args[has_head:]]
        first = shapes[0] if shapes else None
        match node.op:
            case NodeKind.OPAQUE if first and node.text == "superscript":  # a pseudoinverse
                return first[1], first[0]
            case op if op in (NodeKind.APPLY, NodeKind.INVERSE) or op in _VARIABLE_OPS:
                return self.get_atom_shape(node)
            case NodeKind.ADD | NodeKind.HADAMARD | NodeKind.COMPOSE | NodeKind.CASES:
                return self.unify_shapes(shapes)
            case NodeKind.RELATION if is_relation(node, "\\sim") and node.args[1].op == NodeKind.LAW:
                self.infer_shape(make_density(*node.args))
            case NodeKind.RELATION if node.text in ("=", "\\propto", "\\leq", "\\geq", "<", ">"):
                self.unify_shapes(shapes)
            case NodeKind.DOT if first and shapes[1] and ONE in first and first.index(ONE) == _find_one(shapes[1]):
                self.unify_shapes(shapes)
            case NodeKind.MUL | NodeKind.DOT:
                return self._multiply_shapes(shapes)
            case NodeKind.TRANSPOSE:
                return first and (first[1], first[0])
            case NodeKind.POW | NodeKind.ABS if first:
                if ONE not in first:
                    self.unify_sizes(*first)
                return first if node.op == NodeKind.POW else None
            case NodeKind.CALL:
                return self._infer_call_shape(node, shapes)
            case NodeKind.KRON if first and (second := shapes[1]):
                return _multiply_sizes(first[0], second[0]), _multiply_sizes(first[1], second[1])
            case NodeKind.DERIVATIVE if first and shapes[1]:
                return (first[0], shapes[1][0]) if first[1] == ONE else (shapes[1][0], first[1])
            case NodeKind.DERIVATIVE | NodeKind.KRON:
                shape = first or shapes[1]
                return shape[::-1] if shape and self.kinds.get(node) == ROW else shape
            case NodeKind.VARIANCE | NodeKind.COVARIANCE if first:
                return first[0], (shapes[-2] or first)[0]
            case NodeKind.MATRIX:
                return self._infer_block_shape(shapes, int(node.text))
            case NodeKind.INTERVAL | NodeKind.TABULATE:
                entry = first or (ONE, ONE)
                if node.op == NodeKind.INTERVAL:
                    shape = self._infer_block_shape(shapes, len(shapes))
                else:
                    shape = _multiply_sizes(node.args[3], entry[0]), _multiply_sizes(node.args[4], entry[1])
                return shape[::-1] if self.kinds.get(node) == COLUMN else shape
            case NodeKind.ENTRY if first and len(node.args) == 3 and any(map(is_slice, node.args[1:])):
                return first[0] if is_slice(node.args[1]) else ONE, first[1] if is_slice(node.args[2]) else ONE
            case NodeKind.DENSITY if signature := find_signature(node):
                sizes = {"1": ONE, "a": self.create_unknown(), "b": self.create_unknown()}
                for slot, shape in zip(signature, shapes, strict=True):
                    column = shape[::-1] if shape and shape[0] == ONE else shape
                    self.unify_shapes([column, (sizes[slot.shape[0]], sizes[slot.shape[1]])])
            case NodeKind.AT:
                self.unify_shapes(shapes[1:])
                return first
            case op if op in _SHAPE_PRESERVING_OPS:
                return first
        return None

    def _infer_call_shape(self, node: Node, shapes: Sequence[Shape]) -> Shape:
        first = shapes[0]
        if node.text in ("trace", "det"):
            if first:
                self.unify_sizes(*first)
            return None
        if node.text == "diag":
            items = node.args[0].args if node.args[0].op == NodeKind.LIST else node.args
            length = items[0].args[3] if items[0].op == NodeKind.RUN else make_number(len(items))
            length = first[first[0] == ONE] if first else length
            return length, length
        if node.text == "vec":
            return first and (_multiply_sizes(*first), ONE)
        return None if node.text == "indicator" else self.unify_shapes(shapes)

    def _multiply_shapes(self, shapes: Sequence[Shape]) -> Shape:
        result: Shape = None
        for shape in filter(None, shapes):
            if result is not None:
                self.unify_sizes(result[1], shape[0])
            result = ((result or shape)[0], shape[1])
            result = None if result == (ONE, ONE) else result
        return result

    def _infer_block_shape(self, shapes: Sequence[Shape], width: int) -> tuple[Node, Node]:
        def unify_line(line: Sequence[Shape], axis: int) -> Node:
            lengths = [shape[axis] for shape in line if shape is not None]
            for length in lengths[1:]:
                self.unify_sizes(lengths[0], length)
            return lengths[0] if lengths else ONE

        heights = [unify_line(shapes[start : start + width], 0) for start in range(0, len(shapes), width)]
        widths = [unify_line(shapes[column::width], 1) for column in range(width)]
        return _add_sizes(heights), _add_sizes(widths)


def _find_one(shape: tuple[Node, Node]) -> int:
    return shape.index(ONE) if ONE in shape else -1


def _add_sizes(sizes: Sequence[Node]) -> Node:
    return make_number(sum(int(size.text) for size in sizes)) if all(map(_is_literal, sizes)) else make_sum(sizes)


def _multiply_sizes(first: Node, second: Node) -> Node:
    if _is_literal(first) and _is_literal(second):
        return make_number(int(first.text) * int(second.text))
    return make_product(size for size in (first, second) if size != ONE)


def _is_literal(size: Node) -> bool:
    return size.op == NodeKind.NUMBER and size.text.isdigit()
