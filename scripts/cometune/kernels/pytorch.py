"""The operator torch.ops.cometune.gemv_batched, for autograd, torch.compile and CUDA graphs."""

from typing import Any

import torch

from cometune.kernels import products


def _forward(a: torch.Tensor, x: torch.Tensor, fast: bool = False) -> torch.Tensor:
    return products.gemv_batched(a.detach(), x.detach(), accuracy="fast" if fast else None)


def _result_like(a: torch.Tensor, x: torch.Tensor, fast: bool = False) -> torch.Tensor:
    return x.new_empty((*x.shape[:-1], a.shape[-2]))


def _save(ctx: Any, inputs: tuple[torch.Tensor, torch.Tensor, bool], output: torch.Tensor) -> None:
    a, x, ctx.fast = inputs
    ctx.save_for_backward(a, x)


def _backward(ctx: Any, of_y: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor, None]:
    """With g the gradient of y, that of x is aᴴ g, and that of a is Σ g xᴴ over its vectors."""
    a, x = ctx.saved_tensors
    of_a = of_x = None
    if ctx.needs_input_grad[0]:
        count = a.shape[:-2].numel()
        vectors = x.shape[:-1].numel() // max(count, 1)
        outputs = of_y.reshape(count, vectors, a.shape[-2])
        inputs = x.reshape(count, vectors, a.shape[-1])
        of_a = (outputs.mT @ inputs.conj()).reshape(a.shape).to(a.dtype)
    if ctx.needs_input_grad[1]:
        # Conjugating the vectors twice costs less than conjugating the matrices once.
        of_x = gemv_batched(a.mT, of_y.conj(), ctx.fast).conj()
    return of_a, of_x, None


gemv_batched = torch.library.custom_op("cometune::gemv_batched", _forward, mutates_args=())
gemv_batched.register_fake(_result_like)
gemv_batched.register_autograd(_backward, setup_context=_save)
