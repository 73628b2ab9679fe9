"""Derivatives, integrals, series, limits and expectations."""
