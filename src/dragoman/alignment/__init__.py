"""From attention weights to word links."""
