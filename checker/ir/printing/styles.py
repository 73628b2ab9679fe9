"""The printer's two styles, its precedence levels, and the format of each operation."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from checker.ir import functions
from checker.ir.operators import Op


class Precedence(IntEnum):
    """A fragment is bracketed where its position requires a higher precedence than it has."""

    STATEMENT = 0
    OR = 1
    AND = 2
    RELATION = 3
    SUM = 4
    SIGNED = 5  # it starts with a minus
    PRODUCT = 6
    OPERATOR = 7  # a sum over an index, a derivative, a logarithm
    FRACTION = 8
    POWER = 9
    ATOM = 10


class Fragment(NamedTuple):
    text: str
    level: Precedence = Precedence.ATOM
    # The text to use before another factor, if that factor would otherwise read as part of this fragment.
    closed: str | None = None


class OperatorFormat(NamedTuple):
    """The templates of an operation. #1 is its first argument, and #(1) is that argument in brackets unless an atom."""

    text: str
    latex: str
    level: Precedence = Precedence.ATOM
    operands: Precedence = Precedence.STATEMENT  # the minimum precedence of an unbracketed #1


def _make_relation_format(text: str, latex: str) -> OperatorFormat:
    return OperatorFormat(f"#1 {text} #2", f"#1 {latex} #2", Precedence.RELATION, Precedence.SUM)


def _make_statement_format(text: str, latex: str) -> OperatorFormat:
    return OperatorFormat(text, latex, Precedence.STATEMENT, Precedence.OR)


