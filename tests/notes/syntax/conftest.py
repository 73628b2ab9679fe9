import pytest

from checker.notes.syntax.chains import read_chains
from checker.notes.syntax.expressions import TreeBuilder
from checker.notes.syntax.grammar import parse_side
from checker.notes.syntax.lexer import scan_tokens
from checker.notes.syntax.usage import SymbolUsage


@pytest.fixture
def build_tree():
    """Return the tree of `latex`, which is one side. The sides of `context` count for the usage of letters."""

    def build(latex, context="", flipped_ambiguities=()):
        [chain] = read_chains(scan_tokens(latex))
        [side] = map(parse_side, chain.sides)
        context_sides = [parse_side(tokens) for other in read_chains(scan_tokens(context)) for tokens in other.sides]
        usage = SymbolUsage()
        usage.record_sides([side, *context_sides], True)
        return TreeBuilder(usage, flipped_ambiguities).build_tree(side)

    return build
