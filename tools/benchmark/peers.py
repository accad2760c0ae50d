#!/usr/bin/env python3
"""Prints, as JSON, what PyTorch's kernels reach on the tuning lessons' problems, on GPU 0."""

import json
import statistics
from collections.abc import Callable

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel


def seconds(work: Callable[[], object]) -> float:
    """As in a ladder: a warm-up, and then the median of 20 laps between events."""
    work()
    torch.cuda.synchronize()
    laps = [[torch.cuda.Event(enable_timing=True) for _ in range(2)] for _ in range(20)]
    for start, end in laps:
        start.record()
        work()
        end.record()
    torch.cuda.synchronize()
    return float(statistics.median(start.elapsed_time(end) for start, end in laps)) / 1e3


def whole_numbers(kind: torch.dtype, *shape: int) -> torch.Tensor:
    """The lessons' kind of data, since a GPU's speed depends on how many bits change."""
    return torch.randint(-255, 256, shape, device="cuda").to(kind)


def softmax() -> float:
    rows = 16 * torch.rand(2**15, 8192, device="cuda")
    return 8 * 2**28 / seconds(lambda: torch.softmax(rows, 1)) / 1e9


def product(kind: torch.dtype) -> float:
    a, b, c = (whole_numbers(kind, 4096, 4096) for _ in range(3))
    b = b.T if kind == torch.bfloat16 else b
    return 2 * 4096**3 / seconds(lambda: torch.matmul(a, b, out=c)) / 1e12


def attention(backend: SDPBackend) -> float:
    arrays = [whole_numbers(torch.bfloat16, 4, 16, 4096, 128) / 128 for _ in range(3)]
    with sdpa_kernel(backend):
        taken = seconds(lambda: torch.nn.functional.scaled_dot_product_attention(*arrays))
    return 4 * 64 * 4096**2 * 128 / taken / 1e12


if __name__ == "__main__":
    torch.backends.cuda.matmul.allow_tf32 = False
    rates = {
        "softmax.PyTorch": softmax(),
        "matmul_fp32.cuBLAS": product(torch.float32),
        "matmul_bf16.cuBLAS": product(torch.bfloat16),
        "attention.FlashAttention-2": attention(SDPBackend.FLASH_ATTENTION),
        "attention.cuDNN": attention(SDPBackend.CUDNN_ATTENTION),
    }
    print(json.dumps(rates))
