"""The parser of LaTeX mathematics. It reads no prose and infers no types.

1. `lexer.scan_tokens` splits the source into tokens with spans.
2. `chains.read_chains` normalizes the tokens, and splits them at relation signs into the sides of chains.
3. `grammar.parse_side` finds the brackets, scripts and separators of one side.
4. `usage.SymbolUsage` records how the sides of a section use each letter.
5. `expressions.TreeBuilder.build_tree` turns one side into a `tree.Node`.

Steps 3 and 5 raise `errors.ParseError` for that side alone.
"""
