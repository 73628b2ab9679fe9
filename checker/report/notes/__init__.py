"""The reporters of `check notes`: one module for each format, and the descriptions that they share."""
