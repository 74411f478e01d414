"""From a corpus and a budget to a model folder."""
