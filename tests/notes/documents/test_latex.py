"""LaTeX: what is typeset, and how files are found."""

import pytest

from checker.notes.documents import read_document

HIDDEN, SHOWN = r"\[1=2\]", r"\[a=b\]"


@pytest.mark.parametrize(
    "text",
    [
        r"\begin{empheq}[box=\fbox]{align}a=b\end{empheq}",
        r"\begin{alignat*}{2}a=b\end{alignat*}",
        r"\begin{subequations}\begin{align}a=b\end{align}\end{subequations}",
        r"\newenvironment{eq}{\begin{equation}}{\end{equation}}\begin{eq}a=b\end{eq}",
        r"\newenvironment{eq}{\[}{\]}\begin{eq}a=b\end{eq}",
        r"\newenvironment{eq}{\align}{\endalign}\begin{eq}a=b\end{eq}",
        r"\NewEnviron{eq}{\begin{align}\BODY\end{align}}\begin{eq}a=b\end{eq}",
        r"\NewDocumentEnvironment{eq}{+b}{\[#1\]}{}\begin{eq}a=b\end{eq}",
        r"\newcommand{\eq}[1]{\begin{align}#1\end{align}}\eq{a=b}",
        r"\def\ba#1\ea{\begin{align}#1\end{align}}\ba a=b\ea",
        r"\def\be{$$}\be a=b\be",
        r"\begin{frame}<1->[t]{Title}\only<2>{\[a=b\]}\end{frame}",
        "\\begin{align}a\n\n=b\\end{align}",
        r"\iffalse\[a=b\]",
        r"An unpaired $ sign \[a=b\]",
        r"\newenvironment{f}{\begin{picture}}{\end{picture}}\begin{f}\end{f}\[a=b\]\begin{picture}\end{picture}",
        r"$a$$b$ $\text{if $c$}$" + SHOWN,
        r"\verb*|$| \verb+%+ \lstinline{$} \url{a%20b} \href{a%20b}{c}" + SHOWN,
        rf"\begin{{lstlisting}}$ {HIDDEN}\end{{lstlisting}}" + SHOWN,
    ],
)
def test_display_is_found(read_displays, text):
    assert read_displays({"main.tex": text}) == ["a=b"]


@pytest.mark.parametrize(
    "text",
    [
        rf"\iffalse\ifx\a\b\else\fi $a\iff b$ {HIDDEN}\else{SHOWN}\fi",
        rf"\newif\ifdraft\ifdraft{HIDDEN}\fi\drafttrue\ifdraft{SHOWN}\fi",
        rf"\def\ifft{{F}}\iffalse $\ifft x$ {HIDDEN}\fi{SHOWN}",
        rf"\newif\ifa\atrue\ifa{SHOWN}\else{HIDDEN}\fi",
        rf"\newtoggle{{a}}\iftoggle{{a}}{{{HIDDEN}}}{{{SHOWN}}}",
        rf"\def\mode{{0}}\ifnum\mode=1 {HIDDEN}\fi{SHOWN}",
        rf"\ifdefined\absent{HIDDEN}\fi{SHOWN}",
        rf"\excludecomment{{draft}}\begin{{draft}}{HIDDEN}\end{{draft}}{SHOWN}",
        rf"\newcommand{{\ignore}}[1]{{}}\ignore{{{HIDDEN}}}{SHOWN}",
        rf"{SHOWN}\endinput{HIDDEN}",
        rf"{SHOWN}\end{{document}}{HIDDEN}",
    ],
)
def test_text_that_is_not_typeset_is_counted_but_not_read(read_files, read_displays, text):
    assert read_displays({"main.tex": text}) == ["a=b"]
    assert [item.code for item in read_files({"main.tex": text}).unchecked] == ["not-typeset"]


def test_inner_environment_does_not_end_display(read_displays):
    formula = r"a=\begin{pmatrix}b\end{pmatrix}+c"
    assert read_displays({"main.tex": rf"\begin{{align}}{formula}\end{{align}}"}) == [formula]


def test_unknown_display_environment_is_counted(read_files):
    [item] = read_files({"main.tex": "\\begin{myalign}\na &= b\\end{myalign}"}).unchecked
    assert (item.code, item.line, item.column) == ("unknown-environment", 2, 3)


DEFINITION, USE = r"\newcommand{\x}{b}", r"\[a=\x\]"
ROOT = r"\documentclass{book}" + DEFINITION + r"\begin{document}%s\end{document}"


