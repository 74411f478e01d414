"""The files of Microsoft Office and LibreOffice, and what they have in common."""
