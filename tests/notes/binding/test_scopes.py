"""Which facts and assumptions each step may use."""

import cProfile
import pickle

import pytest

from checker.notes.syntax.tree import make_name


@pytest.fixture
def get_facts(bind_steps):
    return lambda *args: [f"{fact.left!r}{fact.sign}{fact.right!r}" for fact in bind_steps(*args)[-1].facts]


@pytest.mark.parametrize(
    ("document", "expected"),
    [
        ("Let $$ y = a $$\n\n# Next\n\nSo $$ 2y = 2a $$", ["y=a"]),
        ("Let $$ y = a $$ Now let $$ y = b $$ So $$ 2y = 2a $$", ["y=b"]),
        ("Let $$ y = a $$\n\n# Next\n\nWe have $$ y = b $$ So $$ 2y = 2a $$", ["y=b"]),
        ("Let $$ y = a $$\n\n# Next\n\nLet $y$ be any vector. So $$ 2y = 2a $$", []),
        ("So $$ 2y = 2a $$ where $y = a$.", ["y=a"]),
        ("So $$ 2y = 2a $$ It follows that $y = a$.", []),
        ("So $$ 2y = 2a $$ and this peaks at $y = a$.", []),
        ("It is tempting to write $$ y = a $$ We get $$ 2y = 2a $$", []),
        ("We will show that $$ y + b = a $$ We get $$ 2y = 2a $$", []),
        ("If $y = a$, then $$ 2y = 2a $$", ["y=a"]),
        ("If $y = a$, this is easy. In general, $$ 2y = 2a $$", []),
        (r"$$ x = \underbrace{y}_{=0} + a $$", ["y=0"]),
    ],
)
def test_visible_facts(get_facts, document, expected):
    assert get_facts(document) == expected


def test_side_condition_is_a_premise_of_its_row_only(bind_steps):
    first, _, second = bind_steps(r"$$ \begin{aligned} y &= a \quad \text{if } y > b \\ 2y &= 2a \end{aligned} $$")
    assert (repr(first.premises), second.premises) == ("(relation[>](y, b),)", ())


def test_later_row_is_no_fact(bind_steps):
    first, second = bind_steps(r"$$ \begin{aligned} a &= b + c \\ c &= a - b \end{aligned} $$")
    assert (len(first.facts), len(second.facts)) == (0, 1)


THEOREM = r"""
\begin{theorem} Let $A$ be symmetric and $y = a$. Then \[ y + b = c \] \end{theorem}
\begin{proof} We get \[ y + b + A = c + A \] \end{proof}
Later, \[ y + A = c \]
"""


def test_proof_has_the_hypotheses_but_not_the_claim(bind_steps):
    claim, proof, later = bind_steps(THEOREM, "page.tex")
    assert [repr(fact.left) for fact in proof.facts] == ["y"]
    assert [fact.step_id for fact in claim.proof_facts] == [proof.step_id]
    assert proof.symbols.has_predicate(make_name("A"), "symmetric")
    assert not later.symbols.has_predicate(make_name("A"), "symmetric")
    assert [(fact.step_id, fact.is_local) for fact in later.facts] == [(claim.step_id, True)]


@pytest.mark.parametrize(
    ("between", "expected"),
    [
        ("Now suppose that $A$ is invertible.", True),
        ("\n\n# Next\n\n", True),
        ("Now let $A$ be any matrix.", False),
        ("\n\n# Next\n\n$$ 1 = 1 $$\n\n# Another\n\n", False),
    ],
)
def test_declaration_is_shadowed_or_expires(bind_steps, between, expected):
    step = bind_steps(f"# First\n\nLet $A$ be symmetric. $$ 1 = 1 $$\n{between} Then $$ A^T = A $$")[-1]
    assert step.symbols.has_predicate(make_name("A"), "symmetric") == expected


def test_definition_keeps_its_declarations(bind_steps):
    sections = "\n\n# Next\n\n$$ 1 = 1 $$" * 3
    step = bind_steps(f"Let $A$ be symmetric and $$ f = x^T A x $$ {sections} So $$ 2 f = 0 $$")[-1]
    assert step.symbols.has_predicate(make_name("A"), "symmetric")


def test_comment_holds_throughout_its_section_only(bind_steps):
    steps = bind_steps("$$ x = x $$\n\n<!-- check: positive x -->\n\n$$ x = x $$\n\n# Next\n\n$$ x = x $$")
    assert [step.symbols.has_predicate(make_name("x"), "positive") for step in steps] == [True, True, False]


def test_display_that_starts_with_a_sign_continues_the_last(bind_steps):
    assert repr(bind_steps("$$ a = b $$ and this is $$ = c $$")[-1].left.tree) == "b"


def test_steps_are_plain_data(bind_steps):
    steps = bind_steps(THEOREM, "page.tex")
    assert {*pickle.loads(pickle.dumps(steps))} == {*steps} == {*bind_steps(THEOREM, "page.tex")}


@pytest.mark.slow
def test_binding_work_is_linear(bind_steps):
    def count_calls(count):
        document = "".join(f"Let $x_{{{n}}} > 0$, so $$ y = x_{{{n}}}^T A y + {n} $$\n\n" for n in range(100, count))
        with cProfile.Profile() as profile:
            assert len(bind_steps(document)[-1].facts) <= 80
        return sum(entry.callcount for entry in profile.getstats())

    assert count_calls(500) < 7 * count_calls(200)


@pytest.mark.parametrize(("equation", "op"), [("w^{t+1} = w^t - g^t", "name"), ("w^{t+1} = w w^t", "pow")])
def test_superscript_counts_iterations_only_in_an_update(bind_steps, equation, op):
    assert bind_steps(f"$$ {equation} $$")[0].left.tree.op == op
