"""A GRU's loop over a whole sentence, with its backward pass written by hand. Only training uses it.

It computes what cells.py and recurrent.py do. Autograd would record some fifty small operations for each
token, and add to every weight's gradient each time. Here the loop back carries only the state's gradient,
and each weight's is one product at the end. dx is the gradient of x, and time is the first dimension.
"""

from typing import Any

import torch
from torch import Tensor

from dragoman.networks.attention import AdditiveAttention, padding_bias
from dragoman.networks.cells import Cell

_SHUT = 1e4  # Added to z's input, it keeps the whole of the old state.


def scan_gru(cell: Cell, x: Tensor, mask: Tensor, backwards: bool = False) -> Tensor:
    """As `cells.scan`."""
    Wx = cell.W(x.transpose(0, 1))
    Wx[..., cell.width : 2 * cell.width] += _SHUT * ~mask.T[..., None]
    h_0 = Wx.new_zeros(len(x), cell.width)
    if backwards:
        return run_gru(cell, Wx.flip(0), h_0).flip(0).transpose(0, 1)
    return run_gru(cell, Wx, h_0).transpose(0, 1)


def run_gru(cell: Cell, Wx: Tensor, s_0: Tensor) -> Tensor:
    """The states [T, B, ·]."""
    return _PlainLoop.apply(Wx, s_0.to(Wx.dtype), cell.U.weight.to(Wx.dtype))


def run_attending_gru(
    cell: Cell,
    attention: AdditiveAttention,
    C: Tensor,
    Wy: Tensor,
    s_0: Tensor,
    h: Tensor,
    Uh: Tensor,
    mask: Tensor,
) -> tuple[Tensor, Tensor, Tensor]:
    """The states, the contexts and the weights of attention, each [T, B, ·]."""
    inputs = (
        s_0,
        cell.U.weight,
        C,
        attention.W.weight,
        attention.v.weight,
        h,
        Uh + attention.W.bias.to(Uh.dtype),
    )
    return _AttendingLoop.apply(Wy, *(one.to(Wy.dtype) for one in inputs), mask)


class _Tape:
    """What the steps of a GRU leave for the way back."""

    def __init__(self, Wx: Tensor, s_0: Tensor, U: Tensor) -> None:
        self.U, self.width = U, s_0.size(1)
        self.s = s_0.new_empty(len(Wx) + 1, *s_0.shape)
        self.s[0] = s_0
        self.Us = torch.empty_like(Wx, memory_format=torch.contiguous_format)
        self.rz, self.new = s_0.new_empty(len(Wx), len(s_0), 2 * self.width), torch.empty_like(self.s[1:])

    def step(self, i: int, Wx: Tensor) -> None:
        gates = 2 * self.width
        Us = torch.mm(self.s[i], self.U.T, out=self.Us[i])
        r, z = torch.add(Wx[:, :gates], Us[:, :gates], out=self.rz[i]).sigmoid_().chunk(2, 1)
        new = torch.addcmul(Wx[:, gates:], r, Us[:, gates:], out=self.new[i]).tanh_()
        torch.lerp(new, self.s[i], z, out=self.s[i + 1])

    def turn_back(self) -> None:
        """Sets dWx and dUs to their slopes, which each step back then multiplies by its ds."""
        r, self.z = self.rz.chunk(2, -1)
        by_new = (1 - self.z) * (1 - self.new.square())
        by_r = by_new * self.Us[..., 2 * self.width :] * r * (1 - r)
        by_z = (self.s[:-1] - self.new) * self.z * (1 - self.z)
        self.dWx, self.dUs = torch.cat([by_r, by_z, by_new], -1), torch.cat([by_r, by_z, by_new * r], -1)

    def step_back(self, i: int, ds: Tensor) -> Tensor:
        """From the gradient of the step's new state, that of its old one."""
        for slopes in (self.dWx[i], self.dUs[i]):
            slopes.view(len(ds), 3, -1).mul_(ds[:, None])
        return (ds * self.z[i]).addmm_(self.dUs[i], self.U)

    def weight_gradient(self) -> Tensor:
        return _outer_sum(self.dUs, self.s[:-1])


