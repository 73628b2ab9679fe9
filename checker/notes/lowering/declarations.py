"""The engine's facts for one symbol, from its predicates and from the conventions that they do not contradict."""

from checker.notes.binding.nodes import get_head
from checker.notes.binding.symbols import Assumption, Origin
from checker.notes.lowering.context import LoweringContext
from checker.notes.lowering.names import format_node
from checker.notes.lowering.records import GuessCode
from checker.notes.prose.records import Predicate as P
from checker.notes.syntax.tree import Node, NodeKind, get_letter

_USUALLY_POSITIVE = frozenset(("\\sigma", "\\tau", "n", "N", "s"))
_USUALLY_DEFINITE = frozenset(("\\Sigma", "\\Lambda", "\\Omega", "\\Psi"))
_POSITIVE_SIGNS = (P.POSITIVE, P.NONNEGATIVE, P.UNIT)
_VALUE_FACTS = (*_POSITIVE_SIGNS, P.NEGATIVE, P.NONPOSITIVE, P.NONZERO, P.INTEGER)
_SQUARE_FACTS = (
    P.SYMMETRIC,
    P.POSITIVE_DEFINITE,
    P.POSITIVE_SEMIDEFINITE,
    P.ORTHOGONAL,
    P.DIAGONAL,
    P.INVERTIBLE,
    P.UPPER_TRIANGULAR,
    P.LOWER_TRIANGULAR,
)
_SIGN_CONTRADICTIONS = (P.REAL, P.COMPLEX, P.NEGATIVE, P.NONPOSITIVE, P.ENUMERATED, P.BINARY)
_DEFINITE_CONTRADICTIONS = (P.ORTHOGONAL, P.POSITIVE_SEMIDEFINITE, P.UPPER_TRIANGULAR, P.LOWER_TRIANGULAR)


def get_value_facts(context: LoweringContext, atom: Node, is_scalar: bool) -> set[str]:
    """Return the facts of the number `atom`, or of each entry of the array."""
    assumptions = context.symbols.get_assumptions(atom)
    is_blocked = _has_any(assumptions, _SIGN_CONTRADICTIONS) or _denies_any(assumptions, _POSITIVE_SIGNS)
    has_sign = _has_any(assumptions, _POSITIVE_SIGNS, Origin.PROSE)
    facts: set[str] = set()
    suggested: list[str] = []  # by the domain of another step, which cannot confirm this one
    if has_sign and _has_any(assumptions, (P.NEGATIVE,)):  # the two signs belong to different cases
        context.record_guess(GuessCode.ASSUMED_SIGN, f"`{format_node(atom)}` has either sign", atom, can_refute=False)
        return facts
    for predicate, assumption in assumptions.items():
        is_guessed = assumption.origin <= Origin.USAGE and predicate in _POSITIVE_SIGNS
        is_narrowing = has_sign and predicate == P.POSITIVE  # "x >= 0" and log x leave x = 0 possible
        if predicate not in _VALUE_FACTS or not assumption.polarity or is_guessed and (is_blocked or is_narrowing):
            continue
        if assumption.origin == Origin.OTHER_STEP:
            suggested.append(str(predicate))
        else:
            facts.add(str(predicate))
            if is_guessed and not has_sign:
                _record_sign(context, atom, "between 0 and 1" if predicate == P.UNIT else predicate)
    if is_scalar and _has_any(assumptions, (P.POSITIVE_DEFINITE,), Origin.USAGE) and not is_blocked:
        facts.add("positive")
    is_open = not is_blocked and facts.isdisjoint(("positive", "unit"))
    is_usual = is_usually_positive(atom) and not (
        _has_any(assumptions, (P.INTEGER,), Origin.PROSE) and not has_sign and "nonnegative" not in facts
    )
    if is_scalar and is_open and is_usual:
        facts.add("positive")
        _record_sign(context, atom, "positive")
    elif is_scalar and is_open and not has_sign:
        facts |= _assume_generously(context, atom, "positive")
    for fact in suggested:
        facts |= set() if fact in facts else _assume_generously(context, atom, fact, is_suggested=True)
    facts -= {"unit"} if "integer" in facts else set()
    return facts - {"nonnegative", "nonzero"} if facts & {"positive", "unit"} else facts


