"""Formatting of symbol declarations as lines of mathematics."""

from collections.abc import Sequence

from checker.ir.build import MINUS_OO, ONE, OO, ZERO, symbol
from checker.ir.complex_values import COMPLEX_FACT
from checker.ir.operators import Op
from checker.ir.printing.printer import Printer, describe_fact
from checker.ir.printing.styles import LATEX, TEXT, Precedence, Style
from checker.ir.relations import SIGN_COMPARISONS
from checker.ir.results import Formula
from checker.ir.terms import Term, make_term

_FIRST_INTEGER = {"positive": 1, "nonnegative": 0}
_WORDS = {"unit": "entries in (0, 1)", "density": "a density", "integer": "an integer"}


def format_declaration(declared: Term) -> Formula | None:
    """Format the declaration of the symbol `declared`. Return None for a real scalar without facts."""
    declaration = declared.declaration
    if not (declaration.facts or declaration.shape or declaration.bounds or declaration.simplex):
        return None
    return Formula(_format_line(declared, LATEX), _format_line(declared, TEXT))


def format_declarations(symbols: Sequence[Term]) -> tuple[Formula, ...]:
    """Format the declarations of `symbols`. Symbols in the same set share a line, as in `D, N in {1, 2, ...}`."""
    kinds: dict[tuple[str, str], dict[str, str]] = {}
    for line in filter(None, map(format_declaration, symbols)):
        signs = (" > ", " > ") if line.text.endswith(" > 0") else (r" \in ", " in ")
        latex, text = line.latex.partition(signs[0]), line.text.partition(signs[1])
        if latex[1] and r"\sum" not in line.latex:
            kinds.setdefault((latex[1] + latex[2], text[1] + text[2]), {})[latex[0]] = text[0]
        else:
            kinds[line.latex, line.text] = {}
    return tuple(
        Formula(", ".join(names) + latex, ", ".join(names.values()) + text) for (latex, text), names in kinds.items()
    )


def _format_line(declared: Term, style: Style) -> str:
    printer, declaration = Printer(style), declared.declaration
    letters = [symbol(letter) for letter in "nkjlmpq" if letter != declaration.name]
    indices = [_choose_index(axis, declaration.name, letters) for axis in declaration.axes]
    if len(set(indices)) < len(indices):
        indices = letters[: len(indices)]
    value = make_term(Op.MEMBER, (declared, *indices)) if indices else declared
    facts = set(declaration.facts)
    clauses = [_format_range(value, facts, printer)]
    for fact in sorted(facts):
        entrywise = declaration.shape is not None and fact in (*SIGN_COMPARISONS, "integer", "even", "odd")
        words = f"{fact} entries" if entrywise else _WORDS.get(fact, describe_fact(fact))
        clauses.append(rf"\text{{{words}}}" if style.is_latex else words)
    if declaration.simplex and indices:
        total = value
        for index, length in list(zip(indices, declaration.axes, strict=True))[: -declaration.simplex - 1 : -1]:
            total = make_term(Op.SUM, (total, index, ONE, OO if length is None else length))
        clauses.append(printer.format_node(total.eq(ONE)).text)
    return (r",\ " if style.is_latex else ", ").join(clauses)


def _choose_index(length: Term | None, taken: str, letters: list[Term]) -> Term:
    """Return the index for an axis of `length`, such as n for N. It is never named `taken`."""
    name = length.declaration.name if length is not None and length.op == Op.SYMBOL else ""
    return symbol(name.lower()) if len(name) == 1 and name.isupper() and name.lower() != taken else letters[0]


def _format_range(value: Term, facts: set[str], printer: Printer) -> str:
    """Format the set that contains `value`, and remove the facts that it expresses from `facts`."""
    declaration = (value.args[0] if value.args else value).declaration
    is_latex = printer.is_latex

    def format_membership(text: str, latex: str) -> str:
        return printer.format_node(value).text + (rf" \in {latex}" if is_latex else f" in {text}")

    def format_enumeration(*members: str) -> str:
        listed = ", ".join(members)
        return format_membership(f"{{{listed}}}", rf"\{{{listed}\}}")

    dots = printer.style.get_word("omitted")
    field = "C" if COMPLEX_FACT in facts else "R"
    facts.discard(COMPLEX_FACT)
    if field == "C" and declaration.shape is None:
        return format_membership("C", r"\mathbb{C}")
    if declaration.shape is not None:
        lengths = declaration.shape[:1] if declaration.shape[1] is ONE else declaration.shape
        sizes = [printer.style.bracket_below(printer.format_node(length), Precedence.PRODUCT) for length in lengths]
        latex = r" \times ".join(sizes)
        return format_membership(
            f"{field}^({' x '.join(sizes)})" if sizes[1:] else f"{field}^{sizes[0]}", rf"\mathbb{{{field}}}^{{{latex}}}"
        )
    if declaration.bounds is not None:
        low, high = (printer.format_node(end).text for end in declaration.bounds)
        if "integer" in facts:
            facts -= {"integer", *(fact for fact, first in _FIRST_INTEGER.items() if low in (str(first), "1"))}
            return (
                format_enumeration(low, high)
                if (low, high) in (("0", "1"), ("1", "2"))
                else format_enumeration(low, dots, high)
            )
        interval = f"{'[('[declaration.bounds[0] in (MINUS_OO, -OO)]}{low}, {high}{'])'[declaration.bounds[1] is OO]}"
        if "density" in facts:
            return printer.format_node(value).text + (r"\text{ on }" if is_latex else " on ") + interval
        return format_membership(interval, interval)
    if "unit" in facts:
        facts -= {"unit", "positive", "nonnegative"}
        return format_membership("(0, 1)", "(0, 1)")
    sign = next((fact for fact in SIGN_COMPARISONS if fact in facts), None)
    if "integer" in facts and (sign is None or sign in _FIRST_INTEGER):
        facts -= {"integer", *_FIRST_INTEGER}
        if sign is None:
            return format_membership("Z", r"\mathbb{Z}")
        return format_enumeration(str(_FIRST_INTEGER[sign]), str(_FIRST_INTEGER[sign] + 1), dots)
    if sign is not None:
        facts -= {sign, "nonnegative"} if sign == "positive" else {sign}
        return printer.format_node(make_term(SIGN_COMPARISONS[sign], (value, ZERO))).text
    return printer.format_node(value).text
