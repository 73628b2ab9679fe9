"""The classes of normalized tokens, and the aliases that normalization replaces."""

from collections.abc import Mapping

MAX_NESTING = 30


def split_words(words: str) -> frozenset[str]:
    return frozenset(words.split())


def make_commands(names: str) -> frozenset[str]:
    return frozenset(f"\\{name}" for name in names.split())


def invert_table(table: Mapping[str, str]) -> dict[str, str]:
    """Map each word of each value of `table` to its key."""
    return {alias: key for key, aliases in table.items() for alias in aliases.split()}


LETTER_COMMANDS = make_commands(
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa varkappa lambda mu nu xi pi varpi "
    "rho varrho sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi "
    "Psi Omega ell hbar imath jmath aleph wp digamma clubsuit spadesuit diamondsuit heartsuit"
)
# A relation sign in CHECKED_RELATIONS makes a step. The others are reported as unchecked.
CHECKED_RELATIONS = frozenset(("=", ":=", "<", ">", "\\leq", "\\geq", "\\neq", "\\propto"))
EQUAL_IN_DISTRIBUTION, EQUAL_UP_TO_CONSTANT, EQUAL_IN_QUESTION = (f"\\overset{{{mark}}}{{=}}" for mark in "dc?")
RELATIONS = (
    CHECKED_RELATIONS
    | {EQUAL_IN_DISTRIBUTION, EQUAL_UP_TO_CONSTANT, EQUAL_IN_QUESTION}
    | make_commands(
        "sim nsim approx napprox asymp in notin ni subset subseteq subsetneq nsubseteq supset supseteq to nrightarrow "
        "uparrow downarrow perp nperp gets succ succeq prec preceq ll gg lesssim gtrsim lessgtr gtrless nless ngtr "
        "nleq ngeq models vdash npropto"
    )
)
LOGICAL_CONNECTIVES = make_commands("Rightarrow Leftrightarrow nRightarrow forall exists nexists")
OPENERS = frozenset(("(", "[", "{", "\\{", "\\langle", "\\lfloor", "\\lceil", "\\lvert", "\\lVert"))
CLOSERS = frozenset((")", "]", "}", "\\}", "\\rangle", "\\rfloor", "\\rceil", "\\rvert", "\\rVert"))
SIGNS = frozenset(("+", "-", "\\pm", "\\mp"))
MULTIPLICATIONS = frozenset(("\\cdot", "\\times", "*", "\\bullet"))
UNINTERPRETED_OPERATIONS = make_commands("cap cup setminus oplus ominus oslash bmod diamond uplus sqcup")
INFIX_OPERATORS = MULTIPLICATIONS | UNINTERPRETED_OPERATIONS | {"/", "\\otimes", "\\odot", "\\circ"}
INTEGRALS = {"\\int": 1, "\\iint": 2, "\\iiint": 3, "\\iiiint": 4}
UNINTERPRETED_BINDERS = make_commands("bigcup bigcap bigoplus bigotimes bigodot bigvee bigwedge bigsqcup coprod oint")
PREFIX_OPERATORS = UNINTERPRETED_BINDERS | set(INTEGRALS) | make_commands("sum prod partial nabla neg # %")
MARKS = make_commands("top prime dagger ddagger emptyset sharp flat natural")  # symbols that have no value
SCRIPT_MARKERS = frozenset(("^", "_"))
POSTFIX_OPERATORS = frozenset(("'", "!", "\\%"))
ACCENTS = make_commands("hat bar tilde check dot ddot dddot breve underline mathring acute grave overleftarrow")
BINARY_COMMANDS = make_commands("frac binom")
MATRIX_ENVIRONMENTS = frozenset(("matrix", "pmatrix", "bmatrix", "Bmatrix", "vmatrix", "Vmatrix", "array", "cases"))
ROW_BREAK = "\\\\"

