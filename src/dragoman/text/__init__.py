"""Bytes, languages, sentences, words and subwords."""
