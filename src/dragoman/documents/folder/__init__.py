"""Translating a whole folder, and on a later run only what has changed (docs/updating.md)."""
