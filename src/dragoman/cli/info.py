"""`dragoman info`"""

import json
from typing import Annotated

from typer import Argument

from dragoman.cli.options import MODEL_HELP, Json


def info(model: Annotated[str, Argument(metavar="MODEL", help=MODEL_HELP)], as_json: Json = False) -> None:
    """Describe a model: its languages, its network, and how it was trained."""
    from dragoman.training.description import describe_model

    facts = describe_model(model)
    if as_json:
        print(json.dumps(facts, ensure_ascii=False))
        return
    if alignment := facts.get("alignment"):  # People count from 1, as the explorer does, and JSON from 0.
        alignment |= {"layer": alignment["layer"] + 1, "heads": [head + 1 for head in alignment["heads"]]}
    for name, value in facts.items():
        if isinstance(value, dict):
            value = ", ".join(f"{key}={part}" for key, part in value.items())
        print(f"{name.replace('_', ' '):<18} {f'{value:,}' if isinstance(value, int) else value}")
