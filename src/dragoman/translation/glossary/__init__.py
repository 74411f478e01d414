"""The user's terms: reading them, finding them in a text, and saying what must stand for each."""
