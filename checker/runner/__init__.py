"""Runs tasks in worker processes, with resource limits and a cache of results."""
