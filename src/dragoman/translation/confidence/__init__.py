"""How far a translation can be trusted, and where to look (docs/translating.md)."""
