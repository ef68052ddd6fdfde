"""Builds for other machines, and runs there."""
