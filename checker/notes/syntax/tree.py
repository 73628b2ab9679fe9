"""The syntax tree of a formula, as it is written: no symbol has a kind, a shape or a sign yet."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import StrEnum, auto
from functools import cached_property
from threading import RLock
from weakref import WeakValueDictionary

from checker.notes.syntax.lexer import Span


class NodeKind(StrEnum):
    """Each comment gives `Node.args` in parentheses and `Node.text` in brackets. An absent argument is `NONE`."""

    # Leaves
    NUMBER = auto()  # [decimal digits]
    CONSTANT = auto()  # [pi, e, oo, or const for an unspecified constant]
    NAME = auto()  # (*subscripts) [the letter with its typeface, accents, primes and stars]
    UPPER = auto()  # (index): among the subscripts of a NAME, a superscript that is no exponent, as in x^{(i)}
    LABEL = auto()  # [words or a symbol that has no value, such as the placeholder \cdot or the : of A_{:,j}]
    DOTS = auto()  # an ellipsis with no general term
    NONE = auto()

    # Arithmetic
    ADD = auto()  # (*terms)
    NEG = auto()  # (operand)
    PM = auto()  # (operand) [\pm or \mp]
    MUL = auto()  # (*factors), in the written order
    DOT = auto()  # (a, b): a \cdot b where both may be vectors; their inner product if they are, else their product
    DIV = auto()  # (numerator, denominator)
    POW = auto()  # (base, exponent)
    TRANSPOSE = auto()  # (operand)
    PRIME = auto()  # (operand): a prime on a bracket that holds a function; a derivative or a transpose
    ABS = auto()  # (operand): an absolute value, a determinant, a length or a cardinality
    NORM = auto()  # (operand, order)
    KRON = auto()  # (a, b)
    HADAMARD = auto()  # (a, b)
    COMPOSE = auto()  # (a, b): a \circ b; the entrywise product of arrays, else the composition of functions
    ENTRY = auto()  # (operand, *indices): subscripts on anything but a NAME
    OPERATION = auto()  # (*operands) [the operator, such as \cap, \oplus or \bmod]: it has no arithmetic meaning
    OPAQUE = auto()  # (*parts) [what the notation is]: well formed, with no known meaning; a function of its parts

    # Functions
    CALL = auto()  # (*arguments) [a known function, such as log or "inverse sin"]
    APPLY = auto()  # (NAME, *arguments) [one character for each separator: , ; : | or ‖]
    INVERSE = auto()  # (NAME, argument): f^{-1}(x)

    # Probability
    PROB = auto()  # (NAME, LIST of events, LIST of conditions)
    LAW = auto()  # (*parameters) [distribution]
    DENSITY = auto()  # (point, *parameters) [distribution]
    CUMULATIVE = auto()  # (point, *parameters) [distribution]; made by later stages only
    EXPECT = auto()  # (body, measure): the measure is the subscript, or a GIVEN
    VARIANCE = auto()  # (body, measure)
    COVARIANCE = auto()  # (a, b, measure)
    GIVEN = auto()  # (*conditions): a conditional measure

    # Binders over (body, variable, low, high)
    SUM = auto()
    PRODUCT = auto()
    INTEGRAL = auto()
    RUN = auto()  # the sequence x_1, ..., x_n
    BETWEEN = auto()  # [F]_a^b

    # Other binders, and calculus
    OVER = auto()  # (body, variable, domain) [sum, product or integral]: the domain is a set, a condition or NONE
    LIMIT = auto()  # (body, variable, point) [side: +, - or +-]
    AT = auto()  # (body, variable, value)
    TABULATE = auto()  # (body, row index, column index, row count, column count)
    DERIVATIVE = auto()  # (body, variable): the variable stays free
    EXTREMUM = auto()  # (body, subscript) [max, min, sup, inf, argmax or argmin]

    # Collections and conditions
    MATRIX = auto()  # (*entries by rows) [column count]
    PATTERN = auto()  # (*entries): a matrix whose ellipses have no general term
    CASES = auto()  # (value, condition, value, condition, ...)
    RELATION = auto()  # (a, b) [relation sign]
    AND = auto()  # (*relations)
    LIST = auto()  # (*items) [separators as for APPLY; empty if all are commas]
    SET = auto()  # (*items)
    INTERVAL = auto()  # (*items) [both brackets]: an interval, a tuple or a row vector

    # Made by later stages only
    SCALAR = auto()  # (operand): the operand, which must not be a matrix
    SIZE = auto()  # [identifier]: an unnamed matrix dimension


BINDERS = frozenset(
    {NodeKind.SUM, NodeKind.PRODUCT, NodeKind.INTEGRAL, NodeKind.RUN, NodeKind.BETWEEN}
    | {NodeKind.OVER, NodeKind.LIMIT, NodeKind.AT, NodeKind.TABULATE}
)
# Nodes with a value of their own, which the document may define.
ATOMS = frozenset(
    {NodeKind.NAME, NodeKind.APPLY, NodeKind.INVERSE, NodeKind.PROB, NodeKind.DENSITY}
    | {NodeKind.EXPECT, NodeKind.VARIANCE, NodeKind.COVARIANCE, NodeKind.EXTREMUM}
)
REVERSED_RELATIONS = {"<": ">", ">": "<", "\\leq": "\\geq", "\\geq": "\\leq"}


class Node:
    """An immutable tree, compared by structure. `span` is set by the parser, and takes no part in comparisons.

    A tree without spans is interned, so that it is compared by identity and computes each property once.
    """

    op: NodeKind
    args: tuple[Node, ...]
    text: str
    span: Span | None
    node_count: int
    depth: int
    _interned_id: int  # the `id` of the equal tree without spans

    def __new__(cls, op: NodeKind, args: tuple[Node, ...] = (), text: str = "", span: Span | None = None) -> Node:
        key = (op, text, *[arg._interned_id for arg in args])
        if (interned := _interned_nodes.get(key)) is None:
            interned = object.__new__(Node)
            interned.op, interned.text, interned.span, interned._interned_id = op, text, None, id(interned)
            interned.args = tuple([arg.strip_spans() for arg in args])
            interned.node_count = 1 + sum([arg.node_count for arg in args])
            interned.depth = 1 + max([arg.depth for arg in args], default=0)
            with _interning_lock:
                interned = _interned_nodes.setdefault(key, interned)
        if span is None and _SpannedNode not in map(type, args):
            return interned
        node = object.__new__(_SpannedNode)
        node.op, node.args, node.text, node.span, node._interned = op, args, text, span, interned
        node.node_count, node.depth, node._interned_id = interned.node_count, interned.depth, id(interned)
        return node

    def __reduce__(self) -> tuple[type[Node], tuple[NodeKind, tuple[Node, ...], str, Span | None]]:
        return Node, (self.op, self.args, self.text, self.span)

    def __repr__(self) -> str:
        return self.canonical_text

    @cached_property
    def canonical_text(self) -> str:
        """The tree in prefix notation, for sorting and for tests."""
        arguments = [arg.canonical_text for arg in self.args]
        if self.op in (NodeKind.NAME, NodeKind.NUMBER, NodeKind.LABEL):
            return self.text + (f"_{{{','.join(arguments)}}}" if arguments else "")
        return f"{self.op}{f'[{self.text}]' if self.text else ''}({', '.join(arguments)})"

    @cached_property
    def subtrees(self) -> tuple[Node, ...]:
        """Each distinct subtree, this one included, parents first."""
        return tuple(dict.fromkeys((self, *(subtree for arg in self.args for subtree in arg.subtrees))))

    @cached_property
    def free_names(self) -> frozenset[Node]:
        """The names, those in subscripts included, that no binder of this tree binds."""
        names = [arg.free_names for arg in self.args]
        if variables := self.bound_variables:
            names = [names[0].difference(variables), *names[1 + len(variables) :]]
        return frozenset((self,) if self.op == NodeKind.NAME else ()).union(*names)

    @cached_property
    def symbol_count(self) -> int:
        """The node count, with a name and its subscripts counted as one."""
        return 1 if self.op == NodeKind.NAME else 1 + sum(arg.symbol_count for arg in self.args)

    @cached_property
    def ops(self) -> frozenset[str]:
        """The `op` of each subtree."""
        return frozenset((self.op,)).union(*(arg.ops for arg in self.args))

    @cached_property
    def op_texts(self) -> frozenset[tuple[str, str]]:
        """The pair `(op, text)` of each subtree."""
        return frozenset(((self.op, self.text),)).union(*(arg.op_texts for arg in self.args))

    @property
    def bound_variables(self) -> tuple[Node, ...]:
        """The names that this node binds in `args[0]`."""
        return self.args[1 : 3 if self.op == NodeKind.TABULATE else 2] if self.op in BINDERS else ()

    def with_args(self, args: Iterable[Node]) -> Node:
        """Return this node with other arguments. A changed node has no span."""
        new_args = tuple(args)
        return self if new_args == self.args else Node(self.op, new_args, self.text)

    def with_span(self, span: Span | None) -> Node:
        return self if span is None or span == self.span else Node(self.op, self.args, self.text, span)

    def strip_spans(self) -> Node:
        """Return the equal tree in which no node has a span."""
        return self


class _SpannedNode(Node):
    """A tree in which some node has a span. It hashes and compares as its interned tree."""

    _interned: Node

    def __hash__(self) -> int:
        return hash(self._interned)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Node) and self._interned_id == other._interned_id

    def strip_spans(self) -> Node:
        return self._interned


_interned_nodes: WeakValueDictionary[tuple[object, ...], Node] = WeakValueDictionary()
_interning_lock = RLock()


def make_name(text: str, *subscripts: Node) -> Node:
    return Node(NodeKind.NAME, subscripts, text)


def make_number(value: int) -> Node:
    return Node(NodeKind.NUMBER, (), str(value)) if value >= 0 else Node(NodeKind.NEG, (make_number(-value),))


ZERO, ONE, TWO, MINUS_ONE = make_number(0), make_number(1), make_number(2), make_number(-1)
NONE, DOTS, INFINITY = Node(NodeKind.NONE), Node(NodeKind.DOTS), Node(NodeKind.CONSTANT, (), "oo")


def make_sum(terms: Iterable[Node]) -> Node:
    args = tuple(terms)
    return Node(NodeKind.ADD, args) if len(args) > 1 else args[0] if args else ZERO


def make_product(factors: Iterable[Node]) -> Node:
    args = tuple(factors)
    return Node(NodeKind.MUL, args) if len(args) > 1 else args[0] if args else ONE


def negate_node(node: Node) -> Node:
    return node.args[0] if node.op == NodeKind.NEG else node if node == ZERO else Node(NodeKind.NEG, (node,))


def make_difference(a: Node, b: Node) -> Node:
    return a if b == ZERO else Node(NodeKind.ADD, (a, negate_node(b)))


def make_relation(sign: str, a: Node, b: Node) -> Node:
    return Node(NodeKind.RELATION, (a, b), sign)


def make_call(function: str, *arguments: Node) -> Node:
    return Node(NodeKind.CALL, arguments, function)


def get_list_items(node: Node) -> tuple[Node, ...]:
    """Return the items of a LIST. Any other node is its own only item."""
    return node.args if node.op == NodeKind.LIST else (node,)


def get_letter(node: Node) -> str:
    """Return a name's letter without accents, typeface and primes: `\\mu` for a bold mu with a hat."""
    return node.text.rsplit("{", 1)[-1].rstrip("}'*")


