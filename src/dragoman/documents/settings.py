"""All that decides the machine's text besides its source, as a digest that is the same on any computer."""

from collections.abc import Sequence
from pathlib import Path

from dragoman.files import fingerprint
from dragoman.formats.update import digest
from dragoman.translation.options import Options

_WITHOUT_EFFECT = ("confidence", "align", "n_best", "summary", "known")
_MEGABYTES_OF_A_MODEL = 4  # Training changes every weight, so a sample tells two models apart.


def digest_of_settings(
    route: Sequence[str], options: Options, consulted: Sequence[Path], *others: str | None
) -> str:
    """`route` names the models, and `consulted` the files of the glossary and the memories."""
    models = [
        [fingerprint(path, _MEGABYTES_OF_A_MODEL) for path in sorted(Path(name).glob("*.safetensors"))]
        or name
        for name in route
    ]
    usual = vars(Options())
    chosen = {
        name: value
        for name, value in vars(options).items()
        if name not in (*_WITHOUT_EFFECT, "memory", "glossary") and value != usual[name]
    }
    terms = options.glossary if isinstance(options.glossary, dict | tuple) else None
    return digest(ascii((models, chosen, terms, list(map(fingerprint, consulted)), others)))
