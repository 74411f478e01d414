"""The one beam search. It knows a network only by `encode`, `decode` and `logits`.

Shapes: B sentences still being searched, K hypotheses for each, V vocabulary. Greedy is K = 1.
"""

from collections.abc import Sequence

import torch
from torch import Tensor

from dragoman.engines.engine import Hypothesis, Ids, Search
from dragoman.networks.network import Network, pad, select_rows


def beam_search(
    network: Network,
    sources: Sequence[Ids],
    search: Search,
    *,
    start: int,
    end: int,
    limits: Sequence[int],
    prefix: Sequence[int] = (),
    beginnings: Sequence[Ids] = (),
) -> list[list[Hypothesis]]:
    """`limits` count the tokens that the search chooses, so neither the prefix nor a beginning."""
    beginnings = beginnings or [[] for _ in sources]
    device = next(network.parameters()).device
    memory, state = network.encode(*pad(list(sources), device))
    longest = max(len(ids) + limit for ids, limit in zip(beginnings, limits, strict=True))
    state = network.with_room(memory, state, search.beam * len(sources), 1 + len(prefix) + longest)
    finished: list[list[Hypothesis]] = [[] for _ in sources]
    sentences = list(range(len(sources)))  # Which source each of the B rows is.
    shared = min(map(len, beginnings))
    given = torch.tensor([[start, *prefix, *ids[:shared]] for ids in beginnings], device=device)
    if given.size(1) > 1:  # It is read, not chosen, so it costs nothing. The search starts from its end.
        _, state, _ = network.decode(given[:, :-1], memory, state)
    tokens = given[:, len(prefix) :]  # [B·K, length]
    totals = torch.zeros(len(sources), 1, device=device)  # [B, K] log-probabilities

    while sentences:
        length = tokens.size(1) - 1
        features, state, _ = network.decode(tokens[:, -1:], memory, state)
        log_p = network.logits(features[:, 0]).log_softmax(-1).unflatten(0, totals.shape)
        if search.barred:
            log_p[:, :, list(search.barred)] = -torch.inf
        if length == 0:
            log_p[:, :, end] = -torch.inf  # A translation is never empty.
        for row, sentence in enumerate(sentences):
            if length < len(beginnings[sentence]):  # The longer beginnings go on, for nothing.
                log_p[row] = 0.0
                _allow_only(log_p[row], beginnings[sentence][length])
            elif length == len(beginnings[sentence]) + limits[sentence]:
                _allow_only(log_p[row], end)

        # Twice the beam, so that a full beam goes on even if every hypothesis could end here.
        totals, parents, choices = _best_continuations(totals[:, :, None] + log_p, 2 * search.beam)
        ending = (choices == end) & totals.isfinite()
        for row, rank in ending[:, : search.beam].nonzero().tolist():
            ids, sentence = tokens[parents[row, rank], 1:].tolist(), sentences[row]
            chosen = length - len(beginnings[sentence])
            score = totals[row, rank].item() / (chosen + 1) ** search.length_penalty
            finished[sentence].append(Hypothesis(ids, score, complete=chosen < limits[sentence]))

        totals, ranks = totals.masked_fill(ending, -torch.inf).topk(min(search.beam, totals.size(1)))
        parents, choices = parents.gather(1, ranks), choices.gather(1, ranks)
        alive = totals[:, 0].isfinite().tolist()
        going = [
            row
            for row, sentence in enumerate(sentences)
            if alive[row] and len(finished[sentence]) < search.beam
        ]
        if len(going) < len(sentences):
            rows = torch.tensor(going, dtype=torch.long, device=device)
            memory, totals, parents, choices = select_rows((memory, totals, parents, choices), rows)
            sentences = [sentences[row] for row in going]
        tokens, state = select_rows((tokens, state), parents.flatten())
        tokens = torch.cat([tokens, choices.reshape(-1, 1)], 1)

    return [sorted(found, key=lambda one: -one.score)[: search.n_best] for found in finished]


def _best_continuations(totals: Tensor, count: int) -> tuple[Tensor, Tensor, Tensor]:
    """Of [B, K, V] candidates, the best: their totals, the rows that they continue, and their tokens."""
    sentences, beam, vocabulary = totals.shape
    best, places = totals.flatten(1).topk(min(count, beam * vocabulary))
    first_rows = beam * torch.arange(sentences, device=totals.device)[:, None]
    return best, first_rows + places // vocabulary, places % vocabulary


def _allow_only(log_p: Tensor, token: int) -> None:
    log_p[:, :token] = log_p[:, token + 1 :] = -torch.inf
