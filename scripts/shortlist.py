"""Make the list of the pieces that t5-small needs for French: python scripts/shortlist.py --data DIR

It holds each piece that stands in a French line of these corpora and not in its English line, and
all numbers and signs, since French writes 2.5 as 2,5.
"""

import argparse
from pathlib import Path

from dragoman.corpus.reader import open_corpus
from dragoman.engines.shortlist import FRENCH_PIECES
from dragoman.files import write_atomically
from dragoman.models.loading import load_model

# Those of `starter`, whose card credits them.
CORPORA = ["europarl/more", "europarl-old/train", "canada-law/train"] + [
    f"{name}/train" for name in ("europarl", "tatoeba-fr", "general-fr", "manuals-fr", "libreoffice-fr")
]

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="The corpora: see docs/development.md.")
    data, vocabulary = parser.parse_args().data, load_model("google-t5/t5-small").target
    needed = {number for number, piece in enumerate(vocabulary.pieces) if not any(map(str.isalpha, piece))}
    needed.add(vocabulary.end)
    for pair in open_corpus([data / name for name in CORPORA], "en", "fr"):
        needed |= set(vocabulary.encode(pair.target)) - set(vocabulary.encode(pair.source))
    write_atomically(FRENCH_PIECES, "".join(f"{piece}\n" for piece in vocabulary.pieces_of(sorted(needed))))
