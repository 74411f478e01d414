"""Translating files and keeping their form: one small adapter a format, over text with inline marks."""
