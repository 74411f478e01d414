"""Recurrent cells. A cell's state is a tuple whose first member, h, is what the cell shows.

Each cell gets W x ready-made, since that term can be computed for all positions at once.
"""

import torch
from torch import Tensor, nn

CellState = tuple[Tensor, ...]


class Cell(nn.Module):
    gates: int

    def __init__(self, input_width: int, width: int) -> None:
        super().__init__()
        self.width = width
        self.W = nn.Linear(input_width, self.gates * width)
        self.U = nn.Linear(width, self.gates * width, bias=False)

    def first_state(self, h: Tensor) -> CellState:
        return (h,)


class PlainCell(Cell):
    """Elman 1990."""

    gates = 1

    def forward(self, Wx: Tensor, state: CellState) -> CellState:
        (h,) = state
        return (torch.tanh(Wx + self.U(h)),)


class GRUCell(Cell):
    """Cho et al. 2014: r says how much of the past to read, and z how much of it to keep."""

    gates = 3

    def forward(self, Wx: Tensor, state: CellState) -> CellState:
        (h,) = state
        (Wx_r, Wx_z, Wx_n), (Uh_r, Uh_z, Uh_n) = Wx.chunk(3, -1), self.U(h).chunk(3, -1)
        r, z = torch.sigmoid(Wx_r + Uh_r), torch.sigmoid(Wx_z + Uh_z)
        new = torch.tanh(Wx_n + r * Uh_n)
        return (new + z * (h - new),)


class LSTMCell(Cell):
    """Hochreiter and Schmidhuber 1997: gates for the input, for forgetting and for the output."""

    gates = 4

    def first_state(self, h: Tensor) -> CellState:
        return h, torch.zeros_like(h)

    def forward(self, Wx: Tensor, state: CellState) -> CellState:
        h, c = state
        i, f, o, new = (Wx + self.U(h)).chunk(4, -1)
        c = torch.sigmoid(f + 1) * c + torch.sigmoid(i) * torch.tanh(new)  # The 1 starts it remembering.
        return torch.sigmoid(o) * torch.tanh(c), c


CELLS: dict[str, type[Cell]] = {"gru": GRUCell, "lstm": LSTMCell, "rnn": PlainCell}


def scan(cell: Cell, x: Tensor, mask: Tensor, backwards: bool = False) -> Tensor:
    """Run a cell along x [B, S, ·], giving h at every position. Padding leaves the state as it is."""
    Wx = cell.W(x).unbind(1)
    state = cell.first_state(x.new_zeros(len(x), cell.width))
    shown = {}
    for j in sorted(range(len(Wx)), reverse=backwards):
        new = cell(Wx[j], state)
        state = tuple(torch.where(mask[:, j, None], *parts) for parts in zip(new, state, strict=True))
        shown[j] = state[0]
    return torch.stack([shown[j] for j in range(len(Wx))], 1)
