"""Runs TaskVine's real manager for clustersim."""
