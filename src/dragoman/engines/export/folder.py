"""`dragoman.export`: a folder that CTranslate2 and SentencePiece use with no Dragoman installed."""

from importlib.util import find_spec
from pathlib import Path

from dragoman.errors import DragomanError
from dragoman.files import StrPath, atomic_folder, check_writable_folder
from dragoman.models.loading import load_model
from dragoman.models.model import Model, filled_in

_NOTE = """# A translation model for CTranslate2

It translates {directions}, one sentence at a time, of at most {longest} pieces. The weights are in int8.

    pip install ctranslate2 sentencepiece

Then, in this folder:

```python
import ctranslate2
import sentencepiece

translator = ctranslate2.Translator(".")
source = sentencepiece.SentencePieceProcessor(model_file="source.spm")
target = sentencepiece.SentencePieceProcessor(model_file="target.spm")

lead = {lead!r}
forced = {forced!r}
pieces = lead + source.encode("Where is the station?", out_type=str) + ["</s>"]
[result] = translator.translate_batch([pieces], [forced], beam_size=4, max_decoding_length=1024)
best = result.hypotheses[0][len(forced) :]
print(target.decode(best).replace("▁", " ").strip())
```

Give it text in Unicode NFC with plain spaces. It does not split sentences or check its output.
"""


def export(model: StrPath, output: StrPath) -> None:
    """Write a Transformer into `output`, which must be new or empty."""
    folder, loaded = Path(output), load_model(model)
    if (arch := loaded.config.network.arch) != "transformer":
        cause = f"{loaded.name} is a recurrent model ({arch}), and CTranslate2 runs only Transformers."
        raise DragomanError(cause, "Only those can be exported.")
    if find_spec("ctranslate2") is None:
        raise DragomanError(
            "Exporting needs CTranslate2.", 'In the Dragoman folder, run: pip install ".[export]"'
        )
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise DragomanError(
            f"{folder} holds something already, and is left alone.", "Choose a new or empty folder."
        )
    check_writable_folder(folder.parent, folder)

    from dragoman.engines.export.ctranslate2_format import convert

    with atomic_folder(folder) as draft:
        convert(loaded, draft)
        (draft / "source.spm").write_bytes(loaded.source.sentencepiece)
        (draft / "target.spm").write_bytes(loaded.target.sentencepiece)
        (draft / "README.md").write_text(_usage_note(loaded), encoding="utf-8")


def _usage_note(model: Model) -> str:
    config = model.config
    examples = config.directions or model.covering("en", "fr") or model.covering(None, None)[:1]
    directions = [filled_in(one, one.source or "en", one.target or "fr") for one in examples]
    leads = {one.target: model.source.pieces_of(model.frame(one).lead) for one in directions}
    frame = model.frame(directions[0])
    note = _NOTE.format(
        directions=model.describe_languages(),
        longest=config.max_source_tokens,
        lead=model.source.pieces_of(frame.lead),
        forced=model.target.pieces_of(frame.forced),
    )
    if config.licence:
        note += f"\nIts licence is {config.licence}.\n"
    if config.language_tags:
        note += "\n`lead` holds the tag of the source language, and `forced` that of the target:\n\n"
        note += "".join(f"- {code}: `{tag}`\n" for code, tag in _tags_in_use(model).items())
    elif any(leads.values()):
        note += "\n`lead` chooses the target language:\n\n"
        note += "".join(f"- {code}: `{lead}`\n" for code, lead in leads.items())
    return note


def _tags_in_use(model: Model) -> dict[str, str]:
    directions = model.config.directions
    own = {str(one.source): one.tag for one in directions} | {
        str(one.target): one.target_tag for one in directions
    }
    return own or model.config.language_tags
