"""Definitions, expansion, scope and limits."""

import pytest

PAIRED = r"\DeclarePairedDelimiter\abs{\lvert}{\rvert}"
SWAPPED = r"\makeatletter\let\old\abs\def\abs{\@ifstar{\old}{\old*}}\makeatother"


@pytest.mark.parametrize(
    ("preamble", "formula", "expected"),
    [
        (r"\newcommand*\f[2][2]{#1#2}", r"\f{a}\f[3]b", "2a3b"),
        ("\\newcommand{\\f}[1]% note\n{(#1% note\n)}", r"\f a", "(a)"),
        (r"\def\f(#1,#2){#2-#1}", r"\f(a,{b,c})", "{b,c}-a"),
        (r"\def\a{1}\edef\b{\a}\def\a{2}", r"\a\b", "21"),
        (r"\def\a{1}\let\b=\a\def\a{2}", r"\a\b", "21"),
        (r"\let\old\phi\let\phi\varphi\let\varphi\old", r"\phi\varphi", r"\varphi\phi"),
        (r"\let\old\exp\renewcommand{\exp}[1]{\old(#1)}", r"\exp{a}", r"\exp(a)"),
        (r"\def\a{1}\providecommand{\a}{2}", r"\a", "1"),
        (r"\let\tr\relax\DeclareMathOperator*{\tr}{Tr}", r"\tr", r"\operatorname{Tr}"),
        (PAIRED, r"\abs*{a}\abs[\big]{b}", r"\left\lverta\right\rvert\left\lvertb\right\rvert"),
        (PAIRED + SWAPPED, r"\abs{a}", r"\left\lverta\right\rvert"),
        (r"\DeclarePairedDelimiterX\f[2](){#1\delimsize\|#2}", r"\f{p}{q}", r"\left(p\|q\right)"),
        (r"\DeclarePairedDelimiterXPP\f[1]{E}[]{}{#1}", r"\f{x}", r"E\left[x\right]"),
        (r"\NewDocumentCommand\f{s o m}{\IfBooleanT{#1}{-}#3\IfNoValueF{#2}{_#2}}", r"\f*[i]{a}\f b", "-a_ib"),
        (r"\NewDocumentCommand\f{e{_} O{2} r()}{#1#2#3}", r"\f_a(b(c))", "a2b(c)"),
        (r"\newcommand\f[1][]{E\ifthenelse{\equal{#1}{}}{}{_#1}}", r"\f\f[q]", "EE_q"),
        (r"\newcommand\f[1][]{E\ifx\relax#1\relax\else_#1\fi}", r"\f\f[q]", "EE_q"),
        (r"\newcommand\f[1][]{E\ifx\\#1\\\else_#1\fi}", r"\f\f[q]", "EE_q"),
        (r"\newcommand\f[1][]{E\ifx&#1&\else_#1\fi}", r"\f\f[q]", "EE_q"),
        (r"\def\f{\ifmmode a\else b\fi}", r"\f", "a"),
        (r"\def\make#1{\expandafter\def\csname z#1\endcsname{[#1]}}\make a", r"\za", "[a]"),
        (r"\def\make#1{\def#1##1{(##1)}}\make\f", r"\f a", "(a)"),
        (
            r"\def\loop#1{\ifx\loop#1\else\make{#1}\expandafter\loop\fi}"
            r"\def\make#1{\expandafter\def\csname z#1\endcsname{[#1]}}\loop abc\loop",
            r"\za\zc",
            "[a][c]",
        ),
        (r"\def\make#1{\expandafter\def\csname z#1\endcsname{[#1]}}\forcsvlist\make{a,b}", r"\zb", "[b]"),
        (
            r"\foreach \x in {a,...,c}{\expandafter\xdef\csname z\x\endcsname{\noexpand\mathbf{\x}}}",
            r"\zb",
            r"\mathbf{b}",
        ),
        (r"\def\a{x+1}\def\b{2y}", r"\frac\a\b", r"\frac{x+1}{2y}"),
        (r"\newcommand\x{\ensuremath{\mbox{\boldmath $x$}}\xspace}", r"\x", r"\boldsymbol{x}"),
        (r"\AtBeginDocument{\renewcommand{\d}{q}}", r"\d", "q"),
        (r"\def\({\left(}\def\){\right)}", r"\(a\)", r"\left(a\right)"),
        (r"\def\a{1}{\def\a{2}}\begin{center}\def\a{3}\end{center}", r"\a", "1"),
        (r"\def\a{1}{\gdef\a{2}}", r"\a", "2"),
        (r"\def\a{1}$\def\a{2}$", r"\a", "1"),
        ("", r"a\pause\only<2->{+b}\uncover<3>{+c}\alert{+d}", "a+b+c+d"),
        ("", r"\E{a+b}\E[c]", r"\mathbb{E}\left[a+b\right]\mathbb{E}[c]"),
        ("", r"\N(0,1)\N", r"\mathcal{N}(0,1)\mathbb{N}"),
    ],
)
def test_macro_expands(read_displays, preamble, formula, expected):
    assert read_displays({"main.tex": f"{preamble}\n\\[{formula}\\]"}) == [expected]


def test_default_meaning_is_recorded_only_for_undefined_macro(read_files):
    [block] = read_files({"page.md": r"$$ \def\R{r} \E[\R] $$"}).blocks
    assert block.default_macros == (r"\E as \mathbb{E}",)


def test_body_maps_to_call_and_argument_maps_to_itself(read_files):
    [block] = read_files({"main.tex": "\\def\\sq#1{(#1)^2}\n\\[ x = \\sq{a\n+b} \\]"}).blocks
    assert block.get_span(block.text.index("^"), block.text.index("^") + 1) == (2, 8, 3, 4)
    assert block.get_position(block.text.index("b")) == (3, 2)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["main.tex", "page.md"])
@pytest.mark.parametrize(
    "formula",
    [
        r"\def\a{\a}\a",
        r"\def\a#1{\a{#1#1}}\a x",
        r"\def\a{\edef\b{\a}}\a",
        r"\def\a{\csname\a\endcsname}\a",
        "".join(rf"\def\{a}{{\{b}\{b}\{b}\{b}}}" for a, b in zip("efghijklmn", "fghijklmno", strict=True)) + r"\e",
        r"\only<1>{a}\only<2>{b}",
        r"\ifdim\x>1pt a\else b\fi",
    ],
    ids=range(7),
)
def test_failed_expansion_affects_only_its_display(read_files, name, formula):
    blocks = read_files({name: f"$$ y = {formula} $$\n\n$$ 1 = 1 $$"}).blocks
    assert [bool(block.error_message) for block in blocks if block.kind == "display"] == [True, False]


def test_directive_is_expanded(read_files):
    [block] = read_files({"main.tex": "\\def\\w{x}\n% check: given \\w > 0"}).blocks
    assert block.text.split() == ["check:", "given", "x", ">", "0"]
