"""OpenDocument: the texts, presentations and spreadsheets of LibreOffice."""
