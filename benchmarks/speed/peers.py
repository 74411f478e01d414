"""The peers' commands. Converting a model is done beforehand, and is not timed."""

import re
import sys
from pathlib import Path

from common import DRAGOMAN

from dragoman.engines.native.store import digest
from dragoman.engines.request import Search
from dragoman.files import atomic_folder
from dragoman.models.hub import cached_folder
from dragoman.models.loading import load_model
from speed.timing import HOME, STARTER, Command, program

# One variable for Dragoman, one for CTranslate2's own kernels, and one for each library of its products.
AVX2_ALONE = {
    "DRAGOMAN_KERNELS": "avx2",
    "CT2_FORCE_CPU_ISA": "AVX2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
}


def ctranslate2(name: str, target: str = "fr") -> Command:
    """In int8, at the beam that Dragoman would choose. tuning.py adds its batch size and threads."""
    model = load_model(name)
    stamps = [(file.stat().st_size, file.stat().st_mtime_ns) for file in model.files]
    if not (folder := HOME / "converted" / f"{Path(name).name}-{digest(stamps)}").exists():
        _convert(name, folder)
    return _peer("ctranslate2", folder, name, target, Search.checked(model=model).beam)


def transformers(name: str, beam: int, batch: int) -> Command:
    """In fp32, on batches of lines sorted by length. It is given the folder, so it asks no server."""
    load_model(name)
    return _peer("transformers", cached_folder(name), name, "fr", beam).plus("--batch", batch)


def check_held_to_avx2(command: Command) -> None:
    """Asks CTranslate2's libraries, as they multiply, which instructions they use."""
    said = command.plus(ONEDNN_VERBOSE=1, MKL_VERBOSE=1).run(["Yes."]).out
    used = re.findall(r"cpu,isa:(.*)", said) + re.findall(r"MKL_VERBOSE .* architecture (.*)", said)
    if not used or any("AVX2" not in one or re.search("512|VNNI|Boost", one) for one in used):
        raise RuntimeError(f"CTranslate2 is not held to AVX2. Its libraries report {used}.")


def _peer(peer: str, folder: Path, name: str, target: str, beam: int) -> Command:
    model = load_model(name)
    HOME.mkdir(parents=True, exist_ok=True)
    (pieces := HOME / f"{Path(name).name}.spm").write_bytes(model.source.sentencepiece)
    prompt = model.direction("en", target).prompt
    return program("peer_program.py", peer, folder, pieces, "--prompt", prompt, "--beam", beam)


def _convert(name: str, folder: Path) -> None:
    """A published model goes through CTranslate2's own converter."""
    if name == STARTER or Path(name).is_dir():
        Command([*DRAGOMAN, "export", name, "-o", folder]).run()
        return
    converter = [sys.executable, "-m", "ctranslate2.converters.transformers", "--model", cached_folder(name)]
    with atomic_folder(folder) as draft:
        Command([*converter, "--output_dir", draft, "--quantization", "int8", "--force"]).run()
