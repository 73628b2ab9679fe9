"""A syntax tree and one interpretation to a term of the engine."""
