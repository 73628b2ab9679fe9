import pytest

from checker import Derivation, det, log, matrix, positive, real, size, tr
from checker.audit.repair import repair

x, y, p = real("x"), real("y"), positive("p")
Q = matrix("Q", size("n"), size("n"), "positive_definite")


def find_repair(statement):
    derivation = Derivation("1", "Repair")
    derivation.holds(statement)
    formula = repair(derivation.assertions[0], ())
    return formula and formula.text


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        (x**2 + y**2 >= 0.51 * (x + y) ** 2, x**2 + y**2 >= 0.5 * (x + y) ** 2),
        (x * y <= 0.49 * (x**2 + y**2), x * y <= 0.5 * (x**2 + y**2)),
        (p + 1 / p >= 3, p + 1 / p >= 2),
        (log(p) >= 1 + 1 / p, log(p) >= 1 - 1 / p),
        (log(p) <= 1 - p, log(p) <= -(1 - p)),
        (((x + y) ** 2).eq(x**2 - 2 * x * y + y**2), ((x + y) ** 2).eq(x**2 + 2 * x * y + y**2)),
    ],
)
def test_the_nearest_repair_is_offered(statement, expected):
    assert find_repair(statement) == str(expected)


def test_a_repair_that_holds_by_signs_alone_is_not_offered():
    assert find_repair(tr(Q) / 50 >= log(1 / det(Q))) is None
