"""The distributions that a LAW or a DENSITY node names. The families themselves are those of the script language."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from checker.notes.syntax.tree import Node, NodeKind
lazy from checker.ir.terms import Term
lazy from checker.language.distributions import FAMILIES, Distribution, Slot


class _Alias(NamedTuple):
    """A way to write `family` with other parameters. `convert` maps the written ones to the family's."""

    family: str
    written_order: tuple[int, ...]  # the family's index of each written parameter
    convert: Callable[..., tuple[Term | int, ...]]


_ALIASES = {
    ("StudentT", 1): _Alias("StudentT", (2,), lambda freedom: (0, 1, freedom)),
    ("BetaBinomial", 3): _Alias("BetaBinomial", (2, 0, 1), lambda trials, a, b: (a, b, trials)),
    ("Categorical", 1): _Alias("Multinomial", (1,), lambda probabilities: (1, probabilities)),
}


def get_parameters(node: Node) -> tuple[Node, ...]:
    return node.args if node.op == NodeKind.LAW else node.args[1:]


def find_signature(node: Node) -> tuple[Slot, ...] | None:
    """Return the slots of the variable and of each written parameter of `node`, or None if it names no family."""
    if node.op not in (NodeKind.LAW, NodeKind.DENSITY, NodeKind.CUMULATIVE):
        return None
    count = len(get_parameters(node))
    if alias := _ALIASES.get((node.text, count)):
        variable, *parameters = FAMILIES[alias.family].signature
        return variable, *(parameters[index] for index in alias.written_order)
    family = FAMILIES.get(node.text)
    return family.signature if family is not None and len(family.parameters) == count else None


def build_distribution(name: str, parameters: Sequence[Term]) -> Distribution:
    if alias := _ALIASES.get((name, len(parameters))):
        return FAMILIES[alias.family](*alias.convert(*parameters))
    return FAMILIES[name](*parameters)


def make_density(point: Node, law: Node) -> Node:
    return Node(NodeKind.DENSITY, (point, *law.args), law.text)
