"""TMX, in which CAT tools exchange translation memories."""
