"""Dragoman's own model folder. It holds data only, so loading it runs none of its author's code."""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import TypeVar

import numpy as np
from pydantic import BaseModel, ValidationError

from dragoman.errors import DragomanError
from dragoman.files import atomic_path, write_atomically
from dragoman.models.config import FORMAT_VERSION, AlignmentHeads, ModelConfig
from dragoman.models.lexicon import Lexicon
from dragoman.models.model import Model, Weights, damaged
from dragoman.models.quantization import dequantized, quantized
from dragoman.networks.config import TransformerConfig
from dragoman.text.subwords import Vocabulary

log = logging.getLogger(__name__)

CONFIG = "dragoman.json"
WEIGHTS = "weights.safetensors"
PIECES = "vocabulary.json"
HEADS = "alignment.json"
LEXICON = "lexicon.json"
CARD = "README.md"

Record = TypeVar("Record", bound=BaseModel)


def save_model(model: Model, folder: Path, dtype: str = "float32") -> None:
    """The config goes last: a folder that has one has everything."""
    weights = model.read_weights()
    if dtype == "int8":
        write_tensors(folder / WEIGHTS, quantized(weights))
    else:
        write_tensors(folder / WEIGHTS, {n: array.astype(dtype, copy=False) for n, array in weights.items()})
    save_vocabularies(model.source, model.target, folder)
    if model.chosen_heads:
        write_record(folder / HEADS, model.chosen_heads)
    if model.read_lexicon:
        write_atomically(folder / LEXICON, model.read_lexicon().model_dump_json())
    write_record(folder / CONFIG, model.config.model_copy(update={"format_version": FORMAT_VERSION}))


def write_tensors(path: Path, arrays: Weights, metadata: dict[str, str] | None = None) -> None:
    """Straight to the disk, since the file's bytes would be one more copy of them all in memory."""
    from safetensors import SafetensorError
    from safetensors.numpy import save_file

    with atomic_path(path) as draft:
        try:
            save_file({name: np.asarray(array, order="C") for name, array in arrays.items()}, draft, metadata)
        except SafetensorError as error:
            raise OSError(str(error).rpartition(": ")[2]) from error


def remove_model(folder: Path) -> None:
    """The config goes first, for the same reason."""
    for name in (CONFIG, WEIGHTS, PIECES, HEADS, LEXICON, "source.spm", "target.spm"):
        (folder / name).unlink(missing_ok=True)


def save_vocabularies(source: Vocabulary, target: Vocabulary, folder: Path) -> None:
    write_atomically(folder / "source.spm", source.sentencepiece)
    write_atomically(folder / "target.spm", target.sentencepiece)
    pieces = {"source": source.pieces, "target": target.pieces}
    write_atomically(folder / PIECES, json.dumps(pieces, ensure_ascii=False))


def load_folder(folder: Path, name: str) -> Model:
    config = read_record(folder / CONFIG, ModelConfig, name)
    source, target = load_vocabularies(folder, name)
    files = (folder / WEIGHTS, folder / CONFIG, folder / PIECES)
    with reading(files[0], name):
        files[0].stat()
    heads = read_heads(folder / HEADS, config, name)
    announce_licence(name, config)
    weights = partial(_read_weights, files[0], name)
    path = folder / LEXICON
    lexicon = cache(partial(read_record, path, Lexicon, name)) if path.exists() else None
    return Model(
        name,
        config,
        source,
        target,
        weights,
        files,
        heads,
        folder / HEADS,
        read_lexicon=lexicon,
        has_house_style=True,
    )


def announce_licence(name: str, config: ModelConfig) -> None:
    if config.licence:
        log.warning("The licence of %s is %s.", name, config.licence)


def load_vocabularies(folder: Path, name: str) -> tuple[Vocabulary, Vocabulary]:
    with reading(folder / PIECES, name):
        listed = json.loads((folder / PIECES).read_bytes())
        pieces = listed["source"], listed["target"]
    return (
        read_vocabulary(folder / "source.spm", pieces[0], name),
        read_vocabulary(folder / "target.spm", pieces[1], name),
    )


def read_vocabulary(path: Path, pieces: list[str] | None, name: str) -> Vocabulary:
    with reading(path, name):
        if not (content := path.read_bytes()):
            raise ValueError("it is empty")
        return Vocabulary(content, pieces)


def read_heads(path: Path, config: ModelConfig, name: str) -> AlignmentHeads | None:
    if not path.exists():
        return None
    chosen, network = read_record(path, AlignmentHeads, name), config.network
    layers, heads = (
        (network.decoder_layers, network.heads) if isinstance(network, TransformerConfig) else (1, 1)
    )
    if chosen.layer >= layers or sorted(chosen.heads) != sorted(set(chosen.heads) & set(range(heads))):
        raise damaged(name, f"{path.name} names heads that the network does not have")
    return chosen


def write_record(path: Path, record: BaseModel) -> None:
    write_atomically(path, record.model_dump_json(indent=2) + "\n")


def read_record(path: Path, kind: type[Record], name: str) -> Record:
    """Read a JSON file that carries a `format_version`."""
    with reading(path, name):
        fields = json.loads(path.read_bytes())
        if fields["format_version"] > FORMAT_VERSION:
            raise DragomanError(
                f"{name} has format version {fields['format_version']}, and this Dragoman reads up to "
                f"{FORMAT_VERSION}.",
                "Upgrade Dragoman.",
            )
        return kind.model_validate(fields)


@contextmanager
def reading(path: Path, name: str) -> Iterator[None]:
    """Whatever goes wrong in reading a model's file is told as damage to that file."""
    try:
        yield
    except DragomanError:
        raise
    except FileNotFoundError as error:
        raise damaged(name, f"{path.name} is missing") from error
    except PermissionError as error:
        raise DragomanError(f"Cannot read {path}: permission denied.") from error
    except ValidationError as error:
        first = error.errors()[0]
        raise damaged(name, f"in {path.name}, {'.'.join(map(str, first['loc']))}: {first['msg']}") from error
    except KeyError as error:
        raise damaged(name, f"{path.name} lacks {error}") from error
    except Exception as error:  # Each parser has exceptions of its own.
        raise damaged(
            name, f"{path.name} cannot be read ({str(error).partition(chr(10))[0][:100]})"
        ) from error


def _read_weights(path: Path, name: str) -> Weights:
    from safetensors.numpy import load_file

    with reading(path, name):
        weights = dequantized(load_file(path, backend="pread"))
    if not all(np.isfinite(array).all() for array in weights.values()):
        raise damaged(name, f"{path.name} holds numbers that are not finite")
    return weights
