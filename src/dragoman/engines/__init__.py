"""What runs a network: ids in, hypotheses with scores and attention out."""
