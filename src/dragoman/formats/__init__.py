"""Every file format, listed in `registry.py`: read as a document, as pairs, or both."""
