"""Scores, their uncertainty, and comparisons of models."""
