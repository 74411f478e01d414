"""Arguments that several commands share, each declared once."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dragoman.errors import DragomanError

Corpora = Annotated[
    list[Path],
    Argument(
        metavar="CORPUS...",
        help="Files of pairs, or stems: data/train means data/train.en and data/train.fr.",
    ),
]
From = Annotated[str | None, Option("--from", metavar="LANG", help="Source language, such as en.")]
To = Annotated[str | None, Option("--to", metavar="LANG", help="Target language, such as fr or pt-BR.")]
Columns = Annotated[
    str | None,
    Option(metavar="SOURCE,TARGET", help="The two columns to read, by header or by number from 1."),
]
Encoding = Annotated[str | None, Option(metavar="NAME", help="The input's encoding, such as cp1252.")]
MODEL_HELP = "A model folder, a Hugging Face name, or starter."
Model = Annotated[str | None, Option("--model", "-m", metavar="MODEL", help=MODEL_HELP)]
Threads = Annotated[int | None, Option(metavar="N", help="Threads to use.", show_default="all usable cores")]
Device = Annotated[
    str, Option(metavar="auto|cpu|cuda|mps", help="The processor. auto takes a GPU if it can.")
]
Beam = Annotated[
    int | None, Option(metavar="N", help="Beam width; 1 is greedy.", show_default="4, or 2 for a large model")
]
Engine = Annotated[str, Option(metavar="auto|native|torch", help="What runs the network.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object a line.")]
Raw = Annotated[
    bool, Option("--raw", help="The model's bare output: no sentence splitting, checks or repairs.")
]


def only_one(files: list[Path] | None, flag: str) -> Path | None:
    """Of an option given twice, the parser would keep the last, and drop a file without a word."""
    if files and len(set(files)) > 1:
        raise DragomanError(
            f"{flag} takes one file, and was given {', '.join(map(str, files))}.",
            "Run the command once for each, or join them into one.",
        )
    return files[0] if files else None