ALIASES = invert_table({
    "\\leq": r"\le \leqslant \leqq ≤ ⩽ ≦", "\\geq": r"\ge \geqslant \geqq ≥ ⩾ ≧", "\\neq": r"\ne ≠ \nequiv",
    "<": r"\lt \textless", ">": r"\gt \textgreater", "\\propto": r"∝ \varpropto",
    ":=": r"\coloneqq \coloneq \Coloneqq \colonequals \triangleq \equiv \doteq \defeq \eqdef \eqqcolon "
    r"\eqcolon ≡ ≔ ≜ ≝",
    "\\approx": r"\simeq \cong \approxeq \thickapprox \eqsim \fallingdotseq ≈ ≃ ≅", "\\sim": r"∼ \thicksim \backsim",
    "\\lesssim": r"\lessapprox ≲", "\\gtrsim": r"\gtrapprox ≳", "\\preceq": r"\preccurlyeq ⪯", "\\ll": r"\lll ≪",
    "\\succeq": r"\succcurlyeq ⪰", "\\gg": r"\ggg ≫", "\\in": "∈", "\\notin": "∉", "\\subset": "⊂", "\\subseteq": "⊆",
    "\\to": r"\rightarrow \longrightarrow \mapsto \longmapsto \rightsquigarrow \leadsto \hookrightarrow \rarr → ↦",
    "\\gets": r"\leftarrow \longleftarrow ←", "\\uparrow": r"\nearrow", "\\downarrow": r"\searrow",
    "\\Rightarrow": r"\implies \Longrightarrow \therefore \Downarrow ⇒ ⟹ ∴", "\\perp": r"\bot \Perp \upmodels ⊥ ⫫",
    "\\Leftrightarrow": r"\iff \Longleftrightarrow \leftrightarrow \longleftrightarrow \Leftarrow \Longleftarrow "
    r"\impliedby \Updownarrow ⇔ ⟺",
    "\\forall": "∀", "\\exists": "∃", "\\{": r"\lbrace", "\\}": r"\rbrace", "[": r"\lbrack \llbracket ⟦",
    "]": r"\rbrack \rrbracket ⟧", "(": r"\lparen \lgroup （", ")": r"\rparen \rgroup ）", "|": r"\vert \vline ∣",
    "\\|": r"\Vert \parallel ‖ ∥", "\\langle": r"\lang ⟨ 〈", "\\rangle": r"\rang ⟩ 〉", "\\lfloor": "⌊",
    "\\rfloor": "⌋", "\\lceil": "⌈", "\\rceil": "⌉", "-": "− – ‐", "/": r"\div \slash ÷ ∕", ",": r"\atop ，",
    "\\ldots": r"\dots \cdots \dotsc \dotsb \dotsm \dotsi \dotso \hdots \vdots \ddots \iddots … ⋯ ⋮ ⋱",
    "\\frac": r"\dfrac \tfrac \cfrac \nicefrac \sfrac \flatfrac", "\\binom": r"\dbinom \tbinom",
    "\\hat": r"\widehat", "\\bar": r"\overline \widebar", "\\tilde": r"\widetilde", "\\check": r"\widecheck",
    "\\cdot": r"· ⋅ ∙ \cdotp \centerdot \vdot \dotproduct", "\\times": r"× \cross \crossproduct",
    "*": r"\ast \star \bigstar ∗ ⋆", "\\top": r"\intercal ⊤", 
    "\\quad": r"\qquad \triangleright \vartriangleright \rhd", "\\infty": r"∞ \infin",
    "\\sum": "∑", "\\prod": "∏", "\\int": r"∫ \intop \smallint", "\\iint": "∬", "\\partial": "∂", "\\pm": "±",
    "\\nabla": r"∇ \grad \gradient \triangledown \bigtriangledown", "\\mp": "∓", "\\circ": "∘", "\\otimes": "⊗",
    "\\odot": "⊙", "\\oplus": "⊕", "\\bullet": "•", "\\dagger": r"\dag †", "\\emptyset": r"\varnothing ∅",
    ":": r"\colon \vcentcolon", ROW_BREAK: r"\cr \newline", "_": r"\_ \sb", "^": r"\sp", "'": "’ ′", 
    "\\neg": r"\lnot ¬",
    "\\cap": r"\wedge \land \& ∩ ∧", "\\cup": r"\vee \lor ∪ ∨", "\\setminus": r"\backslash \smallsetminus ∖",
    "\\bmod": r"\mod", "\\ell": "ℓ", "\\hbar": r"\hslash ℏ", "\\epsilon": "ϵ", "\\phi": "ϕ", "\\mu": "µ",
    "\\Delta": r"∆ \triangle \bigtriangleup", "\\vec": r"\overrightarrow", "o": r"\omicron",
})  # fmt: skip
ALIASES |= {f"\\up{letter[1:]}": letter for letter in LETTER_COMMANDS}
ALIASES |= {f"\\var{letter[1:]}": letter for letter in LETTER_COMMANDS if letter[1].isupper()}

# Words that join formulas, and so are never names.
CONNECTIVE_WORDS = frozenset(
    split_words(
        "and or if for where with when whenever otherwise else elsewhere o.w. o/w s.t. s.t i.e. e.g. a.s. "
        "a.e. w.p. w.r.t. since because as so then thus hence therefore iff such subject by all is are given "
        "while but using from at on in provided unless which that implies"
    )
)


def is_letter(text: str) -> bool:
    return (len(text) == 1 and text.isascii() and text.isalpha()) or text in LETTER_COMMANDS


def is_name(text: str) -> bool:
    return is_letter(text) or text.startswith(("\\mathrm{", "\\mathbf{", "\\mathbb{", "\\mathcal{"))


def is_number(text: str) -> bool:
    return "0" <= text[:1] <= "9"


def is_text(text: str) -> bool:
    return text.startswith("\\text{")


def get_word(text: str) -> str:
    """Return `word` for the token `\\mathrm{word}`, and "" for any other token."""
    return text[8:-1] if text.startswith("\\mathrm{") else ""


def get_first_word(text: str) -> str:
    """Return the first word of a `\\text` token, in lower case and without punctuation."""
    word = (text[6:-1].lower().strip("([,; ").split() or [""])[0].rstrip(",:;)")
    return word if word in CONNECTIVE_WORDS else word.rstrip(".")


def is_connective(text: str) -> bool:
    return is_text(text) and get_first_word(text) in CONNECTIVE_WORDS


def is_opener(text: str) -> bool:
    return text in OPENERS or text.startswith("\\begin{")


def is_closer(text: str) -> bool:
    return text in CLOSERS or text.startswith("\\end{")


def is_operand_end(text: str) -> bool:
    """Return whether an operand can end with the token `text`."""
    is_symbol = text in POSTFIX_OPERATORS or text in MARKS or text in ("\\infty", "\\ldots")
    return is_symbol or is_closer(text) or is_name(text) or is_number(text) or is_text(text)
