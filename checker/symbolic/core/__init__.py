"""The proof context, the rule registry and the `Sign` enum. Imports no rule package."""
