"""Rewriting a step with the facts in scope until it holds."""
