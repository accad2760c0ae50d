"""A small job for each framework, whose calls of the driver the samples should cover."""

import sys


def pytorch() -> None:
    import torch

    x = torch.randn(1024, 1024).pin_memory().to("cuda", non_blocking=True)
    (x.bfloat16() @ x.bfloat16()).sum().item()
    model = torch.nn.Sequential(
        torch.nn.Conv2d(3, 8, 3), torch.nn.ReLU(), torch.nn.Flatten()
    ).cuda()
    optimizer = torch.optim.Adam(model.parameters())
    model(torch.randn(8, 3, 32, 32, device="cuda")).mean().backward()
    optimizer.step()

    side = torch.cuda.Stream()
    side.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(side):
        torch.sort(torch.fft.fft(x).abs())
    torch.cuda.synchronize()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        y = (x * 2).relu()
    graph.replay()
    y.cpu()
    torch.compile(lambda t: (t.sin() + 1).sum())(x).item()


def cupy() -> None:
    import cupy as cp
    import numpy as np

    with cp.cuda.Stream(non_blocking=True):
        x = cp.asarray(np.arange(1 << 20, dtype=np.float32).reshape(1024, 1024))
        start = cp.cuda.Event()
        start.record()
        y = cp.sort(cp.abs(cp.fft.fft(x @ cp.random.rand(1024, 1024, dtype=cp.float32))))
        cp.ElementwiseKernel("T a", "T b", "b = a + 1")(y.copy()).sum().get()
        start.synchronize()


def jax() -> None:
    import jax
    import jax.numpy as jnp
    import numpy as np

    x = jax.device_put(np.ones((1024, 1024), np.float32))
    weights = jax.random.normal(jax.random.key(0), x.shape)
    step = jax.jit(jax.grad(lambda w: jnp.tanh(x @ w).sum()))
    np.asarray(jax.lax.fori_loop(0, 3, lambda _, w: w - step(w), weights).sort())


JOBS = {"PyTorch": pytorch, "CuPy": cupy, "JAX": jax}

if __name__ == "__main__":
    JOBS[sys.argv[1]]()
