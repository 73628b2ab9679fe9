"""The kind and the shape of each symbol of a formula."""
