"""Finishing a translation that the user has begun."""
