"""Records one exercise: its premises, its claims, and remarks on the displays that make no claim."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, TypedDict, Unpack

from checker.ir.build import CONDITIONS, FALSE, TRUE, conjunction
from checker.ir.errors import ClaimError, UnsupportedReason
from checker.ir.operators import Op
from checker.ir.terms import Term, make_term, term
from checker.ir.traversal import find_errata, resolve_errata
from checker.language import operators
from checker.language.distributions import Distribution
from checker.language.joint import Joint
from checker.language.lines import find_argument_lines, find_script_frame
from checker.language.notation import notation
from checker.language.signatures import (
    Operand,
)
from checker.language.statements import Link, as_tuple, build_comparison, build_optimum, build_witness

Display = int | str | None
_STATEMENTS = (*CONDITIONS, Op.IMPLIES, Op.IFF, Op.PROPORTIONAL, Op.OFFSET, Op.OPTIMUM, Op.SAME_OPTIMUM, Op.WITNESS)
_collector: ContextVar[list[DerivationBuilder] | None] = ContextVar("collector", default=None)


class Options(TypedDict, total=False):
    """What every claim takes."""

    at: Display  # the display's number within the exercise; 0 is a formula in the prose
    given: Any  # premises of this claim alone
    case: str  # the special case that is checked, where the page claims more
    textbook: str  # a premise of this claim that the page does not state
    checked_as: str  # how the claim stands for the page's formula, if it is not a transcription of it
    printed: Any  # the page's formula in that case; it is shown, and never verified


@dataclass(frozen=True)
class Assertion:
    statement: Term
    given: tuple[Term, ...]
    at: Display
    line: int
    case: str = ""
    textbook: str = ""
    step: int | None = None  # its place in a chain, from 1
    checked_as: str = ""
    quotation: Term | None = None  # the option `printed`


@dataclass(frozen=True)
class Remark:
    kind: str
    why: str
    at: Display
    line: int


@contextmanager
def collect_derivations() -> Iterator[list[DerivationBuilder]]:
    """Yield a list that receives each derivation created inside the block."""
    derivations: list[DerivationBuilder] = []
    token = _collector.set(derivations)
    try:
        yield derivations
    finally:
        _collector.reset(token)


def _parse_condition(value: Any, role: str) -> Term:
    condition = term(value)
    if isinstance(condition.error_message, UnsupportedReason):
        return condition
    if condition.error_message is not None:
        power = "power needs a square" in condition.error_message
        advice = "To square each entry, write hadamard(v, v)." if power else "Check its transposes, sizes and indices."
        raise ClaimError(f"This {role} is ill-formed: {condition.error_message}. {advice}")
    corrected_condition = resolve_errata(condition) if condition.op == Op.ERRATUM else condition
    if role == "premise" and corrected_condition in (TRUE, FALSE):
        return condition
    if corrected_condition in (TRUE, FALSE):
        raise ClaimError("SymPy has already evaluated this claim. Write Eq(lhs, rhs, evaluate=False).")
    if (
        corrected_condition if corrected_condition.expansion is None else corrected_condition.expansion
    ).op not in _STATEMENTS:
        raise ClaimError(f"`{condition}` is not a {role}. Write an equation or an inequality, such as a.eq(b).")
    return condition


def _build_equation(lhs: Term, rhs: Term) -> Term:
    if any(resolve_errata(side).op in _STATEMENTS for side in (lhs, rhs) if side.op in (*_STATEMENTS, Op.ERRATUM)):
        raise ClaimError("The sides of an equation are values. For conditions, use holds(a) or equivalent(a, b).")
    return lhs.eq(rhs)


def _validate_text(value: Any, description: str) -> str:
    if not isinstance(value, str) or not value.strip():
        raise ClaimError(f"Expected {description} as text, but got {value!r}.")
    return value


def _validate_display(at: Any) -> Display:
    if isinstance(at, bool) or not isinstance(at, int | str | None):
        raise ClaimError(f"`at` is the number or the label of a display, but got {at!r}.")
    return at


class DerivationBuilder:
    """Records the premises, claims and remarks of an exercise. `checker.Derivation` adds their verification."""

    def __init__(self, label: str, title: str = "") -> None:
        self.label, self.title = _validate_text(label, 'a label, such as "4.9",'), str(title)
        self.premises: list[Term] = []
        self.textbook_premises: list[str] = []
        self.assertions: list[Assertion] = []
        self.remarks: list[Remark] = []
        self.blank_reason = self.solution_of = self.problem = ""
        frame = find_script_frame()
        self.line = frame.f_lineno
        if (derivations := _collector.get()) is not None:
            derivations.append(self)
        elif frame.f_globals.get("__name__") == "__main__" and "__file__" in frame.f_globals:
            self._on_standalone_run(frame.f_globals["__file__"])

    def given(self, *premises: Any) -> None:
        """Premises of every claim of the exercise."""
        conditions = [_parse_condition(premise, "premise") for part in premises for premise in as_tuple(part)]
        if find_errata(*conditions):
            raise ClaimError("An erratum belongs in a claim, not in the premises of the whole exercise.")
        self.premises += conditions

    def textbook(self, premise: str) -> None:
        """Say that every verdict here rests on something that the textbook states and the page does not."""
        self.textbook_premises.append(_validate_text(premise, "the textbook's premise"))

    def holds(self, condition: Operand, **options: Unpack[Options]) -> None:
        """Claim `condition`: an inequality, or any other condition."""
        self._add_assertion(condition, options)

    def equal(self, lhs: Operand, rhs: Any = None, **options: Unpack[Options]) -> None:
        left = term(lhs)
        if rhs is None:
            raise ClaimError("equal(lhs, rhs) takes both sides. A whole equation or inequality goes to holds(...).")
        self._add_assertion(_build_equation(left, term(rhs)), options)

    def chain(self, *rows: Operand | Link, **options: Unpack[Options]) -> None:
        """Claim each step between `rows`. A step is an equation, unless its row is `propto`, `plus_constant`,
        `at_most` or `at_least`.
        """
        if len(rows) < 2 or isinstance(rows[0], Link):
            raise ClaimError("A chain takes a first formula, and at least one more row.")
        previous_row, lines = term(rows[0]), find_argument_lines(find_script_frame(), len(rows))
        for step, row in enumerate(rows[1:], 1):
            link = row if isinstance(row, Link) else Link(term(row), _build_equation)
            self._add_assertion(link.relate(previous_row, link.row), options, step, lines[step])
            previous_row = link.row

    def proportional(self, lhs: Operand, rhs: Operand, *, of: Any, **options: Unpack[Options]) -> None:
        """Equal up to a factor, not zero, that is free of the variables in `of`."""
        self._add_assertion(build_comparison(Op.PROPORTIONAL, lhs, rhs, of), options)

    def up_to_constant(self, lhs: Operand, rhs: Operand, *, of: Any, **options: Unpack[Options]) -> None:
        """Equal up to an added term that is free of the variables in `of`."""
        self._add_assertion(build_comparison(Op.OFFSET, lhs, rhs, of), options)

    def normalised(self, density: Operand, *, of: Any, **options: Unpack[Options]) -> None:
        """It is not negative, and it sums or integrates to 1 over the declared range of the variables."""
        is_density = notation(r"#1 \text{ is normalised}", lambda p: (p >= 0) & operators.total(p, *as_tuple(of)).eq(1))
        self._add_assertion(is_density(density), options)

    def posterior(self, joint: Operand, named: Distribution, *, of: Any, **options: Unpack[Options]) -> None:
        """As a function of the variable, prior times likelihood is proportional to `named`, on its support."""
        self._add_assertion(
            build_comparison(Op.PROPORTIONAL, joint, named.restrict_density(of), of, "posterior"), options
        )

    def gradient(self, function: Operand, by: Operand, rhs: Operand, **options: Unpack[Options]) -> None:
        self.equal(operators.d(function, by), rhs, **options)

    def hessian(self, function: Operand, by: Operand, rhs: Operand, **options: Unpack[Options]) -> None:
        self.equal(operators.d(function, by, by), rhs, **options)

    def limit(self, body: Operand, variable: Operand, point: Operand, value: Any, **options: Unpack[Options]) -> None:
        self.equal(operators.limit(body, variable, point), value, **options)

    def maximum(self, objective: Operand, values: Mapping[Any, Any], **options: Unpack[Options]) -> None:
        """No point is better. The variables' declarations, and the premises that name them, are the constraints."""
        self._add_assertion(build_optimum("max", objective, values), options)

    def minimum(self, objective: Operand, values: Mapping[Any, Any], **options: Unpack[Options]) -> None:
        self._add_assertion(build_optimum("min", objective, values), options)

    def same_optimum(
        self,
        first: Operand,
        second: Operand,
        *,
        of: Any = None,
        senses: tuple[str, str] = ("max", "max"),
        solution: Mapping[Any, Any] | None = None,
        **options: Unpack[Options],
    ) -> None:
        """The objectives rank all points alike; or, with `solution`, that point is optimal for both."""
        if len(senses) != 2 or not set(senses) <= {"max", "min"}:
            raise ClaimError(f"`senses` is a pair of 'max' or 'min', but got {senses!r}.")
        if solution is None:
            self._add_assertion(build_comparison(Op.SAME_OPTIMUM, first, second, of, tuple(senses)), options)
        else:
            self._add_assertion(
                build_optimum(senses[0], first, solution) & build_optimum(senses[1], second, solution), options
            )

    def solves(self, equation: Operand, values: Mapping[Any, Any], **options: Unpack[Options]) -> None:
        self._add_assertion(build_witness(equation, values), options)

    def stationary(self, objective: Operand, values: Mapping[Any, Any], **options: Unpack[Options]) -> None:
        """The derivative by each of the variables is zero at the values."""
        self.solves(conjunction(operators.d(objective, variable).eq(0) for variable in values), values, **options)

    def exists(self, condition: Operand, values: Mapping[Any, Any], **options: Unpack[Options]) -> None:
        """The values are a witness: they meet their declarations, the premises and the condition."""
        self._add_assertion(build_witness(condition, values, "exists"), options)

    def equivalent(self, first: Operand, second: Operand, **options: Unpack[Options]) -> None:
        """Each condition follows from the other."""
        self._add_assertion(make_term(Op.IFF, (term(first), term(second))), options)

    def definite(self, matrix: Operand, **options: Unpack[Options]) -> None:
        self._add_assertion(operators.is_definite(matrix), options)

    def independent(self, p: Joint, *parts: Any, **options: Unpack[Options]) -> None:
        """independent(p, x, y | z)."""
        self._add_assertion(p.independent(*parts), options)

    def premise(self, why: str, *, at: Display | Sequence[Display] = None) -> None:
        """The display is a definition or a given."""
        self._add_remark("premise", why, at)

    def notation(self, why: str, *, at: Display | Sequence[Display] = None) -> None:
        """Record a typo that names no other quantity. The claim is checked under the obvious reading."""
        self._add_remark("notation", why, at)

    def uncheckable(self, why: str, *, at: Display | Sequence[Display] = None) -> None:
        self._add_remark("uncheckable", why, at)

    def caveat(self, why: str, *, at: Display | Sequence[Display] = None) -> None:
        """A known fault that no claim refutes, such as a wrong sentence. Reports show it beside the status."""
        self._add_remark("caveat", why, at)

    def partial(self, why: str, *, at: Display | Sequence[Display] = None) -> None:
        """Mark the exercise as checked only in part. `why` names what is left out."""
        self._add_remark("partial", why, at)

    def solution(self, problem: str, *, of: str) -> None:
        """Mark this as an added solution of `problem`, the exercise with the same label in the source `of`."""
        self.problem, self.solution_of = (
            _validate_text(problem, "the problem"),
            _validate_text(of, "the name of a source"),
        )

    def blank(self, why: str = "No formula is printed for this exercise.") -> None:
        self.blank_reason = _validate_text(why, "a reason")

    def _on_standalone_run(self, file: str) -> None:
        """Called where plain `python` runs the script `file`, so that nothing collects this derivation."""

    def _add_assertion(self, statement: Any, options: Options, step: int | None = None, line: int = 0) -> None:
        if unknown := options.keys() - Options.__annotations__.keys():
            raise ClaimError(f"A claim has no option {min(unknown)!r}. It takes {', '.join(Options.__annotations__)}.")
        given = tuple(_parse_condition(premise, "premise") for premise in as_tuple(options.get("given")))
        at, case, textbook = (
            _validate_display(options.get("at")),
            options.get("case", ""),
            options.get("textbook", ""),
        )
        checked_as = _validate_text(options["checked_as"], "`checked_as`") if "checked_as" in options else ""
        quotation = term(options["printed"]) if "printed" in options else None
        self.assertions.append(
            Assertion(
                _parse_condition(statement, "claim"),
                given,
                at,
                line or find_script_frame().f_lineno,
                case,
                textbook,
                step,
                checked_as,
                quotation,
            )
        )

    def _add_remark(self, kind: str, why: str, at: Any) -> None:
        for display in as_tuple(at) or (None,):
            self.remarks.append(
                Remark(kind, _validate_text(why, "a reason"), _validate_display(display), find_script_frame().f_lineno)
            )
