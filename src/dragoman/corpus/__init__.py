"""Reading, cleaning and storing parallel text."""
