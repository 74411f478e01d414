"""Training and translating with Eole and JoeyNMT, through their own commands and configs.

Both get text that is already cut into subwords, and the time for that is not counted against them.
"""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from common import TORCH, bleu, kept, measured, peer_environment, read_side

from dragoman.machine import usable_cores
from dragoman.text.subwords import learn_vocabulary, normalize

REPORT_STEPS = 10
BEAM = 4


@dataclass(frozen=True)
class Setup:
    """The defaults did best for Eole in longer trials on a slower processor."""

    width: int = 128
    encoder: int = 2
    decoder: int = 1
    feed_forward: int = 384
    vocabulary: int = 3000
    batch: int = 400
    """Target tokens, about."""
    rate: float = 0.003
    warmup: float = 0.3
    """A share of the run."""
    dropout: float = 0.0
    bf16: bool = False

    @property
    def shape(self):
        """All that its speed depends on."""
        sizes = f"{self.width}-{self.encoder}+{self.decoder}-{self.feed_forward}"
        return f"{sizes}-v{self.vocabulary}-b{self.batch}-d{self.dropout}" + "-bf16" * self.bf16

    def __str__(self):
        return f"{self.shape}-r{self.rate}-w{self.warmup}"


SMALL_CHANGES = ({"batch": 800}, {"rate": 0.002}, {"warmup": 0.15})
LARGER_SIZES = (
    {"encoder": 4, "decoder": 2},
    {"width": 192, "encoder": 3, "decoder": 2, "feed_forward": 512, "vocabulary": 4000},
)
LONG_CHANGES = {"batch": 800, "dropout": 0.1, "warmup": 0.2}
LONG_RATES = (0.001, 0.002, 0.003, 0.005)
TRIAL_SECONDS, LONG_TRIAL_SECONDS = 120, 360
PROBE_STEPS = 60
EPOCH_TOKENS = 500_000
LEAST_EPOCHS = 10  # With five, a larger size and dropout did worse than the small size in less time.


@dataclass(frozen=True)
class Contender:
    """A peer with a corpus. Each of its runs is kept in `results`."""

    peer: type
    corpus: Path
    results: Path
    bf16: bool
    """Whether bf16 may be tried."""

    def trials(self):
        """The run of each setup tried, on one core and scored on `valid`. Each changes the best so far."""
        runs = {}

        def attempt(setup):
            runs[setup] = self.run(setup, TRIAL_SECONDS, threads=1, split="valid")

        attempt(self._in_faster_precision(Setup(), threads=1))
        for change in SMALL_CHANGES:
            attempt(replace(_best(runs), **change))
        best = _best(runs)
        for size in LARGER_SIZES:
            attempt(replace(best, **size))
        return runs

    def setup_for(self, seconds, threads):
        """The best trial. A run of many epochs gets the best of the larger sizes, tuned again."""
        runs = self.trials()
        larger = _best(dict(list(runs.items())[-len(LARGER_SIZES) :]))
        if runs[larger]["tokens_per_second"] * threads**0.7 * seconds < LEAST_EPOCHS * EPOCH_TOKENS:
            return _best(runs)
        return _best(self._rate_trials(self._in_faster_precision(replace(larger, **LONG_CHANGES), threads)))

    def _rate_trials(self, setup):
        def attempt(one):
            return self.run(one, LONG_TRIAL_SECONDS, threads=1, split="valid")

        self._probe(setup, threads=1)  # All the trials share it.
        setups = [replace(setup, rate=rate) for rate in LONG_RATES]
        with ThreadPoolExecutor(usable_cores()) as pool:
            runs = dict(zip(setups, pool.map(attempt, setups), strict=True))
        scores = ", ".join(f"{run['bleu']:.1f} at {one.rate}" for one, run in runs.items())
        print(f"{self.peer.name}, {setup.shape}, BLEU on valid: {scores}", flush=True)
        return runs

    def run(self, setup, seconds, threads, split):
        """A peer counts steps, so a short run first finds how many fill the time, start-up included."""
        probe = self._probe(setup, threads)
        steps = PROBE_STEPS + round((seconds - probe["seconds"]) / probe["step_seconds"])
        return self._kept(f"{setup}-t{threads}-{seconds}s-{split}", setup, threads, steps, split)

    def _in_faster_precision(self, setup, threads):
        choices = (replace(setup, bf16=bf16) for bf16 in {False, self.bf16 and self.peer.has_bf16})
        return min(choices, key=lambda choice: self._probe(choice, threads)["step_seconds"])

    def _probe(self, setup, threads):
        return self._kept(f"{setup.shape}-t{threads}-probe", setup, threads, PROBE_STEPS)

    def _kept(self, name, setup, threads, steps, split=None):
        def work():
            text = cut_corpus(self.corpus, setup.vocabulary, home / f"text-{setup.vocabulary}")
            with TemporaryDirectory(dir=home) as folder:
                peer = self.peer(setup, text, Path(folder), threads)
                found = peer.train(steps)
                if split:
                    found["bleu"] = bleu(peer.translations(split), read_side(self.corpus / f"{split}.fr"))
            return found

        home = self.results / self.peer.name
        return kept(home / f"{name}.json", work)


