"""Writing a model for other programs to run."""
