"""`evaluate --report`: one page that compares models."""

from collections.abc import Sequence

from dragoman.evaluation.analysis import LengthGroup, length_groups
from dragoman.evaluation.charts import Estimate, Scale, badge, interval_bar, length_chart, tone
from dragoman.evaluation.examples import Examples
from dragoman.evaluation.markup import Markup, tag
from dragoman.evaluation.results import Entrant, Evaluation, Sample
from dragoman.evaluation.scores import RESAMPLES, SIGNIFICANCE, Measurement, interval
from dragoman.explain.page import asset, language_pair, page


def report_page(sample: Sample, entrants: Sequence[Entrant]) -> str:
    parts = [
        *(tag("p.note", note) for note in sample.notes),
        _scores(entrants),
        _by_length(length_groups(sample.sources), entrants),
        Examples(sample, entrants).card(),
        _method(entrants[0].result),
    ]
    languages = language_pair(sample.source_language, sample.target_language)
    return page(
        name="Evaluation",
        subject=sample.name,
        facts=[sample.name, f"Pairs: {len(sample.sources):,}", languages],
        body="\n".join(parts),
        style=asset("report.css", "dragoman.evaluation"),
        script=asset("report.js", "dragoman.evaluation"),
    )


def _scores(entrants: Sequence[Entrant]) -> Markup:
    results = [entrant.result for entrant in entrants]
    columns = [
        [tag("th", badge(model), tag("bdi", one.model), scope="row") for model, one in enumerate(results)],
        _metric_cells([entrant.bleu for entrant in entrants]),
        _metric_cells([entrant.chrf for entrant in entrants]),
        _speed_cells(results),
    ]
    rows = [tag("tr", *cells, style=tone(model)) for model, cells in enumerate(zip(*columns, strict=True))]
    table = _table(["Model", "BLEU", "chrF", "Sentences a second"], rows)
    return tag("section.card", tag("h2", "Scores"), tag("p.verdict", *_verdict(entrants)), table, id="scores")


def _verdict(entrants: Sequence[Entrant]) -> list[str]:
    """The two highest are tested against each other, whichever model was named first."""
    best, *others = sorted(entrants, key=lambda entrant: -entrant.bleu.score)
    name = tag("b", best.result.model)
    if not others:
        return [name, f" scores {best.bleu.score:.1f} BLEU and {best.chrf.score:.1f} chrF."]
    second = others[0]
    lead, p = best.bleu.score - second.bleu.score, best.bleu.p_value(second.bleu)
    if not lead:
        return [name, " and ", tag("b", second.result.model), " have the same BLEU."]
    judged = "is unlikely to be chance" if p < SIGNIFICANCE else "may be chance"
    return [
        name,
        " leads ",
        tag("b", second.result.model),
        f" by {lead:.1f} BLEU, which {judged} (p = {p:.3f}).",
    ]


def _metric_cells(measurements: Sequence[Measurement]) -> list[Markup]:
    estimates = [Estimate(one.score, *interval(one.samples)) for one in measurements]
    scale = Scale.around(estimates)
    return [
        tag(
            "td",
            tag("b.figure", f"{estimate.score:.2f}"),
            tag("span.hint", f"{estimate.low:.1f} to {estimate.high:.1f}"),
            interval_bar(estimate, scale),
            _difference(one, measurements[0]) if one is not measurements[0] else "",
        )
        for one, estimate in zip(measurements, estimates, strict=True)
    ]


def _difference(one: Measurement, first: Measurement) -> Markup:
    p = one.p_value(first)
    words = f"{one.score - first.score:+.2f} against model 1, p = {p:.3f}".replace("-", "−")
    return tag("p.hint.significant" if p < SIGNIFICANCE else "p.hint", words)


def _speed_cells(results: Sequence[Evaluation]) -> list[Markup]:
    fastest = max(one.sentences_per_second for one in results)
    return [
        tag(
            "td",
            tag("b.figure", f"{one.sentences_per_second:,.1f}"),
            tag("span.hint", f"{one.engine}, beam {one.beam}"),
            tag("div.speed", style=f"--part: {one.sentences_per_second / fastest:.1%}"),
        )
        for one in results
    ]


def _by_length(groups: Sequence[LengthGroup], entrants: Sequence[Entrant]) -> Markup:
    models = [[_estimate(entrant.bleu, group) for group in groups] for entrant in entrants]
    rows = [
        tag(
            "tr",
            tag("th", group.label, scope="row"),
            tag("td.hint", f"{len(group.sentences):,}"),
            *(tag("td", f"{estimate.score:.1f}") for estimate in estimates),
        )
        for group, *estimates in zip(groups, *models, strict=True)
    ]
    chart = length_chart([group.label for group in groups], models)
    table = _table(["Words", "Pairs", *map(badge, range(len(models)))], rows)
    key = [tag("span", badge(model), tag("bdi", one.result.model)) for model, one in enumerate(entrants)]
    title = tag("h2", "BLEU by source length")
    return tag("section.card", title, tag("p.key", *key), tag("div.beside", chart, table), id="lengths")


def _estimate(bleu: Measurement, group: LengthGroup) -> Estimate:
    return Estimate(bleu.of(group.sentences), *interval(bleu.resampled(group.sentences)))


def _table(headings: Sequence[str], rows: Sequence[Markup]) -> Markup:
    head = tag("thead", tag("tr", *(tag("th", heading, scope="col") for heading in headings)))
    return tag("div.scrolls", tag("table", head, tag("tbody", *rows)))


def _method(result: Evaluation) -> Markup:
    return tag(
        "footer.hint",
        tag(
            "p",
            f"Ranges are 95% confidence intervals, and p is by paired bootstrap, on {RESAMPLES:,} resamples.",
        ),
        tag(
            "p",
            "sacreBLEU's signatures: BLEU ",
            tag("code", result.signature),
            ", chrF ",
            tag("code", result.chrf_signature),
        ),
    )
