"""Training the embeddings of a few new pieces, without the cost of the large table that holds them."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from dragoman.networks.network import Network


class NewRows(nn.Module):
    """The last rows of a frozen table, as a parameter of their own that shares the table's memory."""

    def __init__(self, table: nn.Embedding, first: int) -> None:
        super().__init__()
        self.rows, self._first = nn.Parameter(table.weight.data[first:]), first
        table.register_forward_hook(self._attach)

    def _attach(self, _: nn.Module, inputs: tuple[Tensor], looked_up: Tensor) -> Tensor:
        """The same values, with a gradient to the new rows."""
        (ids,) = inputs
        if not torch.is_grad_enabled():
            return looked_up
        own = F.embedding((ids - self._first).clamp(min=0), self.rows)
        return torch.where((ids >= self._first)[..., None], own, looked_up)


class NewPieces(nn.Module):
    """Freezes every embedding but those of the pieces that a vocabulary has gained."""

    def __init__(self, network: Network, known: tuple[int, int]) -> None:
        """`known` has the sizes of the source's vocabulary and the target's, as they were."""
        super().__init__()
        self.tables, self._output = nn.ModuleDict(), ""
        for name, table in network.named_children():
            if isinstance(table, nn.Embedding):
                table.requires_grad_(False)
                if (first := known[not name.startswith("source")]) < len(table.weight):
                    self.tables[name] = NewRows(table, first)
                    self._output = name if table.weight is network.output_layer()[0] else self._output

    @property
    def output_rows(self) -> Tensor | None:
        return self.tables[self._output].get_parameter("rows") if self._output else None
