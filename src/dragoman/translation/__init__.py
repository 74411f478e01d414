"""From text to checked text."""