def _best(runs):
    return max(runs, key=lambda setup: runs[setup]["bleu"])


def cut_corpus(corpus, size, folder):
    """Write the corpus as pieces between spaces, with the vocabulary that Dragoman would learn."""
    if (folder / "pieces").exists():
        return folder
    folder.mkdir(parents=True, exist_ok=True)
    both = [normalize(line) for side in ("en", "fr") for line in read_side(corpus / f"train.{side}")]
    vocabulary = learn_vocabulary(both, size, byte_fallback=False)
    for name in (f"{split}.{side}" for split in ("train", "valid", "test") for side in ("en", "fr")):
        lines = (" ".join(vocabulary.cut(line)) + "\n" for line in read_side(corpus / name))
        (folder / name).write_text("".join(lines), encoding="utf-8")
    (folder / "pieces").write_text("".join(f"{piece}\n" for piece in vocabulary.pieces[3:]), encoding="utf-8")
    return folder


class Peer:
    """`text` is a folder from `cut_corpus`, and `work` an empty one for this run."""

    def __init__(self, setup, text, work, threads):
        self.setup, self.text, self.work, self.threads = setup, text, work, threads
        self.log = work.with_suffix(".log")
        self.programs = peer_environment(self.name.lower(), TORCH, *self.requirements)

    def train(self, steps):
        """The run's measurements, with the speed that the peer's own log shows once it is under way."""
        config = self.config(steps, max(1, round(self.setup.warmup * steps)))
        (self.work / "config.yaml").write_text(json.dumps(config))  # JSON is YAML.
        run = self.run(*self.train_command())
        reports = list(re.finditer(self.report, self.log.read_text(encoding="utf-8")))
        first, last = (datetime.fromisoformat(reports[n]["time"].replace(",", ".")) for n in (0, -1))
        return {
            "seconds": run.seconds,
            "megabytes": run.megabytes,
            "steps": steps,
            "step_seconds": (last - first).total_seconds() / (REPORT_STEPS * (len(reports) - 1)),
            "tokens_per_second": mean(float(report["speed"]) for report in reports[1:]),
        }

    def run(self, program, *arguments, stdin=None):
        threads = {"OMP_NUM_THREADS": self.threads, "MKL_NUM_THREADS": self.threads}
        return measured(self.programs / program, *arguments, environment=threads, log=self.log, stdin=stdin)

    def translations(self, split):
        lines = self.translate(self.text / f"{split}.en")
        return [line.replace(" ", "").replace("▁", " ").strip() for line in lines]


