"""Markdown dialects, notebooks and reStructuredText give the same blocks as LaTeX."""

import json

import pytest

from checker.notes.documents.inline_derivations import is_inline_derivation


def create_notebook(*cells):
    return json.dumps(
        {"cells": [{"cell_type": "markdown", "source": cell.splitlines(True)} for cell in cells]}, indent=1
    )


ROWS = "a = b\n+ c\n- d\n> Q"


def indent_rows(prefix):
    return prefix + ROWS.replace("\n", f"\n{prefix}")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("page.md", f"We get $${ROWS}$$ here."),
        ("page.md", f"- Item\n\n  $$\n{indent_rows('  ')}\n  $$"),
        ("page.md", f"1. Item\n$$\n{ROWS}\n$$"),
        ("page.md", f"> $$\n{indent_rows('> ')}\n> $$"),
        ("page.md", f"So \\[\n{ROWS}\n\\]"),
        ("page.md", f"\\\\[\n{ROWS}\n\\\\]"),
        ("page.md", f"$$\\begin{{align}}\n\n{ROWS}\n\n\\end{{align}}$$"),
        ("page.md", f"\\begin{{alignat}}{{2}}\n{ROWS}\n\\end{{alignat}}"),
        ("page.md", f"{{% math %}}\n{ROWS}\n{{% endmath %}}"),
        ("page.md", f":::{{math}}\n:nowrap:\n{ROWS}\n:::"),
        ("page.md", f"````{{note}}\n:class: x\n```{{math}}\n{ROWS}\n```\n````"),
        ("page.md", f"```{{eval-rst}}\n.. math::\n\n{indent_rows('   ')}\n```"),
        ("page.md", f'??? note "Title"\n\n    $$\n{indent_rows("    ")}\n    $$'),
        ("page.md", f'=== "Tab"\n\n    $$\n{indent_rows("    ")}\n    $$'),
        ("page.md", f"[^1]: Note\n\n    $$\n{indent_rows('    ')}\n    $$"),
        ("page.md", f"\\begin{{aligned}}\n{ROWS}\n\\end{{aligned}}"),
        ("page.md", f"<div>\n$$\n{ROWS}\n$$\n</div>"),
        ("page.md", f"It costs $5 or $6, see \\[1\\].\n\n$$\n{ROWS}\n$$"),
        ("page.qmd", f"::: {{.callout-note}}\n$$\n{ROWS}\n$$\n:::\n\n```{{r}}\nx$a = y$b\n```"),
        ("page.ipynb", create_notebook('# "é" 𝑥', f"\t\n$$\n{ROWS}\n$$")),
        ("page.rst", f"Text.\n\n.. math::\n   :nowrap:\n\n{indent_rows('   ')}\n"),
        ("page.rst", f"* Item\n\n  .. unknown:: x\n\n     .. math:: {indent_rows(' ' * 8).lstrip()}\n"),
        ("page.tex", f"\\[{ROWS}\\]"),
    ],
)
def test_display_keeps_its_rows_and_their_positions(read_files, name, text):
    [block] = (block for block in read_files({name: text}).blocks if block.kind == "display")
    assert block.text.split() == ROWS.split()
    line, column = block.get_position(block.text.index("Q"))
    assert text.split("\n")[line - 1][column - 1] == "Q"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("page.qmd", "$$ a $$ {#eq-x}\n\nBy @eq-x and $y$."),
        ("page.md", "$$ a $$ (eq-x)\n\nBy {eq}`eq-x` and {math}`y`."),
        ("page.md", "$$ a $$\n:eqlabel:`eq-x`\n\nBy :eqref:`eq-x` and $`y`$."),
        ("page.md", "```{math}\n:label: eq-x\na\n```\nBy \\eqref{eq-x} and \\(y\\)."),
        ("page.md", "---\nlayout: post\n---\n$$ a \\label{eq-x} $$\n\nBy \\eqref{eq-x} and $$y$$."),
        ("page.rst", ".. math:: a\n   :label: eq-x\n\nBy :eq:`eq-x` and :math:`y`."),
        ("page.rst", ".. default-role:: math\n.. math:: a\n   :label: eq-x\n\nBy :eq:`eq-x` and `y`."),
        ("page.tex", "\\[a\\label{eq-x}\\]By \\eqref{eq-x} and \\(y\\)."),
    ],
)
def test_labels_references_and_inline_math_are_canonical(read_files, name, text):
    display, prose = read_files({name: text}).blocks
    assert ("".join(display.text.split()), prose.text.strip()) == ("a\\label{eq-x}", "By \\eqref{eq-x} and $y$.")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "page.tex",
            r"\newtheorem{t}{Lemma}\section{A}\begin{t}\[a\]\end{t}\begin{proof}\[a\]\end{proof}\subsection{B}",
        ),
        ("page.qmd", "## A\n::: {#lem-a}\n::: x\n$$a$$\n:::\n:::\n::: {.proof}\n$$a$$\n:::\n### B"),
        ("page.md", "## A\n```{prf:lemma} T\n:label: l\n$$a$$\n```\n:::{prf:proof}\n$$a$$\n:::\n### B"),
        ("page.md", 'A\n--\n!!! theorem\n    $$a$$\n\n!!! note "Proof"\n    $$a$$\n\n### B'),
        ("page.md", "## A\n**Lemma 1.** So\n$$a$$\n\n*Proof.* $$a$$\n### B"),
        ("page.rst", "T\n=\nA\n-\n.. prf:lemma:: T\n\n   .. math:: a\n\n.. proof::\n\n   .. math:: a\n\nB\n~\n"),
    ],
)
def test_headings_and_environments(read_files, name, text):
    blocks = [block for block in read_files({name: text}).blocks if block.kind != "prose"]
    assert [f"{block.kind} {block.environment or block.level}" for block in blocks[-8:]] == [
        *("heading 2", "begin theorem", "display 0", "end theorem"),
        *("begin proof", "display 0", "end proof", "heading 3"),
    ]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Text.\n\n    $$ a = b $$", "code-block"),
        ("```{custom}\n$$ a = b $$\n```", "unknown-directive"),
        ("[math] a = \\frac{b}{c} [/math]", "undelimited-math"),
        ("{% include_relative absent.md %}", "include-not-followed"),
    ],
)
def test_unread_math_is_counted(read_files, text, code):
    assert [item.code for item in read_files({"page.md": text}).unchecked] == [code]


