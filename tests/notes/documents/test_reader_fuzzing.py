"""Seeded fuzzing of the readers. DOCUMENTS_FUZZ=20000 runs it for longer."""

import os
import random

import pytest

from checker.notes.documents import read_document

ROUND_COUNT = int(os.environ.get("DOCUMENTS_FUZZ", 60))
MARKUP = r"""
$ $$ \[ \] \( \) { } { } [ ] % # #1 ## * = a \a \b \\ \ \def \edef \let \newcommand \newenvironment \global
\NewDocumentCommand \NewEnviron \DeclarePairedDelimiterX m o r e b \def\a{ \def\b#1{ \begin \end \begin{align}
\end{align} \begin{proof} \end{proof} \begin{comment} \end{document} \iffalse \ifx \ifnum \else \fi \newif \csname
\endcsname \expandafter \noexpand \@ifstar \IfValueTF \ifthenelse \text{ \verb \url \input \subimport \usepackage
\documentclass \endinput \only< > \E \N \section \newtheorem \ensuremath \foreach \forcsvlist in ` ``` ```{math}
```{note} ::: :::{math} :::{proof} <!-- --> check: <div> <script> macros:{ - --- | +--+ :label: :math:` :: {% %}
**Proof** é 𝑥
"""
FRAGMENTS = [
    *MARKUP.split(),
    *(
        " ",
        "\t",
        "\n",
        "\n",
        "\n\n",
        "\n\n",
        "\n   ",
        "\n.. math:: ",
        "\n.. note::",
        "\n.. ",
        "\n!!! proof\n",
        "\n===\n",
    ),
]


@pytest.mark.parametrize("suffix", [".tex", ".md", ".rst"])
def test_random_markup_gives_valid_spans_and_balanced_environments(write_files, suffix):
    path, generator = write_files({f"page{suffix}": ""}), random.Random(suffix)
    for _ in range(ROUND_COUNT):
        text = "".join(generator.choices(FRAGMENTS, k=generator.randint(1, 40)))
        lines, open_environments = text.split("\n"), []
        for block in read_document(path, buffers={path: text}).blocks:
            line, column, end_line, end_column = block.get_span()
            assert (1, 1) <= (line, column) <= (end_line, end_column) <= (len(lines), len(lines[-1]) + 1), text
            assert len(block.lines) == block.text.count("\n") + 1, text
            if block.kind == "begin":
                open_environments.append(block.environment)
            elif block.kind == "end":
                assert open_environments.pop() == block.environment, text
        assert not open_environments, text
