"""Names and notations, which make a formula look like the page, and errata."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from inspect import CO_VARARGS, isfunction
from typing import Any, NamedTuple

from checker.ir import printing
from checker.ir.build import TRUE, symbol
from checker.ir.errors import ClaimError
from checker.ir.operators import Op
from checker.ir.terms import Erratum, Notation, Term, make_term, term
from checker.ir.traversal import find_errata, resolve_errata, walk_terms
from checker.language.signatures import Operand, VariadicFunction, define_operator
lazy from checker.language.plain_sympy import wrap_erratum

_KINDS = ("result", "step")
_SYMBOL_NAME = re.compile(r"[^\W\d]\w*(\^(\w+|\(\w+\)|\*))?'*")
_ARGUMENT = re.compile(r"(?:(?<=\()|(?<=[,|] ))\w+(?=[),]| \|)")
_HEAD = re.compile(r"^[A-Za-z]+(?=[_^])")
_WORD = re.compile(r"\\[A-Za-z]+(\{[^{}]*\})?|[A-Za-z]{2,}|\|\|?")


@dataclass(frozen=True, eq=False)
class Definition(Notation):
    """A name for its first argument."""


class Model(NamedTuple):
    """Which distribution a sign such as E or p stands for."""

    sign: str
    statement: Term  # it is shown, and never verified
    table_labels: tuple[tuple[str, str], ...] = ()  # the name of each internal table, and its label in counterexamples
    sized_variables: tuple[tuple[str, str], ...] = ()  # the name of each internal size, and of the variable that has it


@dataclass(frozen=True, eq=False)
class ModelNotation(Notation):
    """A notation whose expansion depends on distributions that it does not display."""

    models: tuple[Model, ...] = field(repr=False)
    # Its definition in terms of simpler notations, such as var by E, which explanations show. It may return None.
    unfold: Callable[..., Term | None] | None = field(default=None, repr=False)


def make_model(sign: str, latex: str, *parts: Any) -> Model:
    return Model(sign, make_term(Op.NOTATION, tuple(map(term, parts)), _get_model_notation(latex)))


@lru_cache(maxsize=1024)
def _get_model_notation(latex: str) -> Notation:
    """Return one notation for each `latex`, so that a distribution that is named twice is stated once."""
    return Notation(latex, lambda *_: TRUE)


def define_model_notation(
    latex: str, expand: Callable[..., Any], models: tuple[Model, ...], unfold: Callable[..., Term | None] | None = None
) -> VariadicFunction:
    return _define_notation(ModelNotation(latex, lambda *parts: term(expand(*parts)), models, unfold), expand)


def _define_notation(definition: Notation, expand: Callable[..., Any]) -> VariadicFunction:
    """Return a function that applies `definition`, and checks its argument count if `expand` has a fixed one."""
    is_fixed = isfunction(expand) and not expand.__defaults__ and not expand.__code__.co_flags & CO_VARARGS
    if not is_fixed:
        return lambda *arguments: make_term(Op.NOTATION, tuple(map(term, arguments)), definition)
    return define_operator(Op.NOTATION, definition, expand.__code__.co_argcount, definition.latex)


def notation(latex: str, expand: Callable[..., Any]) -> VariadicFunction:
    """A function that is typeset as `latex`, with #1, #2, ... for its arguments, and means what `expand` returns."""
    return _define_notation(Notation(latex, lambda *parts: term(expand(*parts))), expand)


def let(name: str, value: Any, *indices: Operand) -> Term:
    """`value`, shown under the page's name for it: let("A", ...), let("mu", ..., n), let("p(D | theta)", ...)."""
    body, index_terms = term(value), tuple(map(term, indices))
    if not _SYMBOL_NAME.fullmatch(name):
        matrices = {
            node.declaration.name for node in walk_terms(body) if node.op == Op.SYMBOL and node.shape is not None
        }
        bold = _ARGUMENT.sub(
            lambda part: printing.format_symbol_latex(part[0], True) if part[0] in matrices else part[0], name
        )
        if body.shape is not None:
            bold = _HEAD.sub(lambda head: printing.format_symbol_latex(head[0], True), bold)
        template = re.sub(r"#(\d)", lambda slot: f"#{int(slot[1]) + 1}", _WORD.sub(_typeset_word, bold))
        return make_term(Op.NOTATION, (body, *index_terms), Definition(template, _return_first))
    label = symbol(name, shape=body.shape, axes=(None,) * len(index_terms))
    return make_term(Op.NOTATION, (body, label[index_terms] if index_terms else label), Definition("#2", _return_first))


def _return_first(value: Term, *_: Term) -> Term:
    return value


def _typeset_word(word: re.Match[str]) -> str:
    if word[0].startswith("\\"):
        return word[0]
    return {"|": r"\mid ", "||": r"\,\|\,"}.get(word[0]) or f"{{{printing.format_symbol_latex(word[0])}}}"


def erratum(
    *, printed: Operand, correct: Operand, why: str, kind: str = "result", follows: str | int | None = None
) -> Any:
    """Stands in a formula in place of its wrong part. `follows` names the display that the error is inherited from."""
    if kind not in _KINDS:
        raise ClaimError(f"An erratum's kind is 'result' or 'step', not {kind!r}.")
    if not isinstance(why, str) or not why.strip():
        raise ClaimError("An erratum needs a reason: say in `why` what is wrong.")
    details = Erratum(why, kind, None if follows is None else str(follows))
    node, forms = make_term(Op.ERRATUM, (term(printed), term(correct)), details), (printed, correct)
    if any(isinstance(form, Term) for form in forms) or not any(hasattr(form, "free_symbols") for form in forms):
        return node
    return wrap_erratum(printed, correct, details)


def corrected(formula: Operand) -> Term:
    """The formula with its errata corrected, for use in a later claim."""
    return resolve_errata(term(formula))


def as_printed(formula: Operand) -> Term:
    """The formula with its errata as printed, for a later row that goes on from the wrong one."""
    return resolve_errata(term(formula), find_errata(term(formula)))
