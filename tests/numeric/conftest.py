import pytest
from sympy import Eq

from checker import verify


@pytest.fixture
def verify_numerically():
    """The result of evaluation alone. A pair stands for an equation."""

    def verify_claim(claim, *given, **options):
        statement = Eq(*claim, evaluate=False) if isinstance(claim, tuple) else claim
        return verify(statement, given=list(given), prove=False, **options)

    return verify_claim
