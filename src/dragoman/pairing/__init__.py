"""Making a memory from old translations: which sentences of two documents translate each other."""
