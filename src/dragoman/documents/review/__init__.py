"""Any document's way to a reviewer's CAT tool and back, as XLIFF (docs/documents.md)."""
