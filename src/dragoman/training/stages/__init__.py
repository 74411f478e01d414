"""Runs in rounds: each round draws its own text, cuts it anew, and may back-translate some more."""
