"""Integrals, series and limits. Errors are estimated, and an unreliable estimate raises an exception."""