@pytest.mark.parametrize(
    "files",
    [
        {"page.qmd": "{{< include /a/_b.qmd >}}", "a/_b.qmd": "$$a=b$$"},
        {"page.md": "```{include} b.md\n```", "b.md": "$$a=b$$"},
        {"page.Rmd": "```{r, child='b.Rmd'}\n```", "b.Rmd": "$$a=b$$"},
        {"page.rst": ".. include:: b.txt", "b.txt": ".. math:: a=b"},
    ],
)
def test_include_is_followed(read_displays, files):
    assert read_displays(files) == ["a=b"]


def test_inline_formula_laid_out_as_display_is_checked(read_displays):
    text = "$a = b+c$.\n\n- $d = e+f$\n\nSo $\\begin{split} g = h \\end{split}$ and $i = j+k$."
    assert read_displays({"page.md": text}) == ["a=b+c", "\\begin{split}g=h\\end{split}"]


def test_double_dollars_in_sentence_are_inline_only_with_evidence(read_displays):
    assert read_displays({"page.md": "So $$a=b$$ and then $$c=d$$ holds."}) == ["a=b", "c=d"]
    assert read_displays({"page.md": "Let $$a$$ and $$b$$ and $$c$$ be such.\n\n$$a=b$$"}) == ["a=b"]


def test_blank_line_separates_equations_of_directive(read_displays):
    assert read_displays({"page.rst": ".. math::\n\n   a=b\n\n   c=d\n\n   =e\n"}) == ["a=b", "c=d=e"]


@pytest.mark.parametrize("latex", [r"(a+b)^2 = a(a+b) + b(a+b) = c", r"Z = \int f = 1", r"a+b \le 2a \cdot c \le 3+c"])
def test_chain_is_inline_derivation(latex):
    assert is_inline_derivation(latex)


@pytest.mark.parametrize(
    "latex",
    [
        "0 < x < 1",
        r"-1 \le p(x) \le 1-a",
        "a = b = 0",
        r"x_1 = \dots = x_n",
        "a+b = 1, c = 2",
        r"\sum_{i=1}^n P(x=i) = 1",
    ],
)
def test_range_or_assignment_is_no_inline_derivation(latex):
    assert not is_inline_derivation(latex)
