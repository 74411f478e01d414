"""Argument parsing and printing; no logic."""