@pytest.mark.parametrize(
    "files",
    [
        {"main.tex": r"\usepackage[x]{bm, sty/own}" + USE, "sty/own.sty": DEFINITION + HIDDEN},
        {"main.tex": r"\documentclass{own}" + USE, "own.cls": r"\RequirePackage{p}", "p.sty": DEFINITION},
        {
            "main.tex": r"\subimport{a/}{b}",
            "a/b.tex": r"\input{c}\subimport{d/}{e}",
            "a/c.tex": DEFINITION,
            "a/d/e.tex": USE,
        },
        {"main.tex": r"\def\dir{a}\input{\dir/b}\input a/c " + USE, "a/b.tex": DEFINITION, "a/c.tex": ""},
        {"main.tex": r"\input{glyphtounicode}\IfFileExists{no.tex}{\input{no}}{\input{b}}" + USE, "b.tex": DEFINITION},
        {"main.tex": r"\InputIfFileExists{b}{}{}" + USE, "b.tex": DEFINITION},
        {"main.tex": r"\includeonly{b}" + DEFINITION + r"\include{b}\include{c}", "b.tex": USE, "c.tex": HIDDEN},
        {"a/chapter.tex": r"\input{../macros.tex}" + USE, "macros.tex": DEFINITION},
        {"a/chapter.tex": USE, "book.tex": ROOT % (HIDDEN + r"\include{a/chapter}" + HIDDEN)},
        {"a/chapter.tex": USE, "book.tex": ROOT % "%\\include{a/chapter}\n"},
        {"main.tex": r"\documentclass{a}\newcolumntype{L}{>{$}l}\input{b}\begin{document}" + USE, "b.tex": DEFINITION},
        {"a/part.tex": USE, "a/chapter.tex": r"\input{a/part}", "book.tex": ROOT % r"\include{a/chapter}"},
        {"a/b.tex": "% !TEX root = ../c/book.tex\n" + USE, "c/book.tex": ROOT % r"\input{../a/b}"},
        {"a/b.tex": r"\documentclass[../book]{subfiles}\begin{document}" + USE, "book.tex": ROOT % r"\subfile{a/b}"},
        {"book.tex": ROOT % r"\subfile{a/b}", "a/b.tex": r"\documentclass[../book]{subfiles}\begin{document}" + USE},
    ],
)
def test_project_layout_needs_no_option(read_displays, files):
    assert read_displays(files) == ["a=b"]


def test_unrelated_root_supplies_no_macros(read_displays):
    assert read_displays({"notes.tex": USE, "book.tex": ROOT % r"\input{other}", "other.tex": ""}) == [r"a=\x"]


@pytest.mark.parametrize("command", [r"\input{../outside}", r"\import{../}{outside}", r"\input{link}"])
def test_include_outside_repository_is_refused(tmp_path, command):
    (tmp_path / "project/.git").mkdir(parents=True)
    (tmp_path / "outside.tex").write_text(DEFINITION)
    (tmp_path / "project/link.tex").symlink_to(tmp_path / "outside.tex")
    (tmp_path / "project/main.tex").write_text(command + USE)
    document = read_document(tmp_path / "project/main.tex")
    assert "--allow" in document.problems[0].message
    assert document.blocks[0].text == r"a=\x"


def test_parent_directory_without_repository_supplies_only_macros(tmp_path):
    (tmp_path / "chapter").mkdir()
    (tmp_path / "macros.tex").write_text(DEFINITION + "Private text.")
    (tmp_path / "chapter/one.tex").write_text(r"\input{../macros}" + USE)
    document = read_document(tmp_path / "chapter/one.tex")
    assert [block.text for block in document.blocks] == ["a=b"]
    assert not document.problems


@pytest.mark.parametrize("text", [r"\begin{table}\input{results}\end{table}", r"\input{\unknown/a}"])
def test_tolerated_missing_include_is_counted(read_files, text):
    document = read_files({"main.tex": text})
    assert ([item.code for item in document.unchecked], document.problems) == (["include-not-followed"], [])


def test_buffers_replace_files(read_displays, tmp_path):
    buffers = {tmp_path / "main.tex": "\\input{new}\r\n" + USE, tmp_path / "new.tex": DEFINITION}
    assert read_displays({"main.tex": HIDDEN}, buffers=buffers) == ["a=b"]
