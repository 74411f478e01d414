"""`dragoman evaluate`"""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from dragoman.cli.options import (
    MODEL_HELP,
    Beam,
    Columns,
    Corpora,
    Device,
    Encoding,
    Engine,
    From,
    Json,
    Raw,
    Threads,
    To,
)

if TYPE_CHECKING:
    from dragoman.evaluation.results import Evaluation


def evaluate(
    corpus: Corpora,
    models: Annotated[
        list[str], Option("--model", "-m", metavar="MODEL", help=f"{MODEL_HELP} Repeat to compare.")
    ],
    source: From = None,
    target: To = None,
    as_json: Json = False,
    report: Annotated[
        Path | None, Option(metavar="PAGE.html", help="Also write a page that compares the models.")
    ] = None,
    save: Annotated[
        Path | None, Option(metavar="DIR", help="Also write each model's translations to this new folder.")
    ] = None,
    beam: Beam = None,
    engine: Engine = "auto",
    raw: Raw = False,
    device: Device = "auto",
    threads: Threads = None,
    columns: Columns = None,
    encoding: Encoding = None,
) -> None:
    """Score models with BLEU and chrF, and test whether they really differ."""
    from dragoman.evaluation.evaluate import evaluate as run

    results = run(
        corpus,
        models,
        source,
        target,
        report=report,
        save=save,
        beam=beam,
        engine=engine,
        raw=raw,
        threads=threads,
        device=device,
        columns=columns,
        encoding=encoding,
    )
    print(
        "\n".join(json.dumps(one.to_json(), ensure_ascii=False) for one in results)
        if as_json
        else _table(results)
    )


def _table(results: "list[Evaluation]") -> str:
    width = max(len("Model"), *(len(result.model) for result in results))
    lines = [f"{'Model':<{width}}  {'BLEU [95% interval]':<28}  {'chrF [95% interval]':<28}  Sentences/s"]
    for one in results:
        bleu, chrf = (
            _cell(one.bleu, one.bleu_interval, one.bleu_p_value),
            _cell(one.chrf, one.chrf_interval, one.chrf_p_value),
        )
        lines.append(
            f"{one.model:<{width}}  {bleu:<28}  {chrf:<28}  {one.sentences_per_second:.1f} ({one.engine})"
        )
    lines += ["", f"BLEU signature: {results[0].signature}", f"chrF signature: {results[0].chrf_signature}"]
    if len(results) > 1:
        lines += [
            f"p: paired bootstrap against {results[0].model}; below 0.05, chance is an unlikely cause.",
            "It counts chance in either direction, so it is about twice that of sacreBLEU's --paired-bs.",
        ]
    if results[0].raw:
        lines.append("Raw output: no sentence splitting, checks or repairs.")
    return "\n".join(lines)


def _cell(score: float, interval: tuple[float, float], p: float | None) -> str:
    return f"{score:.2f} [{interval[0]:.1f}, {interval[1]:.1f}]" + ("" if p is None else f" p={p:.3f}")