def get_square_facts(context: LoweringContext, atom: Node, is_transposed: bool) -> set[str]:
    """Return the facts of the square matrix `atom`. The step shows a transpose of it if `is_transposed`."""
    assumptions = context.symbols.get_assumptions(atom)
    is_blocked = _has_any(assumptions, _DEFINITE_CONTRADICTIONS) or _denies_any(
        assumptions, (P.SYMMETRIC, P.POSITIVE_DEFINITE, P.INVERTIBLE)
    )
    stated = {name for name, each in assumptions.items() if each.polarity and each.origin > Origin.USAGE}
    facts = {str(name) for name in stated if name in _SQUARE_FACTS}
    facts |= {"orthogonal"} if P.ORTHONORMAL in stated else set()
    if (positive := assumptions.get(P.POSITIVE)) and positive.polarity and positive.origin == Origin.PROSE:
        return facts | {"positive"}  # of its entries
    if is_blocked or "positive_definite" in facts:
        return facts
    is_usual = get_letter(get_head(atom)) in _USUALLY_DEFINITE and not _is_off_diagonal(atom)
    is_described = _has_any(assumptions, (P.UNPARSED, P.RANDOM), Origin.PROSE)
    has_eigenvalues = P.DIAGONAL in stated and get_letter(get_head(atom)) == "\\Lambda"
    if (
        is_usual
        and not (is_described or has_eigenvalues)
        or _has_any(assumptions, (P.POSITIVE, P.POSITIVE_DEFINITE), Origin.USAGE)
    ):
        _record_sign(context, atom, "positive definite")
        return facts | {"positive_definite"}
    is_suggested = _has_any(assumptions, (P.POSITIVE, P.POSITIVE_DEFINITE))
    return (
        facts if is_transposed and not is_suggested else facts | _assume_generously(context, atom, "positive_definite")
    )


def get_rectangular_facts(context: LoweringContext, atom: Node) -> set[str]:
    predicates = context.symbols.get_predicates(atom)
    return {"orthonormal"} if P.ORTHONORMAL in predicates else set()


def _assume_generously(context: LoweringContext, atom: Node, fact: str, is_suggested: bool = False) -> set[str]:
    if context.may_depend_on_signs or is_suggested or fact == "positive_definite":
        context.offer_alternative(9, assume_positive=True)
    if not context.interpretation.assume_positive:
        return set()
    description = f"`{format_node(atom)}` is {'between 0 and 1' if fact == P.UNIT else fact.replace('_', ' ')}"
    context.record_guess(GuessCode.ASSUMED_POSITIVE, description, atom, can_confirm=False, can_refute=False)
    return {fact}


def _record_sign(context: LoweringContext, atom: Node, description: str) -> None:
    context.record_guess(GuessCode.ASSUMED_SIGN, f"`{format_node(atom)}` is {description}", atom)


def _has_any(assumptions: dict[P, Assumption], predicates: tuple[P, ...], origin: Origin = Origin.OTHER_STEP) -> bool:
    return any(name in predicates and each.polarity and each.origin >= origin for name, each in assumptions.items())


def _denies_any(assumptions: dict[P, Assumption], predicates: tuple[P, ...]) -> bool:
    return any(name in predicates and not each.polarity for name, each in assumptions.items())


def is_usually_positive(atom: Node) -> bool:
    letter = get_letter(get_head(atom))
    return letter in _USUALLY_POSITIVE and not _is_off_diagonal(atom) and (letter != "s" or _is_deviation(atom))


def _is_deviation(atom: Node) -> bool:
    """Return whether `atom` is a sample deviation such as s_x, and not a state such as s_t."""
    return atom.op == NodeKind.NAME and any(get_letter(arg) in ("x", "y", "X", "Y") for arg in atom.args)


def _is_off_diagonal(atom: Node) -> bool:
    has_two_subscripts = len(atom.args) == 2 and atom.args[0] != atom.args[1] and atom.op == NodeKind.NAME
    is_cross = atom.op == NodeKind.APPLY and len(set(atom.args[1:])) > 1
    return has_two_subscripts or is_cross or any(part.text in ("12", "21") for part in atom.subtrees)
