"""CommonMark, with tables and strikethrough."""
