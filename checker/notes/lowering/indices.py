"""Which subscripts of a step are indices, and over what range each runs."""

from collections import defaultdict
from collections.abc import Sequence

from checker.notes.binding.nodes import is_call, is_relation
from checker.notes.inference.kinds import COLUMN, MATRIX, ROW, SCALAR
from checker.notes.inference.solver import ShapeSolution
from checker.notes.syntax.tree import ONE, Node, NodeKind, get_letter, make_name

type Axis = tuple[str, int, int]  # a name's text, its subscript count, and a position among them

_COUNTING_OPS = (NodeKind.SUM, NodeKind.PRODUCT, NodeKind.RUN)


def get_subscript_value(subscript: Node) -> Node:
    return subscript.args[0] if subscript.op == NodeKind.UPPER else subscript


class IndexAnalysis:
    def __init__(self, parts: Sequence[Node], shapes: ShapeSolution) -> None:
        self.shapes, self.symbols = shapes, shapes.symbols
        self.names = [part for part in parts if part.op == NodeKind.NAME]
        self.arrays = {name for name in self.names if shapes.get_kind(name) != SCALAR}
        self.subscripts: dict[Axis, list[Node]] = defaultdict(list)
        for name in self.names:
            for position, subscript in enumerate(name.args):
                self.subscripts[name.text, len(name.args), position].append(get_subscript_value(subscript))
        self.implicit_ranges: dict[Node, tuple[Node, Node]] = {}  # of each index that is summed without limits
        self.axis_lengths: dict[Axis, Node | None] = {}  # None where any integer is an index
        self.index_lengths: dict[Node, Node] = {}
        self.compared_indices = {
            name for part in parts if is_call(part, "indicator") and is_relation(part.args[0], "=")
            for name in part.free_names if self._is_subscript(name) or name in self.symbols.indices
        }  # fmt: skip
        self.label_lengths: dict[Node, Node | None] = {}  # by key, of each name that is compared with an index
        self._find_axes(parts, self._find_upper_bounds(parts))
        self._unify_entries(parts)

    def _is_subscript(self, name: Node) -> bool:
        return any(name in subscripts for subscripts in self.subscripts.values())

    def _find_upper_bounds(self, parts: Sequence[Node]) -> dict[Node, set[Node | None]]:
        """Return for each counted variable the n of each of its ranges 1..n, and None for any other range."""
        ranges: dict[Node, set[tuple[Node, Node]]] = defaultdict(set)
        for part in parts:
            if part.op in _COUNTING_OPS:
                ranges[part.args[1]].add((part.args[2], part.args[3]))
            elif part.op == NodeKind.TABULATE:
                for variable, length in zip(part.args[1:3], part.args[3:], strict=True):
                    ranges[variable].add((ONE, length))
        for part in parts:
            if part.op != NodeKind.OVER or part.text == "integral":
                continue
            variable = part.args[1]
            is_index = variable in self.symbols.indices or self._is_index_letter(variable)
            if is_index and variable not in self.implicit_ranges and is_plain_domain(part):
                self.implicit_ranges[variable] = self._choose_range(variable, ranges)
                ranges[variable].add(self.implicit_ranges[variable])
        return {
            variable: {high if low == ONE and _is_plain_size(high) else None for low, high in pairs}
            for variable, pairs in ranges.items()
        }

    def _is_index_letter(self, variable: Node) -> bool:
        return get_letter(variable) in ("i", "j", "k", "l", "m", "n", "t") and self._is_subscript(variable)

    def _choose_range(self, variable: Node, ranges: dict[Node, set[tuple[Node, Node]]]) -> tuple[Node, Node]:
        """A sum without limits has the range of another sum over the same axis, or else the one in scope."""
        axes = [subscripts for subscripts in self.subscripts.values() if variable in subscripts]
        siblings = {pair for subscripts in axes for index in subscripts for pair in ranges.get(index, ())}
        candidates = siblings or ranges.get(variable, set())
        if len(candidates) == 1 and variable not in (pair := next(iter(candidates)))[1].free_names:
            return pair
        stated = self.symbols.get_range(variable)
        if stated is not None and _is_plain_size(stated[1]) and stated[1] not in ranges and not stated[0].free_names:
            return stated
        return ONE, self.shapes.sizes.create_unknown()

    def _find_axes(self, parts: Sequence[Node], upper_bounds: dict[Node, set[Node | None]]) -> None:
        """A subscript is an index where the step binds one in that position, or where two indices may be equal."""
        varied = {part.args[1].text for part in parts if part.op == NodeKind.DERIVATIVE and part.args[1].args}
        for axis, subscripts in self.subscripts.items():
            highs = {high for each in subscripts for name in each.free_names for high in upper_bounds.get(name, ())}
            free_indices = {each for each in subscripts if each.op == NodeKind.NAME and each.text in "ijklmn"}
            may_coincide = axis[0] in varied and len(free_indices) > 1
            if highs or may_coincide or not self.compared_indices.isdisjoint(subscripts):
                is_plain = all(each.op in (NodeKind.NAME, NodeKind.NUMBER) for each in subscripts)
                self.axis_lengths[axis] = length = highs.pop() if is_plain and len(highs) == 1 else None
                if length is not None:
                    self.index_lengths.update((each, length) for each in subscripts if each != length)
                self.compared_indices |= free_indices if may_coincide else set()
        for part in parts:  # in the sum of delta_{ij} over j, i has the range of j
            is_delta = is_call(part, "indicator") and is_relation(part.args[0], "=")
            is_exclusion = part.op == NodeKind.OVER and is_relation(part.args[2], "\\neq")
            pair = part.args[0].args if is_delta else part.args[2].args if is_exclusion else ()
            for free, bound in (pair, pair[::-1]) if pair else ():
                highs = upper_bounds.get(bound, set())
                if (
                    is_delta
                    and free.op == NodeKind.NAME
                    and (highs or bound.text.isdigit() or bound in self.symbols.indices)
                ):
                    self.label_lengths[self.symbols.get_key(free)] = next(iter(highs)) if len(highs) == 1 else None
                if (
                    free.op == NodeKind.NAME
                    and not free.args
                    and free not in upper_bounds
                    and len(highs) == 1
                    and (high := [*highs][0])
                ):
                    self.index_lengths.setdefault(free, high)

    def _unify_entries(self, parts: Sequence[Node]) -> None:
        for entry in (part for part in parts if part.op == NodeKind.ENTRY):
            shape = self.shapes.sizes.infer_shape(entry.args[0]) or ()
            self._register_entry(entry.args[1:], [size for size in shape if size != ONE])
        for name in self.names:
            if whole := self.find_whole(name):
                lengths = [size for size in self.shapes.sizes.get_atom_shape(whole) or () if size != ONE]
                self._register_entry(name.args[len(whole.args) :], lengths)

    def _register_entry(self, indices: Sequence[Node], lengths: Sequence[Node]) -> None:
        """Record that `indices` select an entry of an array with the dimensions `lengths`."""
        for index, length in zip(indices, lengths, strict=False):
            implicit = self.implicit_ranges.get(index)
            if (known := self.index_lengths.get(index) or implicit and implicit[1]) is not None:
                self.shapes.sizes.unify_sizes(length, known)
            elif index.op == NodeKind.NAME and (index in self.symbols.indices or self._is_index_letter(index)):
                self.index_lengths[index] = length

    def find_whole(self, name: Node) -> Node | None:
        """Return the vector or the matrix of this step of which `name` is an entry."""
        if not self.arrays or not name.args or self.shapes.get_kind(name) != SCALAR:
            return None
        letter = get_letter(name)
        capital = letter.upper() if len(letter) == 1 else "\\" + letter[1:].capitalize()
        texts = [name.text.replace(letter, spelling) for spelling in (letter, f"\\mathbf{{{letter}}}")]
        texts += [capital, f"\\mathbf{{{capital}}}"] if name.text == letter else []
        for count, kinds in ((1, (COLUMN, ROW)), (2, (MATRIX,))):
            indices = name.args[-count:]
            if len(indices) == count and all(map(_is_entry_index, indices)):
                wholes = (make_name(text, *name.args[:-count]) for text in texts)
                matches = (whole for whole in wholes if whole in self.arrays and self.shapes.get_kind(whole) in kinds)
                if whole := next(matches, None):
                    return whole
        return None


def _is_entry_index(index: Node) -> bool:
    return index.ops <= {"name", "number", "add", "neg"} and index.text != "0" and "\\mathrm" not in index.text


def _is_plain_size(size: Node) -> bool:
    return size.op == NodeKind.SIZE or size.op == NodeKind.NAME and not size.args


def is_plain_domain(over: Node) -> bool:
    """Return whether the domain of `over` is absent, or only excludes one index, as `j \\neq i` does."""
    domain = over.args[2]
    is_exclusion = (
        is_relation(domain, "\\neq") and domain.args[0] == over.args[1] and domain.args[1].op == NodeKind.NAME
    )
    return domain.op == NodeKind.NONE or is_exclusion