def _outer_sum(d_outputs: Tensor, inputs: Tensor) -> Tensor:
    return d_outputs.flatten(0, 1).T @ inputs.flatten(0, 1)


class _PlainLoop(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, Wx: Tensor, s_0: Tensor, U: Tensor) -> Tensor:
        tape = ctx.tape = _Tape(Wx, s_0, U)
        for i, Wx_i in enumerate(Wx):
            tape.step(i, Wx_i)
        return tape.s[1:].clone()

    @staticmethod
    def backward(ctx: Any, *upstream: Tensor) -> tuple[Tensor, ...]:
        tape, ds = ctx.tape, torch.zeros_like(ctx.tape.s[0])
        tape.turn_back()
        for i in reversed(range(len(tape.new))):
            ds = tape.step_back(i, ds.add_(upstream[0][i]))
        return tape.dWx, ds, tape.weight_gradient()


class _AttendingLoop(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, *inputs: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        Wy, s_0, U, C, W, v, h, Uh, mask = inputs
        tape, hidden, contexts, alphas = _Tape(Wy, s_0, U), [], [], []
        bias = padding_bias(mask).to(Wy.dtype).view(-1, 1)
        for i, Wy_i in enumerate(Wy):
            hidden.append((Uh + (tape.s[i] @ W.T)[:, None]).tanh_())
            alphas.append(torch.addmm(bias, hidden[i].flatten(0, 1), v.T).view(mask.shape).softmax(1))
            contexts.append(torch.bmm(alphas[i][:, None], h)[:, 0])
            tape.step(i, torch.addmm(Wy_i, contexts[i], C.T))
        c, alpha = torch.stack(contexts), torch.stack(alphas)
        ctx.tape, ctx.hidden = tape, hidden
        ctx.save_for_backward(C, W, v, h, c, alpha)
        return tape.s[1:].clone(), c, alpha

    @staticmethod
    def backward(ctx: Any, *upstream: Tensor) -> tuple[Tensor | None, ...]:
        (C, W, v, h, c, alpha), tape, hidden = ctx.saved_tensors, ctx.tape, ctx.hidden
        d_states, d_contexts, d_alphas = upstream
        ds, dc = torch.zeros_like(tape.s[0]), d_contexts.clone(memory_format=torch.contiguous_format)
        # dUh and dWs both lack their factor v until the end.
        dUh, dWs = torch.zeros_like(hidden[0]), v.new_empty(*alpha.shape[:2], v.size(1))
        dv, vW = torch.empty_like(dWs[:, :1]), v.T * W
        tape.turn_back()
        for i in reversed(range(len(alpha))):
            ds = tape.step_back(i, ds.add_(d_states[i]))
            d_alpha = torch.bmm(dc[i].addmm_(tape.dWx[i], C)[:, None], h.mT)[:, 0].add_(d_alphas[i])
            de = alpha[i] * (d_alpha - (alpha[i] * d_alpha).sum(1, keepdim=True))
            torch.mm(de.view(1, -1), hidden[i].flatten(0, 1), out=dv[i])
            d_inner = torch.ops.aten.tanh_backward(de[:, :, None].expand_as(hidden[i]), hidden[i])
            dUh += d_inner
            ds.addmm_(torch.sum(d_inner, 1, out=dWs[i]), vW)
        dC, dW = _outer_sum(tape.dWx, c), v.T * _outer_sum(dWs, tape.s[:-1])
        dh = alpha.permute(1, 2, 0) @ dc.transpose(0, 1)
        return tape.dWx, ds, tape.weight_gradient(), dC, dW, dv.sum(0), dh, dUh * v, None
