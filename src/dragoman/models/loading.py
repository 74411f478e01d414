"""From what the user calls a model to the model."""

import logging
import re
from dataclasses import replace
from pathlib import Path

from dragoman.errors import DragomanError
from dragoman.files import StrPath
from dragoman.machine import cache_folder
from dragoman.models.checkpoint import CHECKPOINT_CONFIG
from dragoman.models.config import Direction
from dragoman.models.folder import CONFIG, HEADS, WEIGHTS, load_folder, read_heads
from dragoman.models.model import Model

log = logging.getLogger(__name__)

STARTER = "starter"
_PART = r"\w(?:[\w.-]{0,94}\w)?"
_REVISION = r"(?:@\w[\w./-]{0,99})?"
_HUB_NAME = re.compile(rf"(?!.*(?:--|\.\.)){_PART}/{_PART}{_REVISION}", re.ASCII)
_SHORT_T5_NAME = re.compile(r"t5-(?:small|base|large|3b|11b)")


def load_model(name: StrPath) -> Model:
    """`name` is "starter", a model folder, or a Hugging Face name, with or without @revision."""
    if name == STARTER:
        return replace(
            load_folder(Path(__file__).parents[1] / STARTER, STARTER), heads_file=None, has_house_style=False
        )
    path = Path(name).expanduser()
    if path.is_dir():
        return _load(path, str(name), path / HEADS)
    if path.exists():
        raise DragomanError(f"{name} is a file, and a model is a folder.", "Name the folder that holds it.")
    if isinstance(name, str) and _SHORT_T5_NAME.fullmatch(name):
        return load_from_hub(f"google-t5/{name}")
    if isinstance(name, str) and _HUB_NAME.fullmatch(name):
        return load_from_hub(name)
    raise DragomanError(
        f"There is no model {name}.", "Name a model folder, a Hugging Face model (owner/name), or starter."
    )


def load_from_hub(name: str) -> Model:
    from dragoman.models.catalogue import caution
    from dragoman.models.hub import cached_folder, download, split_name

    repository, _ = split_name(name)
    if warning := caution(repository):
        log.warning("%s", warning)
    heads_file = cache_folder() / "alignment" / f"{name.replace('/', '--')}.json"
    model = _load(cached_folder(name) or download(name), repository, heads_file)
    return replace(
        _with_listed_directions(model),
        name=name,
        chosen_heads=read_heads(heads_file, model.config, name) or model.chosen_heads,
        heads_file=heads_file,
    )


def local_models() -> set[str]:
    """Those of the models that a route may hold which need no network."""
    from dragoman.models.catalogue import OPUS_OWNER, listings
    from dragoman.models.hub import downloaded

    return {STARTER} | downloaded((OPUS_OWNER, *listings()))


def _with_listed_directions(model: Model) -> Model:
    """OPUS-MT's files say neither which languages a group holds, nor which of a language's tags is best."""
    from dragoman.models.catalogue import OPUS_OWNER, listings

    listing = listings().get(model.name)
    if listing is None or not model.name.startswith(OPUS_OWNER):
        return model
    own = model.config.directions
    listed = [
        Direction(source=source, target=target, tag=tag)
        for source in listing.sources
        for target, tag in listing.targets.items()
        if any(one.tag == tag for one in own)
    ]
    directions = tuple(dict.fromkeys([*listed, *own]))
    return replace(model, config=model.config.model_copy(update={"directions": directions}))


def _load(folder: Path, name: str, heads_file: Path) -> Model:
    if (folder / CONFIG).exists() or (folder / WEIGHTS).exists():
        return load_folder(folder, name)
    if (folder / "model.bin").exists() and not (folder / "model.safetensors").exists():
        raise DragomanError(f"{name} is a CTranslate2 export.", "Name the model that it was made from.")
    if (folder / CHECKPOINT_CONFIG).exists():
        from dragoman.models.importing import import_checkpoint

        return import_checkpoint(folder, name, heads_file)
    raise DragomanError(f"{name} holds no model: it has neither {CONFIG} nor {CHECKPOINT_CONFIG}.")
