"""The facts that `dragoman info` prints."""

from typing import Any

from dragoman.files import StrPath
from dragoman.models.loading import load_model
from dragoman.training.folder import RECORD, RunFolder


def describe_model(name: StrPath) -> dict[str, Any]:
    model = load_model(name)
    folder, network = model.files[0].parent, model.config.network
    facts = {
        "model": model.name,
        "folder": str(folder),
        "format_version": model.config.format_version,
        "languages": model.describe_languages(most=1000),
        "architecture": network.arch,
        "network": network.model_dump(exclude={"arch"}, exclude_none=True),
        "weights": sum(array.size for array in model.read_weights().values()),
        "vocabulary": {"source": len(model.source), "target": len(model.target)},
        "max_source_tokens": model.config.max_source_tokens,
    }
    if folder.parent.name == "snapshots":  # Hugging Face's cache names each folder by its commit.
        facts["revision"] = folder.name
    if model.config.formality:
        facts["formality"] = model.config.formality
    if model.config.licence:
        facts["licence"] = model.config.licence
    if model.heads:
        chosen = "chosen" if model.chosen_heads else "guided" if model.guided_heads else "default"
        facts["alignment"] = model.heads.model_dump(mode="json", exclude={"format_version"}) | {
            "origin": chosen
        }
    if (folder / RECORD).exists():
        record = RunFolder(folder).read()
        facts["command"] = record.command
        facts["training"] = "unfinished"
        if outcome := record.outcome:
            facts["training"] = outcome.model_dump(include={"steps", "epochs", "seconds"})
            kept = outcome.kept_quality
            facts["validation"] = {
                "bleu": round(kept.bleu, 2),
                "chrf": round(kept.chrf, 2),
                "pairs": kept.pairs,
            }
    return facts