class Eole(Peer):
    name, requirements = "Eole", ("eole==0.6.4", "aiohttp")
    has_bf16 = True
    report = r"\[(?P<time>[\d :,-]+) INFO\] Step .*?/ *(?P<speed>\d+) tok/s"

    def train_command(self):
        return "eole", "train", "-config", self.work / "config.yaml"

    def config(self, steps, warmup):
        setup = self.setup
        return {
            "seed": 1,
            "report_every": REPORT_STEPS,
            "src_vocab": str(self.text / "pieces"),
            "share_vocab": True,
            "data": {
                "corpus_1": {"path_src": str(self.text / "train.en"), "path_tgt": str(self.text / "train.fr")}
            },
            "model": {
                "architecture": "transformer",
                "hidden_size": setup.width,
                "heads": 4,
                "transformer_ff": setup.feed_forward,
                "encoder": {"layers": setup.encoder},
                "decoder": {"layers": setup.decoder},
                "share_embeddings": True,
                "share_decoder_embeddings": True,
                "embeddings": {
                    "word_vec_size": setup.width,
                    "position_encoding_type": "SinusoidalInterleaved",
                },
            },
            "training": {
                "model_path": str(self.work / "model"),
                "train_steps": steps,
                "save_checkpoint_steps": steps,
                "batch_type": "tokens",
                "normalization": "tokens",
                "batch_size": round(1.1 * setup.batch),  # It counts padding.
                "bucket_size": 29000,
                "num_workers": 0,
                "optim": "adamw",
                "adam_beta2": 0.98,
                "weight_decay": 0.01,
                "learning_rate": setup.rate,
                "decay_method": "cosine",
                "warmup_steps": warmup,
                "max_grad_norm": 1,
                "label_smoothing": 0.1,
                "dropout": [setup.dropout],
                "attention_dropout": [0.0],
                "param_init_method": "xavier_uniform",
                "compute_dtype": "bf16" if setup.bf16 else "fp32",
                "self_attn_backend": "pytorch",
                "log_attention_entropy": False,
            },
        }

    def translate(self, source):
        files = "-model_path", self.work / "model", "-src", source, "-output", self.work / "out"
        self.run("eole", "predict", *files, "-beam_size", BEAM, "-max_length", 100, "-batch_size", 64)
        return read_side(self.work / "out")


class JoeyNMT(Peer):
    name, requirements = "JoeyNMT", ("joeynmt==2.3.0", "sentencepiece==0.2.0", "importlib_metadata")
    has_bf16 = False
    report = r"(?m)^(?P<time>[\d-]+ [\d:,]+) .*Step:.*Tokens per Sec: *(?P<speed>\d+)"

    def train_command(self):
        return "python", "-m", "joeynmt", "train", self.work / "config.yaml", "--skip-test"

    def config(self, steps, warmup):
        setup = self.setup
        side = {"level": "word", "voc_file": str(self.text / "pieces")}
        stack = {
            "type": "transformer",
            "num_heads": 4,
            "hidden_size": setup.width,
            "ff_size": setup.feed_forward,
            "dropout": setup.dropout,
            "layer_norm": "pre",
            "embeddings": {"embedding_dim": setup.width, "scale": True},
        }
        return {
            "name": "peer",
            "joeynmt_version": "2.3.0",
            "model_dir": str(self.work / "model"),
            "use_cuda": False,
            "random_seed": 1,
            "data": {
                "train": str(self.text / "train"),
                "dev": str(self.text / "valid"),
                "dataset_type": "plain",
                "src": {"lang": "en", **side},
                "trg": {"lang": "fr", **side},
            },
            "model": {
                "initializer": "xavier_uniform",
                "embed_initializer": "xavier_uniform",
                "tied_embeddings": True,
                "tied_softmax": True,
                "encoder": {**stack, "num_layers": setup.encoder},
                "decoder": {**stack, "num_layers": setup.decoder},
            },
            "training": {
                "updates": steps,
                "epochs": 1000,
                "batch_type": "token",
                "normalization": "tokens",
                "batch_size": 2 * setup.batch,  # It counts padding, and does not sort by length.
                "optimizer": "adam",
                "adam_betas": [0.9, 0.98],
                "scheduling": "warmupinversesquareroot",  # 2.3.0's other decay by steps does not start.
                "learning_rate": setup.rate,
                "learning_rate_warmup": warmup,
                "learning_rate_min": 0,
                "clip_grad_norm": 1.0,
                "label_smoothing": 0.1,
                "logging_freq": REPORT_STEPS,
                "validation_freq": REPORT_STEPS * 10**6,
            },
            "testing": {"beam_size": BEAM, "beam_alpha": 1.0, "batch_size": 64, "max_output_length": 60},
        }

    def translate(self, source):
        run = self.run("python", "-m", "joeynmt", "translate", self.work / "config.yaml", stdin=source)
        return run.out.removesuffix("\n").split("\n")