# In LaTeX, ⟮ ⟯ are round brackets and ⟦ ⟧ square ones, which are sized if their content is tall.
OPERATOR_FORMATS = {
    Op.EQ: _make_relation_format("=", "="),
    Op.NE: _make_relation_format("!=", r"\neq"),
    Op.LT: _make_relation_format("<", "<"),
    Op.LE: _make_relation_format("<=", r"\leq"),
    Op.GT: _make_relation_format(">", ">"),
    Op.GE: _make_relation_format(">=", r"\geq"),
    Op.APPROX: OperatorFormat("#1 = #2 +/- #3", r"#1 = #2 \pm #3", Precedence.RELATION, Precedence.SUM),
    Op.BAR: OperatorFormat("#1 | #2", r"#1 \mid #2", Precedence.STATEMENT),
    Op.NOT: OperatorFormat("not #(1)", r"\neg #(1)", Precedence.RELATION),
    Op.IFF: _make_statement_format("#1 <=> #2", r"#1 \iff #2"),
    Op.IMPLIES: _make_statement_format("#1 => #2", r"#1 \implies #2"),
    Op.FORALL: _make_statement_format("#1 for all #2 = #3..#4", r"#1 \quad\text{for all } #2 = #3, \ldots, #4"),
    Op.WITNESS: _make_statement_format("#1 at #2", r"#1 \quad\text{at } #2"),
    "exists": _make_statement_format("#1 is possible: take #2", r"#1 \quad\text{is possible: take } #2"),
    Op.PROPORTIONAL: _make_statement_format("#1 is proportional to #2, in #3", r"#1 \propto #2 \quad\text{in } #3"),
    Op.OFFSET: _make_statement_format("#1 = #2 + const, in #3", r"#1 = #2 + \text{const} \quad\text{in } #3"),
    Op.INDICATOR: OperatorFormat("I(#1)", r"\mathbb{I}⟮#1⟯"),
    Op.TRANSPOSE: OperatorFormat("#(1)^T", r"#(1)^{\top}", Precedence.POWER),
    Op.INVERSE: OperatorFormat("#(1)^-1", "#(1)^{-1}", Precedence.POWER),
    Op.TRACE: OperatorFormat("tr(#1)", r"\operatorname{tr}⟮#1⟯"),
    Op.DET: OperatorFormat("det(#1)", r"\left|#1\right|"),
    Op.VEC: OperatorFormat("vec(#1)", r"\operatorname{vec}⟮#1⟯"),
    Op.DIAG: OperatorFormat("diag(#1)", r"\operatorname{diag}⟮#1⟯"),
    Op.DIAGONAL: OperatorFormat("diagonal(#1)", r"\operatorname{diag}⟮#1⟯"),
    Op.IDENTITY: OperatorFormat("I_#(1)", r"\mathbf{I}_{#1}"),
    Op.ZEROS: OperatorFormat("zeros(#1, #2)", r"\mathbf{0}"),
    Op.ONES: OperatorFormat("ones(#1, #2)", r"\mathbf{1}_{#(1) \times #(2)}"),
    Op.TABULATE: OperatorFormat(
        "[#1 for #2 = 1..#4, #3 = 1..#5]", r"⟦#1⟧_{#2 \leq #4,\, #3 \leq #5}", Precedence.POWER
    ),
    "column of tabulate": OperatorFormat("[#1 for #2 = 1..#4]", r"⟦#1⟧_{#2 = 1}^{#4}", Precedence.POWER),
    "column of ones": OperatorFormat("ones(#1)", r"\mathbf{1}_{#1}"),
    Op.KRON: OperatorFormat("kron(#1, #2)", r"#1 \otimes #2", Precedence.SUM, Precedence.FRACTION),
    Op.HADAMARD: OperatorFormat("hadamard(#1, #2)", r"#1 \odot #2", Precedence.SUM, Precedence.FRACTION),
    Op.MATRIX_EXP: OperatorFormat("expm(#1)", r"\operatorname{expm}⟮#1⟯"),
    Op.MATRIX_LOG: OperatorFormat("logm(#1)", r"\operatorname{logm}⟮#1⟯"),
    Op.PSEUDO_INVERSE: OperatorFormat("pinv(#1)", "#(1)^{+}", Precedence.POWER),
    Op.CHOLESKY: OperatorFormat("cholesky(#1)", r"\operatorname{chol}⟮#1⟯"),
    Op.EIGENVALUE: OperatorFormat("eigenvalue(#1, #2)", r"\lambda_{#2}⟮#1⟯"),
    Op.SINGULAR_VALUE: OperatorFormat("singular_value(#1, #2)", r"\sigma_{#2}⟮#1⟯"),
    Op.NUCLEAR_NORM: OperatorFormat("||#1||_*", r"\left\| #1 \right\|_*"),
    Op.RANK: OperatorFormat("rank(#1)", r"\operatorname{rank}⟮#1⟯"),
    Op.AT: OperatorFormat("(#1 at #2 = #3)", "⟦#1⟧_{#2 = #3}", Precedence.POWER),
    Op.ANTIDERIVATIVE: OperatorFormat(
        "integral(#1, #2)", r"\int #1 \,\mathrm{d}#2", Precedence.OPERATOR, Precedence.SIGNED
    ),
    Op.DIRAC: OperatorFormat("delta(#1)", r"\delta⟮#1⟯"),
    "derivative of delta": OperatorFormat("delta^(#2)(#1)", r"\delta^{(#2)}⟮#1⟯"),
    "O": OperatorFormat("O(#1)", "O⟮#1⟯"),
    "o": OperatorFormat("o(#1)", "o⟮#1⟯"),
    "O at a point": OperatorFormat("O(#1, #2 -> #3)", r"O_{#2 \to #3}⟮#1⟯"),
    "o at a point": OperatorFormat("o(#1, #2 -> #3)", r"o_{#2 \to #3}⟮#1⟯"),
    Op.EXPECT: OperatorFormat("E[#1; #2 ~ #3]", r"\mathbb{E}_{#2 \sim #3}⟦#1⟧"),
}

