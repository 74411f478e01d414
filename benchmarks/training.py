"""BLEU against wall-clock time on Multi30k, English to French: Dragoman, Eole and JoeyNMT (docs/speed.md).

Every finished run is kept in benchmarks/runs/training, so the same command goes on where it stopped.
"""

import argparse
import statistics
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

from common import RUNS, kept, machine, matrix_product_rate, print_table, spread
from matplotlib.figure import Figure
from training_peers import BEAM, Contender, Eole, JoeyNMT
from training_runs import train_and_score

from dragoman.machine import usable_cores

RESULTS = RUNS / "training"
OWN_RUNS = {  # The architecture and precision, then seconds and repeats. fp32 is forced where bf16 is native.
    "Dragoman": ("transformer", "auto", {60: 2, 120: 1, 300: 1}),
    "Dragoman, Bahdanau": ("bahdanau", "auto", {300: 1}),
    "Dragoman, fp32": ("transformer", "fp32", {60: 1, 300: 1}),
}
PEER_SECONDS = {Eole: (60, 120, 300, 1200), JoeyNMT: (60, 300)}
STYLES = {
    "Dragoman": ("#0072b2", "o-"),
    "Dragoman, fp32": ("#56b4e9", "v--"),
    "Dragoman, Bahdanau": ("#cc79a7", "D"),
    "Eole": ("#d55e00", "s-"),
    "JoeyNMT": ("#009e73", "^-"),
}


def own_run(corpus, arch, precision, seconds, seed):
    folder = RESULTS / f"{arch}-{precision}-{seconds}s-{seed}"
    options = "--arch", arch, "--time", f"{seconds}s", "--seed", seed
    return train_and_score(folder, corpus, *options, "--set", f"training.precision={precision}")


def own_runs(corpus, precisions):
    """For each system and budget, its runs."""
    return {
        (name, seconds): [own_run(corpus, arch, precision, seconds, seed + 1) for seed in range(repeats)]
        for name, (arch, precision, budgets) in OWN_RUNS.items()
        if precision in precisions
        for seconds, repeats in budgets.items()
    }


def peer_runs(contenders):
    with ThreadPoolExecutor(usable_cores()) as pool:  # A trial takes one core.
        trials = list(pool.map(Contender.trials, contenders))
    print_table(
        ["Peer", "Trial", "BLEU on valid"],
        [
            [contender.peer.name, setup, f"{run['bleu']:.1f}"]
            for contender, runs in zip(contenders, trials, strict=True)
            for setup, run in runs.items()
        ],
    )
    found = {}
    for one in contenders:
        for seconds in PEER_SECONDS[one.peer]:
            setup = one.setup_for(seconds, usable_cores())
            print(f"{one.peer.name}, {seconds} s: {setup}", flush=True)
            found[one.peer.name, seconds] = [one.run(setup, seconds, usable_cores(), "test")]
    return found


def at_equal_size(setup, corpus):
    """Dragoman with a peer's network, vocabulary, batch and dropout."""
    settings = {
        "network.width": setup.width,
        "network.encoder_layers": setup.encoder,
        "network.decoder_layers": setup.decoder,
        "network.feed_forward": setup.feed_forward,
        "network.dropout": setup.dropout,
        "vocabulary.size": setup.vocabulary,
        "training.batch_tokens": setup.batch,
    }
    options = [word for key, value in settings.items() for word in ("--set", f"{key}={value}")]
    return train_and_score(RESULTS / f"equal-{setup.shape}", corpus, "--steps", 200, *options, split=None)


def median(runs, key):
    return statistics.median(run[key] for run in runs)


def curve(runs, system):
    return [
        (median(group, "seconds"), median(group, "bleu"))
        for (name, _), group in runs.items()
        if name == system
    ]


