"""Macros from a site's configuration."""

import pytest

DEFINITION = r"\newcommand{\f}[1]{(#1)}"


@pytest.mark.parametrize(
    "files",
    [
        {"_config.yml": "sphinx: {config: {mathjax3_config: {tex: {macros: {f: ['(#1)', 1]}}}}}"},
        {"_quarto.yml": "filters: [load.lua]", "_macros.tex": DEFINITION},
        {"myst.yml": "project:\n  math:\n    '\\f': '(#1)'"},
        {"_quarto.yml": "format:\n  pdf:\n    include-in-header:\n      - file: tex/m.tex", "tex/m.tex": DEFINITION},
        {"_quarto.yml": f"include-before-body:\n  text: |\n    ${DEFINITION}$"},
        {"_quarto.yml": "project: book", "index.qmd": "{{< include _m.qmd >}}", "_m.qmd": f"$${DEFINITION}$$"},
        {"_output.yml": "gitbook:\n  includes:\n    in_header: m.html", "m.html": f"<div>\\({DEFINITION}\\)</div>"},
        {"_layouts/post.html": 'MathJax = {TeX: {Macros: {\n// note\ng: "\\\\g", f: ["(#1)",1],}}}'},
        {"mkdocs.yml": "a: !!python/name:b\nextra_javascript: [m.js]", "docs/m.js": r'macros: {"\\f": "(#1)"}'},
        {"conf.py": "raise SystemExit\nm = {'f': ['(#1)', 1]}\nmathjax3_config = {'tex': dict(macros=m)}"},
        {"conf.py": f"latex_elements = {{}}\nlatex_elements['preamble'] = r'{DEFINITION}'"},
        {"_config.yml": "a: &a {f: '(#1)'}\nmacros: *a"},
    ],
)
def test_configuration_defines_macro(read_displays, files):
    assert read_displays({"part/page.md": r"$$\f{a}$$", **files}) == ["(a)"]


@pytest.mark.parametrize("header", [f"---\nheader-includes:\n  - {DEFINITION}\n---", DEFINITION, f"${DEFINITION}$"])
def test_page_overrides_site(read_displays, header):
    assert read_displays({"page.md": header + "\n\n$$\\f{a}$$", "myst.yml": "math: {'\\f': x}"}) == ["(a)"]


@pytest.mark.parametrize("name", ["page.md", "page.tex"])
@pytest.mark.parametrize(("macro_file", "text"), [("m.sty", DEFINITION), ("m.json", r'{"\\f": "(#1)"}')])
def test_macro_file_defines_macro(read_displays, tmp_path, name, macro_file, text):
    assert read_displays({name: r"$$\f{a}$$", macro_file: text}, macro_files=[tmp_path / macro_file]) == ["(a)"]


def test_invalid_configuration_is_reported_and_page_is_read(read_files):
    document = read_files({"page.md": "$$a=b$$", "_config.yml": "macros: ["})
    assert ([item.code for item in document.unchecked], len(document.blocks)) == (["configuration-not-read"], 1)
