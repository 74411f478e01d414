"""A Marian of OPUS-MT's size, with random weights."""

import json
import shutil
from pathlib import Path

from dragoman.files import atomic_folder
from speed.timing import HOME

TARGET = "zh"


def random_marian(data: Path) -> str:
    """A folder with the config and tokenizers of opus-mt-zh-en, turned round so that it reads English."""
    real, folder = data / "opus-mt/opus-mt-zh-en", HOME / "random-marian"
    if not folder.exists():
        import torch
        from transformers import MarianConfig, MarianMTModel

        torch.manual_seed(0)
        model = MarianMTModel(MarianConfig.from_pretrained(real))
        model.final_logits_bias[0, model.config.eos_token_id] = -100  # Only the length limit ends a sentence.
        with atomic_folder(folder) as draft:
            model.save_pretrained(draft)
            shutil.copyfile(real / "vocab.json", draft / "vocab.json")
            shutil.copyfile(real / "target.spm", draft / "source.spm")
            shutil.copyfile(real / "source.spm", draft / "target.spm")
            languages = {"source_lang": "en", "target_lang": TARGET}
            (draft / "tokenizer_config.json").write_text(json.dumps(languages))
    return str(folder)
