"""Models behind HTTP: the API that LibreTranslate clients speak, and a web page."""
