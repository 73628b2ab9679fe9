"""The intermediate representation: terms, claims and results."""
