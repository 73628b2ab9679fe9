"""Blocks to steps, each with the symbols, facts and hints that are in scope where it stands."""