def seconds_to(bleu, points):
    """By interpolation in the logarithm of time. None if no point reaches it."""
    if points[0][1] >= bleu:
        return points[0][0]
    for (early, low), (late, high) in pairwise(points):
        if low < bleu <= high:
            return early * (late / early) ** ((bleu - low) / (high - low))
    return None


def against(eole, runs, corpus):
    took, bleu = curve(runs, "Eole")[-1]
    longest = min(took, PEER_SECONDS[Eole][-1])  # An overrun is not held against it.
    if reached := seconds_to(bleu, curve(runs, "Dragoman")):
        print(f"Eole's last BLEU, {bleu:.1f}, takes {reached:.0f} s: {longest / reached:.1f} times sooner.")
    else:
        print(f"No run of Dragoman reaches Eole's last BLEU, {bleu:.1f}.")
    setup = eole.setup_for(seconds := PEER_SECONDS[Eole][-1], usable_cores())
    own = at_equal_size(setup, corpus)["tokens_per_second"]
    ratio = own / median(runs["Eole", seconds], "tokens_per_second")
    print(f"At Eole's size {setup.shape}: {own:,.0f} tokens/s, {ratio:.1f} times Eole's.")


def draw(runs, caption, path):
    figure = Figure(figsize=(7, 4.2), layout="constrained")
    axes = figure.add_subplot(
        xscale="log", xlabel="Wall-clock time of the whole command", ylabel="BLEU on test"
    )
    for system, (colour, line) in STYLES.items():
        if points := curve(runs, system):
            axes.plot(*zip(*points, strict=True), line, color=colour, label=system)
    axes.set_xticks([60, 120, 300, 600, 1200], ["1 min", "2 min", "5 min", "10 min", "20 min"])
    axes.minorticks_off()
    axes.set_ylim(0)
    axes.set_title(caption, loc="left", fontsize=10)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    axes.legend(frameon=False, loc="lower right")
    figure.savefig(path, dpi=130)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds multi30k/")
    parser.add_argument("--plot", type=Path, default=RUNS / "training.png")
    parser.add_argument("--alone", action="store_true", help="leave out the peers and the plot")
    options = parser.parse_args()
    if (first := kept(RESULTS / "machine.json", machine)) != machine():
        raise SystemExit(f"The runs in {RESULTS} are from another machine ({first}). Remove them.")
    rates = kept(RESULTS / "rates.json", lambda: dict(map(matrix_product_rate, ("auto", "fp32"))))
    native, corpus = next(iter(rates)), options.data.resolve() / "multi30k"
    products = ", ".join(f"{rate / 1e9:.0f} GFLOP/s in {precision}" for precision, rate in rates.items())
    print(f"{machine()}; matrix products at {products}; beam {BEAM}\n", flush=True)

    eole, joey = (Contender(peer, corpus, RESULTS / "peers", native == "bf16") for peer in (Eole, JoeyNMT))
    runs = own_runs(corpus, ("auto", "fp32")[: len(rates)])
    if not options.alone:
        runs |= peer_runs([eole, joey])
    figures = {"bleu": ".1f", "seconds": ".0f", "tokens_per_second": ".0f", "megabytes": ".0f"}
    print_table(
        ["System", "Budget", "Runs", "BLEU", "Seconds", "Target tokens/s", "Peak MB"],
        [
            [
                name,
                f"{seconds} s",
                len(group),
                *(spread([run[key] for run in group], form) for key, form in figures.items()),
            ]
            for (name, seconds), group in runs.items()
        ],
    )

    for (name, seconds), group in runs.items():
        if name in OWN_RUNS:
            share = median(group, "operations_per_second") / rates.get(OWN_RUNS[name][1], rates[native])
            print(f"{name}, {seconds} s ({group[0]['preset']}): arithmetic at {share:.0%} of the rate.")
    if not options.alone:
        against(eole, runs, corpus)
        draw(runs, f"Multi30k, English to French. {machine().rpartition(',')[0]}", options.plot)


if __name__ == "__main__":
    main()
