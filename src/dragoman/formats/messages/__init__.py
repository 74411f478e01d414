"""The files in which programs keep their messages, read as entries that know their place in the text."""
