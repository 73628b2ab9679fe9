"""Which names of a step are random, and on which layers of outcomes each depends.

A layer is one finite set of outcomes. A variable that is conditioned on, averaged over by name, or stated to be
independent has a layer of its own. Every other random name depends on all layers.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from checker.notes.binding.distributions import find_signature
from checker.notes.binding.nodes import MOMENTS, is_filled, is_identity, is_relation
from checker.notes.binding.usage import RANDOM_LETTERS
from checker.notes.inference.kinds import MATRIX
from checker.notes.inference.solver import ShapeSolution
from checker.notes.prose.records import Predicate
from checker.notes.syntax.tree import NONE, Node, NodeKind, get_letter, get_list_items, is_word, make_name

MAX_LAYERS = 3
REST = Node(NodeKind.LABEL, (), "rest")
_CONSTANT_LETTERS = frozenset(
    [*"abcdkmntwABCNKT", "\\alpha", "\\beta", "\\gamma", "\\lambda", "\\mu", "\\sigma", "\\theta", "\\Sigma", "\\eta"]
)


class Averaging(NamedTuple):
    """The layers that a moment sums over, and those on which its weights depend."""

    summed: tuple[Node, ...]
    held: tuple[Node, ...] = ()
    label: Node = NONE  # what else tells its weights apart


def has_named_distribution(moment: Node) -> bool:
    measure = moment.args[-1]
    is_drawn = is_relation(measure, "\\sim") and measure.args[0].op == NodeKind.NAME
    return is_drawn and measure.args[1].op == NodeKind.LAW and find_signature(measure.args[1]) is not None


class RandomnessAnalysis:
    def __init__(self, formulas: Sequence[Node], parts: Sequence[Node], shapes: ShapeSolution) -> None:
        self.symbols, self.shapes = shapes.symbols, shapes
        self.moments = [part for part in parts if part.op in MOMENTS and not has_named_distribution(part)]
        self.random_keys: set[Node] = set()
        self.inside: list[Node] = []  # the names in the operands of moments
        self.guessed: list[Node] = []
        self.layers: list[Node] = []  # the key of the variable that owns it, a measure, or REST
        self.is_independent = False  # whether the layers are stated to be
        self.averagings: dict[Node, Averaging] = {}  # by measure
        if self.moments:
            self.inside = [
                *dict.fromkeys(
                    name for each in self.moments for body in each.args[:-1] for name in _iterate_names(body)
                )
            ]
            self._find_random_names(
                {name for formula in formulas for name in _iterate_names(formula, skips_moments=True)}
            )
            self._find_layers()

    def get_variable(self, name: Node) -> Node:
        """Within an expectation, x stands for the random variable X."""
        capital = make_name(name.text.upper(), *name.args)
        is_value = name.text in ("x", "y", "z") and self.symbols.is_random(capital) and capital not in self.inside
        return capital if is_value else name

    def get_key(self, name: Node) -> Node:
        return self.symbols.get_key(self.get_variable(name))

    def _find_random_names(self, outside: set[Node]) -> None:
        measured = {
            self._find_spelling(name) for moment in self.moments for name in _find_measured_names(moment.args[-1])
        }
        random = {name for name in (*self.inside, *outside) if self.symbols.is_random(name)} | measured
        candidates = [name for name in self.inside if name not in random and not self._is_constant(name)]
        for name in candidates:
            letter, is_hidden = get_letter(name), name not in outside
            is_capital_variable = letter in RANDOM_LETTERS and letter.isupper() and self.shapes.get_kind(name) != MATRIX
            is_estimator = "\\hat" in name.text and (is_hidden or letter == "f")
            if is_capital_variable or is_estimator or is_hidden and letter not in _CONSTANT_LETTERS:
                self.guessed.append(name)
        for moment in self.moments:  # a moment of nothing random is pointless
            names = [name for body in moment.args[:-1] for name in _iterate_names(body)]
            if random.isdisjoint(names) and set(self.guessed).isdisjoint(names):
                open_names = [
                    name for name in names if name in candidates and not (name in outside and name.text in "abc")
                ]
                self.guessed += [name for name in open_names if name not in outside] or open_names
        self.random_keys = {self.get_key(name) for name in (*random, *self.guessed)}

    def _is_constant(self, name: Node) -> bool:
        is_fixed = name in self.symbols.indices or is_identity(name) or is_filled(name) or is_word(name)
        stated = self.symbols.find_assumption(name, Predicate.RANDOM)
        return (
            is_fixed
            or self.symbols.has_predicate(name, Predicate.CONSTANT)
            or stated is not None
            and not stated.polarity
        )

    def _find_layers(self) -> None:
        measures = list(dict.fromkeys(moment.args[-1] for moment in self.moments))
        inside = {self.get_key(name) for name in self.inside}
        splits = {measure: self._split_measure(measure, inside) for measure in measures if measure != NONE}
        owners = [key for split in splits.values() if split for key in (*split[0], *split[1])]
        variables = [name for name in self.inside if self.get_key(name) in self.random_keys]
        keys = list(dict.fromkeys(map(self.get_key, variables)))
        self.is_independent = 1 < len(keys) <= MAX_LAYERS and all(
            self._are_independent(*pair) for pair in combinations(variables, 2) if len(set(map(self.get_key, pair))) > 1
        )
        others = [measure for measure, split in splits.items() if split is None]
        is_conditioned = any(split and not split[0] for split in splits.values())
        has_rest = is_conditioned and not self.is_independent and not set(keys) <= set(owners)
        self.layers = list(
            dict.fromkeys((*owners, *(keys if self.is_independent else ()), *others, *[REST] * has_rest))
        )
        self.layers = self.layers or [REST]
        self.is_independent = self.is_independent and set(self.layers) == set(keys)
        for measure in measures:
            split = splits.get(measure, ((), ()))
            if split is None:
                self.averagings[measure] = Averaging((measure,), (), measure)
            else:
                summed = [layer for layer in self.layers if layer in split[0] or not split[0] and layer not in split[1]]
                label = measure if NodeKind.RELATION in measure.ops else NONE
                held = tuple(layer for layer in self.layers if layer in split[1])
                self.averagings[measure] = Averaging(tuple(summed), held, label)

    def _split_measure(self, measure: Node, inside: set[Node]) -> tuple[list[Node], list[Node]] | None:
        """Return the keys that `measure` averages over and those that it conditions on, or None if it names neither."""
        cut = 0 if measure.op == NodeKind.GIVEN else measure.text.find("|") + 1 if measure.op == NodeKind.LIST else 0
        items = measure.args if measure.op == NodeKind.GIVEN else get_list_items(measure)
        items = tuple(item.args[0] if is_relation(item, "\\sim", "=") else item for item in items)
        if not all(item.op == NodeKind.NAME for item in items):
            return None
        keys = [self.get_key(self._find_spelling(item)) for item in items]
        if measure.op == NodeKind.GIVEN:
            return [], keys
        summed, held = (keys[:cut], keys[cut:]) if cut else (keys, [])
        return (summed, held) if not inside.isdisjoint(summed) else None

    def _find_spelling(self, name: Node) -> Node:
        """A subscript may write x for the bold x of the operand."""
        bold = make_name(f"\\mathbf{{{name.text}}}", *name.args)
        return bold if name not in self.inside and bold in self.inside else name

    def _are_independent(self, first: Node, second: Node) -> bool:
        stated = self.symbols.find_assumptions(self.get_variable(first), Predicate.INDEPENDENT)
        return any(each.polarity and [*map(self.get_key, each.arguments)] == [self.get_key(second)] for each in stated)

    def find_layers(self, name: Node) -> list[Node]:
        """Return the layers on which `name` depends: none if it is not random."""
        key = self.get_key(name) if self.moments else name
        return [] if key not in self.random_keys else [key] if key in self.layers else self.layers


def _find_measured_names(measure: Node) -> list[Node]:
    """Return the names that the subscript or the condition `measure` shows to be random."""
    items = measure.args if measure.op == NodeKind.GIVEN else get_list_items(measure)
    items = measure.args[1].args if measure.op == NodeKind.PROB else items
    names = [item.args[0] if is_relation(item, "\\sim", "=") else item for item in items]
    is_label = measure.op == NodeKind.NAME and get_letter(measure) in ("t", "\\theta", "p", "q", "P", "Q", "\\pi")
    return [name for name in names if name.op == NodeKind.NAME and not is_label]


def _iterate_names(node: Node, skips_moments: bool = False) -> Iterator[Node]:
    """Yield the free names that stand for values, and the heads of functions that are estimates."""
    if node.op == NodeKind.NAME:
        yield node
    elif node.bound_variables:
        yield from (name for name in _iterate_names(node.args[0], skips_moments) if name not in node.bound_variables)
    elif node.op in MOMENTS:
        for body in () if skips_moments else node.args[:-1]:
            yield from _iterate_names(body)
    else:
        has_head = node.op in (NodeKind.APPLY, NodeKind.PROB, NodeKind.INVERSE) and "\\hat" not in node.args[0].text
        for arg in node.args[has_head:]:
            yield from _iterate_names(arg, skips_moments)
