"""Evaluation: sampling inside the premises, ball arithmetic, quadrature and counterexamples."""

from checker.numeric.random_testing import RandomTester

__all__ = ["RandomTester"]