def is_capital(node: Node) -> bool:
    letter = get_letter(node).lstrip("\\")
    return letter[:1].isupper() and (len(letter) == 1 or get_letter(node)[0] == "\\")


def is_word(node: Node) -> bool:
    """Return whether `node` is a name in upright type, such as `\\mathrm{ELBO}`."""
    return node.op == NodeKind.NAME and "\\mathrm" in node.text


def strip_estimate_marks(node: Node) -> Node:
    """Return the parameter that `node` estimates: the name without its hat and stars."""
    if node.op != NodeKind.NAME:
        return node
    if "hat" not in node.text and "*" not in node.text:
        return node
    text = node.text.rstrip("*")
    return make_name(text[5:-1] if text.startswith("\\hat{") and text.endswith("}") else text, *node.args)


def transform_tree(node: Node, transform: Callable[[Node], Node]) -> Node:
    """Apply `transform` to each subtree, children first."""
    return transform(node.with_args(transform_tree(arg, transform) for arg in node.args))


def substitute_names(node: Node, values: Mapping[Node, Node]) -> Node:
    """Replace free names by `values` simultaneously. A bound variable that would capture a name gets a prime."""
    if node in values:
        return values[node]
    if node.free_names.isdisjoint(values):
        return node
    if node.op == NodeKind.DERIVATIVE and values.get(node.args[1], node.args[1]).op != NodeKind.NAME:
        other_values = {key: value for key, value in values.items() if key != node.args[1]}
        return Node(NodeKind.AT, (substitute_names(node, other_values), node.args[1], values[node.args[1]]))
    if node.op in (NodeKind.APPLY, NodeKind.PROB, NodeKind.INVERSE) and not node.args[0].args:
        return node.with_args((node.args[0], *(substitute_names(arg, values) for arg in node.args[1:])))
    variables = node.bound_variables
    if not variables:
        return node.with_args(substitute_names(arg, values) for arg in node.args)
    body_values = {
        key: value for key, value in values.items() if key in node.args[0].free_names and key not in variables
    }
    for variable in variables:
        if any(variable in value.free_names for value in body_values.values()):
            body_values[variable] = make_fresh_name(variable, node, *body_values.values())
    return node.with_args(
        substitute_names(arg, body_values if index <= len(variables) else values) for index, arg in enumerate(node.args)
    )


def make_fresh_name(template: Node, *trees: Node) -> Node:
    """Return the name `template` with as few primes added as keep it out of `trees`."""
    while any(template in tree.subtrees for tree in trees):
        template = make_name(template.text + "'", *template.args)
    return template


def iterate_summands(node: Node) -> Iterator[Node]:
    """Yield the terms of a sum, each with its sign, flattening nested sums."""
    if node.op == NodeKind.ADD:
        for arg in node.args:
            yield from iterate_summands(arg)
    elif node.op == NodeKind.NEG:
        yield from map(negate_node, iterate_summands(node.args[0]))
    else:
        yield node


def find_spans(side: Node, subtree: Node) -> list[Span]:
    """Return the source span of each occurrence of `subtree` in the parsed `side`, in source order."""
    if side == subtree:
        return [] if side.span is None else [side.span]
    larger_args = (arg for arg in side.args if arg.node_count >= subtree.node_count)
    return sorted({span for arg in larger_args for span in find_spans(arg, subtree)})
