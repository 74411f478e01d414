"""The three model families, as pure PyTorch modules that do no I/O."""
