"""Questions about syntax trees that binding, inference and lowering share."""

from collections.abc import Iterator
from functools import lru_cache

from checker.notes.syntax.tree import ATOMS, Node, NodeKind, get_letter, make_name

PLACEHOLDER = Node(NodeKind.LABEL, (), "·")  # an index in the key of a family
MOMENTS = frozenset((NodeKind.EXPECT, NodeKind.VARIANCE, NodeKind.COVARIANCE))
INEQUALITIES = ("<", "\\leq", ">", "\\geq", "\\neq")
_WRAPPERS = (NodeKind.POW, NodeKind.TRANSPOSE, NodeKind.DERIVATIVE, NodeKind.ABS, NodeKind.AT)
_IDENTITY_TEXTS = ("I", "\\mathbf{I}", "\\mathrm{I}", "\\mathbb{I}", "\\mathrm{Id}")
_REMAINDER_HEADS = tuple(map(make_name, ("O", "o", "\\mathcal{O}", "\\mathrm{O}")))
_SIZE_OPS = (NodeKind.NAME, NodeKind.NUMBER, NodeKind.ADD, NodeKind.MUL)


def is_atom(node: Node) -> bool:
    """Return whether a document may give `node` a value by definition."""
    if node.op in _WRAPPERS or is_call(node, "log"):
        return is_atom(node.args[0]) and (node.op != NodeKind.POW or node.args[1].ops <= {"number", "neg"})
    return node.op in ATOMS


def is_symbol(node: Node) -> bool:
    """Return whether `node` is a name, or a numeric power of one."""
    return node.op == NodeKind.NAME or node.op == NodeKind.POW and node.args[0].op == NodeKind.NAME and is_atom(node)


def is_call(node: Node, *functions: str) -> bool:
    return node.op == NodeKind.CALL and node.text in functions


def is_relation(node: Node, *signs: str) -> bool:
    return node.op == NodeKind.RELATION and node.text in signs


def is_identity(node: Node) -> bool:
    """Return whether `node` is spelled like an identity matrix, with or without its size."""
    if node.op != NodeKind.NAME or node.text not in _IDENTITY_TEXTS:
        return False
    return len(node.args) < 2 and all(arg.op in _SIZE_OPS for arg in node.args)


def is_filled(node: Node) -> bool:
    """Return whether `node` is a vector or a matrix of zeros or of ones."""
    return node.op == NodeKind.NAME and get_letter(node) in ("0", "1")


def is_bold(node: Node) -> bool:
    return "\\mathbf" in node.text or "\\vec" in node.text


def get_head(atom: Node) -> Node:
    """Return the name of the function that `atom` applies, or else `atom` itself."""
    return atom.args[0] if atom.op in (NodeKind.APPLY, NodeKind.INVERSE, NodeKind.PROB) else atom


def get_stem(name: Node) -> str:
    """Return the letter that `name` shares with its entries, estimates and values: `x` for `X` and `x_i`."""
    return get_letter(name).lower()


def collect_stems(*nodes: Node) -> frozenset[str]:
    """Return the stem of each name in `nodes`, whether free or bound."""
    if len(nodes) == 1:
        return _collect_tree_stems(nodes[0])
    return frozenset[str]().union(*map(_collect_tree_stems, nodes))


@lru_cache(4096)
def _collect_tree_stems(node: Node) -> frozenset[str]:
    return frozenset(get_stem(part) for part in node.subtrees if part.op == NodeKind.NAME)


def get_value_name(variable: Node) -> Node:
    """Return the name for a value of the random `variable`: `x` for `X`."""
    return make_name(variable.text.lower(), *variable.args) if variable.text in tuple("UVWXYZ") else variable


def iterate_events(events: Node) -> Iterator[Node]:
    """Yield the items of the LIST `events`, with `X = x` as `x` and an intersection as its operands."""
    for event in events.args:
        if event.op == NodeKind.OPERATION and event.text == "\\cap":
            yield from iterate_events(event)
        elif is_relation(event, "=") and get_letter(event.args[0]).lower() == get_letter(event.args[1]) != "":
            yield event.args[1]
        else:
            yield event


def iterate_factors(node: Node) -> Iterator[Node]:
    """Yield the factors of a product, through brackets and numerators."""
    if node.op in (NodeKind.MUL, NodeKind.DOT):
        for arg in node.args:
            yield from iterate_factors(arg)
    elif node.op == NodeKind.DIV:
        yield from iterate_factors(node.args[0])
    else:
        yield node


def is_slice(index: Node) -> bool:
    """Return whether the subscript `index` is the `:` of `A_{:,j}`."""
    return index.op == NodeKind.LABEL and index.text in (":", "\\cdot", "\\bullet", "*")


def is_remainder(node: Node) -> bool:
    """Return whether `node` is O(...) or o(...)."""
    return node.op == NodeKind.APPLY and len(node.args) == 2 and node.args[0] in _REMAINDER_HEADS