# In text, a function is its name and its arguments. Those not listed here are so in LaTeX too.
FUNCTIONS = {
    "sqrt": (r"\sqrt{#1}", Precedence.POWER),
    "conjugate": (r"\overline{#1}", Precedence.POWER),
    "re": (r"\operatorname{Re}⟮#1⟯", Precedence.ATOM),
    "im": (r"\operatorname{Im}⟮#1⟯", Precedence.ATOM),
    "digamma": (r"\psi⟮#2⟯", Precedence.ATOM),
    **{name: (spec.latex, Precedence[spec.precedence]) for name, spec in functions.FUNCTIONS.items() if spec.latex},
}
# These are written without brackets before a single symbol: log x.
PREFIX_FUNCTIONS = frozenset(name for name, spec in functions.FUNCTIONS.items() if spec.is_latex_prefix)

# Each word as (text, LaTeX).
WORDS = {
    "pi": ("pi", r"\pi"),
    "e": ("e", r"\mathrm{e}"),
    "euler_gamma": ("EulerGamma", r"\gamma_{\mathrm{E}}"),
    "catalan": ("Catalan", r"\mathrm{G}"),
    "imaginary_unit": ("I", r"\mathrm{i}"),
    "oo": ("oo", r"\infty"),
    "true": ("true", r"\text{true}"),
    "false": ("false", r"\text{false}"),
    "normal": ("N", r"\mathcal{N}"),
    "dirichlet": ("Dir", r"\operatorname{Dir}"),
    "independent": ("independent", r"\operatorname{independent}"),
    "wishart": ("Wi", r"\operatorname{Wi}"),
    Op.AND: (" and ", r" \;\text{ and }\; "),
    Op.OR: (" or ", r" \;\text{ or }\; "),
    Op.SUM: ("sum", r"\sum"),
    Op.PRODUCT: ("prod", r"\prod"),
    Op.LARGEST: ("max", r"\max"),
    Op.SMALLEST: ("min", r"\min"),
    "max": ("argmax", r"\arg\max"),
    "min": ("argmin", r"\arg\min"),
    "maps to": (" -> ", r" \mapsto "),
    "omitted": ("...", r"\ldots"),
}

_TALL = re.compile(r"\\(?:frac|sum|prod|int|binom|begin|middle|left\.|right\.|lim|max_|min_)")
_SIZED = re.compile(r"\\(?:left|right)(?=[()\[\]])")
_LAST_COMMAND = re.compile(r"\\[A-Za-z]+$")
_BRACKET_MARKERS = re.compile("⟮([^⟮⟦]*)⟯|⟦([^⟮⟦]*)⟧")


@dataclass(frozen=True)
class Style:
    is_latex: bool

    def get_word(self, name: str) -> str:
        return WORDS[name][self.is_latex]

    def add_brackets(self, content: str, pair: str = "()") -> str:
        if self.is_latex and _TALL.search(content):
            return rf"\left{pair[0]}{content}\right{pair[1]}"
        return pair[0] + content + pair[1]

    def bracket_below(self, fragment: Fragment, level: Precedence) -> str:
        return fragment.text if fragment.level >= level else self.add_brackets(fragment.text)

    def join_parts(self, parts: Iterable[str]) -> str:
        """Concatenate `parts`, with a space between a LaTeX command and a following letter."""
        joined = ""
        for part in parts:
            needs_space = self.is_latex and part[:1].isalpha() and _LAST_COMMAND.search(joined[-24:])
            joined += " " + part if needs_space else part
        return joined

    def simplify_brackets(self, text: str) -> str:
        """Replace the sized brackets in `text` by plain ones, unless their content is tall."""
        plain = _SIZED.sub("", text)
        return text if _TALL.search(text) or plain.count(r"\left") != plain.count(r"\right") else plain

    def highlight_text(self, content: str) -> str:
        return rf"\boxed{{{content}}}" if self.is_latex else f"«{content}»"

    def resolve_brackets(self, text: str) -> str:
        if "⟮" not in text and "⟦" not in text:
            return text
        return _BRACKET_MARKERS.sub(
            lambda match: self.add_brackets(match[0][1:-1], "[]" if match[1] is None else "()"), text
        )


TEXT, LATEX = Style(is_latex=False), Style(is_latex=True)
