"""Models on disk: the folder, its config, and checkpoints from elsewhere."""
