import pytest


@pytest.mark.parametrize(
    ("before", "after", "hint", "expected"),
    [
        ("A common mistake is to write", "", "said-wrong", True),
        ("One might write", "but this is wrong.", "said-wrong", True),
        ("The loss of a wrong prediction is", "", "said-wrong", False),
        ("The number of incorrect labels is", "", "said-wrong", False),
        ("Dropping constants,", "", "constants-dropped", True),
        ("For a constant $c$,", "", "constants-dropped", False),
        ("Setting the derivative to zero gives", "", "set-to-zero", True),
        ("We get", r"for some $\xi$.", "said-existential", True),
        ("We define", "", "said-definition", True),
        ("By definition, we get", "", "said-definition", False),
        ("For all inputs,", "", "aside", False),
        ("Daraus folgt", "", "unparsed-prose", True),
    ],
)
def test_hint(bind_steps, before, after, hint, expected):
    [step] = bind_steps(f"{before} $$ a = b $$ {after}")
    assert (hint in step.hints) == expected


@pytest.mark.parametrize(("lead", "role"), [("Let", "given"), ("Hence", "derived"), ("We will show that", "claim")])
def test_role(bind_steps, lead, role):
    assert bind_steps(f"{lead} $$ a = b $$")[0].role == role
