"""The features of a formula: the unknown quantities that must also occur on the other side, or cancel."""

from collections import Counter
from collections.abc import Iterator

from checker.notes.binding.nodes import MOMENTS, PLACEHOLDER, get_stem, is_filled, is_identity
from checker.notes.binding.records import Step
from checker.notes.search.rules import APPLICATIONS
from checker.notes.syntax.tree import ZERO, Node, NodeKind, get_letter

_UNKNOWN_OPS = frozenset((*APPLICATIONS, NodeKind.EXTREMUM, NodeKind.PATTERN, NodeKind.OPAQUE, *MOMENTS))
# The value of each of these changes with the value of any operand.
_STRICT_OPS = frozenset(
    {NodeKind.ADD, NodeKind.NEG, NodeKind.MUL, NodeKind.DOT, NodeKind.DIV, NodeKind.POW, NodeKind.TRANSPOSE}
    | {NodeKind.SUM, NodeKind.PRODUCT, NodeKind.CALL}
)
_STRICT_FUNCTIONS = frozenset(("", "log", "exp", "sqrt", "sin", "cos", "gamma", "factorial"))
# Lowering may bring in the definitions and the distributions of the names under these.
_UNFOLDING_OPS = frozenset((NodeKind.DERIVATIVE, NodeKind.PROB, NodeKind.APPLY, NodeKind.OVER, *MOMENTS))
# The value of these may depend on a size that has no name in the formula.
_SIZED_OPS = frozenset((NodeKind.DENSITY, NodeKind.ABS, NodeKind.NORM, NodeKind.OVER, NodeKind.TRANSPOSE, *MOMENTS))


def _get_spelling(name: Node) -> str:
    """Return what `name` shares with its entries, its values and its bold form, but not with its estimate."""
    return name.text.replace("\\mathbf", "").replace("{", "").replace("}", "").lower()


def is_kronecker_delta(name: Node) -> bool:
    return name.text == "\\delta" and len(name.args) == 2


def is_remainder(node: Node) -> bool:
    return node.op == NodeKind.APPLY and get_letter(node.args[0]) in ("O", "o")


class FeatureIndex:
    """Memoises the features of the trees that the search for one step visits."""

    def __init__(self, step: Step) -> None:
        self.symbols = symbols = step.symbols
        self._features: dict[Node, frozenset[Node]] = {}
        self._occurrences: dict[Node, Counter[str]] = {}
        arguments = [argument for assumption in symbols.assumptions for argument in assumption.arguments]
        equations = [premise for premise in step.premises if premise.text == "="]
        self._constrained_spellings = self._collect_spellings(*arguments, *equations, *symbols.indices)
        subjects = (entry.subject for entry in symbols.definitions if not entry.subject.args)
        self._defined_letters = frozenset(map(get_letter, subjects))
        self._defining_spellings = self._collect_spellings(*(entry.value for entry in symbols.definitions))

    @staticmethod
    def _collect_spellings(*nodes: Node) -> frozenset[str]:
        return frozenset(_get_spelling(name) for node in nodes for name in node.free_names)

    def get_features(self, node: Node) -> frozenset[Node]:
        if node not in self._features:
            self._features[node] = frozenset(self._iterate_features(node))
        return self._features[node]

    def _iterate_features(self, node: Node) -> Iterator[Node]:
        get_key = self.symbols.get_key
        if node.op == NodeKind.NAME:
            if not (node in self.symbols.indices or is_identity(node) or is_filled(node) or is_kronecker_delta(node)):
                yield get_key(node)
        elif is_remainder(node):
            yield from self.get_features(node.args[1])
        elif node.op == NodeKind.PROB:
            yield node.with_args(part.with_args(map(get_key, part.args)) for part in node.args)
        elif node.op in MOMENTS and node.args[-1].text == "\\sim" and node.args[-1].args[1].op == NodeKind.LAW:
            variable, law = node.args[-1].args
            yield from (self.get_features(node.args[0]) | self.get_features(law)) - {get_key(variable)}
        else:
            for arg in node.args[node.op in APPLICATIONS : -1 if node.op in (*MOMENTS, NodeKind.NORM) else None]:
                yield from self.get_features(arg).difference(node.bound_variables)
            if node.op in _UNKNOWN_OPS:
                head = map(get_key, node.args[: node.op in APPLICATIONS])
                yield Node(NodeKind.EXPECT if node.op in MOMENTS else node.op, tuple(head))

    def find_unmatched(self, left: Node, right: Node) -> frozenset[Node]:
        """Return the features of only one of `left` and `right`. An array and its entries match each other."""
        left_features, right_features = self.get_features(left), self.get_features(right)
        return frozenset(
            feature
            for own, other in ((left_features, right_features), (right_features, left_features))
            for feature in own - other
            if not any(_is_entry(feature, name) or _is_entry(name, feature) for name in other)
        )

    def _count_occurrences(self, node: Node) -> Counter[str]:
        """Count each spelling in `node`. An occurrence that may have no effect on the value of `node` counts twice."""
        if node not in self._occurrences:
            counts: Counter[str] = Counter()
            is_strict = node.op in _STRICT_OPS and node.text in _STRICT_FUNCTIONS and ZERO not in node.args
            for index, arg in enumerate(node.args):
                weight = 1 if is_strict and not (index and node.bound_variables) else 2
                for spelling, count in self._count_occurrences(arg).items():
                    counts[spelling] += weight * count
            if node.op == NodeKind.NAME:
                counts[_get_spelling(node)] += 1 + (is_identity(node) or is_filled(node) or is_kronecker_delta(node))
            self._occurrences[node] = counts
        return self._occurrences[node]

    def _may_unfold(self, name: Node) -> bool:
        """Return whether lowering may replace `name`: a derivative, a conjugate, or a part of a defined array."""
        if "'" in name.text or "dot{" in name.text:
            return True
        is_derived = name.args and name.args != (ZERO,) or "\\bar" in name.text
        return bool(is_derived) and get_letter(name) in self._defined_letters

    def has_isolated_name(self, left: Node, right: Node) -> bool:
        """Return whether a name occurs once in `left = right` and cannot cancel, so that the equation fails."""
        left_counts, right_counts = self._count_occurrences(left), self._count_occurrences(right)
        isolated = {
            spelling
            for own, other in ((left_counts, right_counts), (right_counts, left_counts))
            for spelling, count in own.items()
            if count == 1 and spelling not in other and spelling not in self._constrained_spellings
        }
        if not isolated:
            return False
        ops = left.ops | right.ops
        if any(map(self._may_unfold, left.free_names | right.free_names)):
            return False
        if ops & _UNFOLDING_OPS:
            isolated -= self._defining_spellings
        if self.symbols.has_matrices or ops & _SIZED_OPS:
            isolated -= set("npdkmvq")
        return bool(isolated)


def _is_entry(entry: Node, array: Node) -> bool:
    return (
        entry.op == array.op == NodeKind.NAME
        and entry.args.count(PLACEHOLDER) > array.args.count(PLACEHOLDER)
        and len(entry.args) > len(array.args)
        and get_stem(entry) == get_stem(array)
        and get_letter(entry) != ""
        and _get_spelling(entry) == _get_spelling(array)
    )
