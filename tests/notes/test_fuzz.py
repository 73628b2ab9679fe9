"""Seeded fuzzing. NOTES_FUZZ=20000 runs it for longer."""

import os
import random
import re
from pathlib import Path

import pytest

from checker.notes.checking import check_file
from checker.notes.records import VERDICTS

ROUNDS = int(os.environ.get("NOTES_FUZZ", 250))
SEEDS = [
    r"\sum_{i=1}^{n} (x_i - \bar{x})^2 = x^T x - n \bar{x}^2 \le \|x\|^2, \quad i = 1, \ldots, n",
    r"p(y|m) &= \int p(y|\theta,m) p(\theta|m) \, d\theta \\ &\propto \mathcal{N}(y; \mu, \Sigma^{-1})",
    r"\frac{\partial}{\partial A} \log |A| = \begin{pmatrix} a_{11} & \dots \\ b & c \end{pmatrix}^{-T}"
    r" = \nabla_A f(A)",
    r"\mathrm{E}[X | Y] = \left\{ \begin{array}{ll} {n \choose k} & \text{if } x < 0 \\"
    r" \lim_{t \to 0} e^t \end{array} \right.",
    r"X \sim \mathrm{Gam}(a, b) \Rightarrow \mathrm{Var}(X) = \left[ \sqrt[3]{x}! \right]_0^1"
    r" = \max_k \langle f'(k) \rangle",
]
PIECES = [re.findall(r"\\(?:begin|end)\{\w+\}|\\[a-zA-Z]+|\\.|\S", seed) for seed in SEEDS]


def mangled(chance):
    pieces = list(chance.choice(PIECES))
    for _ in range(chance.randint(1, 4)):
        start, other = chance.randrange(len(pieces) + 1), chance.choice(PIECES)
        taken = chance.randrange(len(other))
        pieces[start : start + chance.randint(0, 2)] = other[taken : taken + chance.randint(0, 3)]
    return " ".join(pieces)


@pytest.mark.slow
def test_mangled_mathematics_gets_a_verdict_and_harms_no_other_display():
    chance = random.Random(6)
    for _ in range(ROUNDS):
        latex = mangled(chance)
        page = f"Let ${mangled(chance)}$ be a vector. So\n\n$$\n{latex}\n$$\n\nThus\n\n$$ 2 + 2 = 4 $$\n"
        *_, first, last = check_file(Path("page.md"), buffers={Path("page.md"): page}).displays
        assert [step.verdict for step in last.steps] == ["proved"], page
        for step in first.steps:
            assert step.verdict in VERDICTS, page
            assert step.line == 4, page
            assert step.reason and "a bug in" not in step.reason, page
