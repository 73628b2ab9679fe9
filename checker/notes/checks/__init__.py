"""The verdict on each step: premises, confirmation, and the diagnosis of a failure."""
