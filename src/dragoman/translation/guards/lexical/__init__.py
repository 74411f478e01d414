"""The guards that need a lexicon: for capitals, rare words and names."""
