"""What the facts in scope show of how one symbol depends on others."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from checker.notes.binding.facts import get_subject
from checker.notes.binding.nodes import is_atom, is_call, is_symbol
from checker.notes.binding.records import Fact
from checker.notes.binding.scopes import FactEntry
from checker.notes.binding.statements import Statement
from checker.notes.binding.symbols import Assumption, Definition, Origin
from checker.notes.prose.records import Predicate, Role
from checker.notes.syntax.tree import ZERO, Node, NodeKind, get_letter, iterate_summands, make_call, make_name

_COORDINATE_LETTERS = frozenset("xyzuv")
_INDEX_NAMES = frozenset(map(make_name, "ijklmnt"))
_NOISE_LETTERS = ("\\varepsilon", "\\epsilon", "e")


def iterate_definitions(facts: Sequence[Fact]) -> Iterator[Definition]:
    """Yield the nearest value of each name or function in terms of other names."""
    subjects = set()
    for fact in facts:
        if is_call(fact.left, "log") and fact.left.args[0].op == NodeKind.NAME:
            fact = replace(fact, left=fact.left.args[0], right=make_call("exp", fact.right))
        is_function = fact.left.op == NodeKind.APPLY and all(map(is_symbol, fact.left.args[1:]))
        is_density = fact.left.op == NodeKind.PROB and NodeKind.PROB not in fact.right.ops
        is_value = fact.sign == "=" and not fact.is_local and (is_function or is_symbol(fact.left) or is_density)
        is_recursive = (fact.left.args[0] if fact.left.op == NodeKind.POW else fact.left) in fact.right.subtrees
        if is_value and fact.right.free_names and not is_recursive and fact.left not in subjects:
            subjects.add(fact.left)
            is_independent = _is_observation_model(fact) or _is_solution(get_subject(fact.left), fact, facts)
            is_stated = fact.is_definition and not fact.section_distance and not is_independent
            yield Definition(fact.left, fact.right, fact.location, is_stated, is_independent)


def _is_observation_model(fact: Fact) -> bool:
    """Return whether `fact` reads like `y = X b + noise`, where y is data."""
    noise = (term for term in iterate_summands(fact.right) if term.op == NodeKind.NAME)
    is_response = fact.left.text.lower() in ("y", "\\mathbf{y}")
    return is_response and any(get_letter(term) in _NOISE_LETTERS for term in noise)


def _is_solution(name: Node, fact: Fact, facts: Sequence[Fact]) -> bool:
    """Return whether `fact` is derived after a derivative by `name`, and so gives a stationary point."""
    earlier = (
        other.formula for other in facts if other.step_id < fact.step_id and NodeKind.DERIVATIVE in other.formula.ops
    )
    derivatives = (part for formula in earlier for part in formula.subtrees if part.op == NodeKind.DERIVATIVE)
    return fact.role == Role.DERIVED and any(get_subject(part.args[1]) == name for part in derivatives)


def iterate_implicit_dependences(statement: Statement, entries: Sequence[FactEntry]) -> Iterator[Assumption]:
    """Yield the dependences that the derivatives in `statement` must respect, and that no definition shows."""
    if not any(NodeKind.DERIVATIVE in tree.ops for tree in statement.trees if tree is not None):
        return
    is_total = not any(token.text in ("\\partial", "\\nabla") for side in statement.chain.sides for token in side)
    facts = [entry.fact for entry in entries]
    own_names = {part for tree in statement.trees if tree for part in tree.subtrees if part.op == NodeKind.NAME}
    for entry in entries:
        fact = entry.fact
        if fact.sign != "=" or fact.section_distance or not fact.formula.ops.isdisjoint(("derivative", "prob")):
            continue
        if not (_is_observation_model(fact) or _is_solution(fact.left, fact, facts)):
            sources = (each for each in fact.right.free_names if get_letter(each) != get_letter(fact.left))
            variables = tuple(sorted(set(sources) - _INDEX_NAMES, key=repr))
            for name in sorted((each for each in own_names if _is_member(each, fact.left) and variables), key=repr):
                yield Assumption(name, Predicate.DEPENDENT, Origin.OTHER_STEP, fact.location, variables)
        for name in sorted(_find_dependent_names(entry, is_total), key=repr):
            variables = tuple(sorted(fact.formula.free_names - name.free_names, key=repr))
            if variables and not _is_solution(name, fact, facts):
                yield Assumption(name, Predicate.DEPENDENT, Origin.OTHER_STEP, fact.location, variables)


def _is_member(name: Node, subject: Node) -> bool:
    """Return whether `name` is another member of the family of `subject`, or `subject` with an index."""
    letter = get_letter(name)
    texts = {each.text.replace(f"\\mathbf{{{letter}}}", letter) for each in (name, subject)}
    if subject.op != NodeKind.NAME or name == subject or len(texts) > 1 or not name.args:
        return False
    is_indexed = all(arg.free_names and arg.free_names <= _INDEX_NAMES for arg in subject.args or name.args)
    return is_indexed and name.args != (ZERO,)


def iterate_loose_dependences(statement: Statement) -> Iterator[Assumption]:
    """Yield the dependence of z on x in `z \\approx x`, `z \\propto x` and `z \\gets x`, which define nothing."""
    for relation in statement.iterate_relations():
        name, value = relation.args
        is_loose = relation.text in ("\\approx", "\\propto", "\\gets") and name.op == NodeKind.NAME
        if is_loose and value.free_names and name not in value.free_names:
            variables = tuple(sorted(value.free_names, key=repr))
            yield Assumption(name, Predicate.DEPENDENT, Origin.OTHER_STEP, statement.get_location(), variables)


def _find_dependent_names(entry: FactEntry, is_total: bool) -> frozenset[Node]:
    """A partial derivative holds the other coordinates of a constraint constant, and one that `is_total` does not."""
    left, right = entry.fact.left, entry.fact.right
    if is_atom(left):  # as in "if y = w x"; any other equation of a name is a definition
        is_local = entry.fact.is_local and left.op == NodeKind.NAME and right.op != NodeKind.NAME
        return frozenset([left] * is_local)
    if right.op == NodeKind.NAME and right not in left.free_names and entry.source.is_introduction:
        return frozenset((right,))
    if len(left.free_names) == 1 and left.free_names.isdisjoint(right.free_names):
        return left.free_names
    names = entry.fact.formula.free_names if is_total else ()
    return frozenset(name for name in names if name.text in _COORDINATE_LETTERS and not name.args)
