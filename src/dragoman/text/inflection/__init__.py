"""The forms that a word or a phrase takes: its plural, its cases, its conjugation."""
