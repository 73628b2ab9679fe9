"""The LaTeX commands that affect only how a formula looks, and the other tables of `normalization`."""

import re

from checker.notes.syntax.annotations import AnnotationKind
from checker.notes.syntax.commands import (
    EQUAL_IN_DISTRIBUTION,
    EQUAL_IN_QUESTION,
    EQUAL_UP_TO_CONSTANT,
    invert_table,
    make_commands,
    split_words,
)

IGNORED = frozenset((" ", "~", "\\,", "\\;", "\\:", "\\!", "\\ ", "\\>", "\\/", "\\-", "$", "\\$")) | make_commands(
    "displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits displaylimits nonumber notag thinspace space "
    "medspace thickspace negthinspace negmedspace negthickspace enspace enskip hfill hfil qedhere tiny scriptsize "
    "footnotesize small normalsize large Large LARGE huge Huge hline hdashline mathstrut strut displaybreak xspace it "
    "mathop mathrel mathbin mathord mathopen mathclose mathpunct mathinner ensuremath qed square blacksquare Box "
    "checkmark allowbreak nobreak relax protect boldmath unboldmath MoveEqLeft bgroup egroup aftergroup begingroup "
    "endgroup centering noindent smallskip medskip bigskip pause IEEEnonumber IEEEyesnumber numberthis vcenter "
    "adjustlimits nobreakspace footnotemark pounds euro"
)
# For each command, the number of leading arguments that are dropped with it.
DROPPED_ARGUMENT_COUNTS = {
    **dict.fromkeys(make_commands(
        "hphantom vphantom phantom hspace vspace mspace color textcolor colorbox mathcolor scalebox scaleobj raisebox "
        "class cssId style href htmlClass htmlId require footnote noalign cline index tikzmark marginnote"
    ), 1),
    **dict.fromkeys(make_commands("resizebox rule fcolorbox setlength addtocounter multicolumn"), 2),
    "\\bbox": 0,
}  # fmt: skip
BOXES = make_commands(
    "boxed Aboxed fbox smash mathclap mathllap mathrlap clap llap rlap lefteqn shoveleft shoveright cramped mathmbox "
    "substack alert hl cancel bcancel xcancel cancelto"
)
ANNOTATION_KINDS = {
    "\\tag": AnnotationKind.TAG,
    "\\label": AnnotationKind.LABEL,
    **dict.fromkeys(make_commands("intertext shortintertext"), AnnotationKind.REMARK),
    **dict.fromkeys(make_commands("eqref ref cref Cref autoref"), AnnotationKind.REFERENCE),
}
OPERATOR_NAMES = make_commands(
    "log ln lg exp sin cos tan cot sec csc sinh cosh tanh coth sech csch arcsin arccos arctan det max min sup inf lim "
    "limsup liminf arg Pr dim ker deg gcd hom tr Tr trace rank erf Re Im"
)
SIZES = make_commands("big Big bigg Bigg")
SIZED_DELIMITERS = SIZES | {size + side for size in SIZES for side in "lrm"} | {"\\middle"}
OPENING_BARS, CLOSING_BARS = {"|": "\\lvert", "\\|": "\\lVert"}, {"|": "\\rvert", "\\|": "\\rVert"}
ANGLE_BRACKETS = {"<": "\\langle", ">": "\\rangle"}
EXTENSIBLE_ARROWS = invert_table({
    "\\to": r"\xrightarrow \xmapsto \xlongrightarrow", "\\gets": r"\xleftarrow", "=": r"\xlongequal",
    "\\Rightarrow": r"\xRightarrow", "\\Leftrightarrow": r"\xLeftrightarrow \xLeftarrow",
})  # fmt: skip
NEGATIONS = {
    "=": "\\neq", ":=": "\\neq", "\\in": "\\notin", "<": "\\nless", ">": "\\ngtr", "\\to": "\\nrightarrow",
    "\\subset": "\\nsubseteq",
    **{f"\\{name}": f"\\n{name}" for name in split_words("sim approx perp leq geq subseteq propto Rightarrow exists")},
}  # fmt: skip
# What an equals sign means under each remark, which is matched without typeface commands and braces.
MARKED_EQUALITIES = (
    (re.compile(r"!|\\Delta|\\triangle|(?!.*ref).*\b(def|df)\b\.?"), ":="),
    (re.compile(r"d|D|L|law|dist\.?"), EQUAL_IN_DISTRIBUTION),
    (re.compile(r"\+?[cC]|\+|\+?const\.?|\\cdot"), EQUAL_UP_TO_CONSTANT),
    (re.compile(r"\?"), EQUAL_IN_QUESTION),
)
STYLING = re.compile(r"\\(?:text\w*|math\w+|mbox|rm|tiny|small|script\w+)\b|[{}]")
ENVIRONMENT_ALIASES = invert_table({
    "cases": "dcases rcases drcases numcases", "matrix": "smallmatrix", "pmatrix": "psmallmatrix pNiceMatrix",
    "bmatrix": "bsmallmatrix bNiceMatrix",
})  # fmt: skip
ENVIRONMENTS_WITH_COLUMNS = ("array", "alignat", "alignedat", "subarray", "IEEEeqnarray", "IEEEeqnarraybox", "tabular")
ALIGNMENT_MARKERS = ("\\begin{aligned}", "\\end{aligned}")
WIDE_SPACES = ("\\;", "\\ ", "~", "\\enspace", "\\quad", "\\qquad", "\\hspace")
UNCLOSED_BRACE = "unclosed brace"
DIMENSION = re.compile(r" ?[-+]?[\d.]+ ?(?:pt|em|ex|mu|mm|cm|in|px)")
ROW_SPACING = re.compile(r" ?\[ ?-?(?:[\d.]+ ?[a-z]{2}|[\d.]*\\[a-z]+(?:skip|amount)|[\d.]*\\jot) ?\]")
BARE_IF_REST = re.compile(r"f(?= |~|\\[ ,;:]|\\quad)")
# Operator names that authors write in two parts.
JOINED_WORDS = {
    ("\\mathrm{arg}", "\\mathrm{max}"): "argmax", ("\\mathrm{arg}", "\\mathrm{min}"): "argmin",
    ("\\mathrm{lim}", "\\mathrm{sup}"): "limsup", ("\\mathrm{lim}", "\\mathrm{inf}"): "liminf",
    ("\\mathbb{V}", "\\mathrm{ar}"): "Var", ("\\mathbb{C}", "\\mathrm{ov}"): "Cov",
}  # fmt: skip
POSITION = re.compile(r"\[[tbclr]\]")
DOTS = re.compile(r"\.+| \. \.")
NUMBER_SETS = frozenset(f"\\mathbb{{{letter}}}" for letter in "RQZN")
HALF_LINE = re.compile(
    r"(?P<positive>\^\+|\^\{\+\}|[_^]\{(\+\+|> ?0)\})|[_^]\{(\\geq?|\\geqslant|≥) ?0\}|_(0|\{0\})\^(\+|\{\+\})"
)
