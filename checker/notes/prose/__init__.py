"""Sentences to declarations, facts and hints. No other package reads English."""
