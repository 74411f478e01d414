"""Reading a textual document, and writing its translation in an encoding that can hold it."""

import io
import re

from dragoman.formats.document import Original
from dragoman.text.decoding import Decoder


class TextFile:
    def __init__(self, original: Original, declared: str | None = None) -> None:
        """`declared` is the encoding that the file itself names, if any."""
        self._original, data = original, original.data
        decoder = Decoder(original.name, original.encoding, declared)
        self.text = decoder.decode(data)
        self.encoding, self._bom = decoder.encoding or "utf-8", decoder.bom
        self._is_certain = not decoder.is_guess
        if "\0" in self.text:
            raise original.refuse("it is a binary file, not text.")
        first_end = re.search(r"\r\n?|\n", self.text)
        self.line_end = first_end[0] if first_end else "\n"

    def fits(self, text: str) -> bool:
        """Whether the file's own encoding will do. A guess may be wrong about letters that it never saw."""
        if not self._is_certain:
            return all(character.isascii() for character in set(text) - set(self.text))
        try:
            text.encode(self.encoding)
        except UnicodeEncodeError:
            return False
        return True

    def encode(self, text: str) -> bytes:
        if self.fits(text):
            return self._bom + text.encode(self.encoding)
        self._original.warn(
            "", f"The original is in {self.encoding}, but the translation is written in UTF-8."
        )
        return text.encode()

    def encode_with_references(self, text: str) -> bytes:
        """For markup, which can spell any character by its number."""
        return self._bom + text.encode(self.encoding, "xmlcharrefreplace")


def split_lines(text: str) -> list[str]:
    """Lines with their ends. Unlike str.splitlines, this does not cut at U+2028 or a form feed."""
    return io.StringIO(text, newline="").readlines()
