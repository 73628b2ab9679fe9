import pytest

from checker.notes.syntax.annotations import AnnotationKind
from checker.notes.syntax.chains import Link, read_chains
from checker.notes.syntax.lexer import format_tokens, scan_tokens


def format_chains(latex):
    return [
        " ".join(
            part
            for side, sign in zip(chain.sides, [*(sign.text for sign in chain.signs), ""], strict=True)
            for part in (format_tokens(side), sign)
        ).strip()
        for chain in read_chains(scan_tokens(latex))
    ]


@pytest.mark.parametrize(
    ("latex", "expected_chains"),
    [
        (r"a ={}& b \\ ={}& c", ["a = b = c"]),
        (r"a &= b = \\ &= c", ["a = b = c"]),
        (r"a &= b - \\ &- c", ["a = b-c"]),
        (r"a &= b \\ &\vdots \\ &= z", ["a = b = z"]),
        (r"a = \dots = z", ["a = z"]),
        (r"a &= b & c &= d \\ &= e & &= f", ["a = b = e", "c = d = f"]),
        (r"a &= b && \text{since } x > 0 \\ &= c", ["x > 0", "a = b = c"]),
        (r"a &= b \\ c \\ &= d", ["a = b", "c = d"]),
        (r"a = b \quad \text{Jensen}", ["a = b"]),
        (r"a = b \qquad (3)", ["a = b"]),
        (r"a &= b \\ &\quad (c + d)", ["a = b(c+d)"]),
        (r"\begin{cases} x &= 1 \\ y &= 0 \end{cases} \implies z = 1", ["x = 1", "y = 0", "z = 1"]),
        (r"\boxed{a = b}", ["a = b"]),
        (r"\text{total cost} = a", [r"\text{total cost} = a"]),
        (r"\left\{ \begin{array}{l} x = 1 \\ y = 0 \end{array} \right.", ["x = 1", "y = 0"]),
        (r"f((x) = g(y) = h", ["f((x) = g(y) = h"]),
    ],
)
def test_displays_split_into_chains(latex, expected_chains):
    assert format_chains(latex) == expected_chains


def test_a_side_condition_is_a_chain_of_its_own():
    _, condition = read_chains(scan_tokens(r"a = b \quad \forall x > 0"))
    assert (condition.link, format_tokens(condition.sides[0])) == (Link.IF, "x")


def test_a_display_that_starts_with_a_sign_is_a_continuation():
    assert [chain.is_continuation for chain in read_chains(scan_tokens(r"&= a \\ b &= c"))] == [True, False]


@pytest.mark.parametrize(
    "sign", [r"\approx", r"\lesssim", r"\in", r"\xrightarrow{d}", r"\overset{d}{=}", r"\stackrel?="]
)
def test_an_unchecked_sign_has_its_span(sign):
    latex = f"a = b {sign} c"
    [chain] = read_chains(scan_tokens(latex))
    assert [latex[token.start : token.end] for token in chain.get_unchecked_signs()] == [sign]


def test_annotations_belong_to_the_step_of_their_row():
    latex = r"a &= b + \underbrace{c d}_{=0} \label{first} \\ &\overset{(a)}{=} b \quad \text{by symmetry} \tag{4}"
    [chain] = read_chains(scan_tokens(latex))
    annotations = {
        index: {(annotation.kind, format_tokens(annotation.tokens)) for annotation in group}
        for index, group in chain.annotations.items()
    }
    assert annotations == {
        0: {(AnnotationKind.BRACE, "=0"), (AnnotationKind.LABEL, "first")},
        1: {
            (AnnotationKind.RELATION, "(a)"),
            (AnnotationKind.REMARK, r"\text{by symmetry}"),
            (AnnotationKind.TAG, "4"),
        },
    }
    assert latex[slice(*chain.annotations[0][0].target)] == "c d"
