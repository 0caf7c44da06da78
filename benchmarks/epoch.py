"""A whole training epoch's useful FLOP/s, beside the machine's rate for a large matrix product.

python benchmarks/epoch.py [overrides of bioevent.train]

Useful work is the matrix products on real tokens, nodes and pairs: no padding, no element-wise work and no
optimiser. The time is that of the last epoch of a short real run, from Lightning's start of it to its end.
"""

import sys
import tempfile
import time
from typing import Any

import torch
from torch import nn

from bioevent.layers.lstm import BiLSTM
from bioevent.layers.tree_lstm import TreeLSTM
from bioevent.train import configure
from bioevent.training import stages
from bioevent.training.module import ValidatedModule
from bioevent.training.run import train

# A multiplication and an addition: forwards, for the inputs' gradient, and for the weights'.
FLOPS_PER_WEIGHT = 6


def weights_used(layer: nn.Module, inputs: tuple) -> int:
    if isinstance(layer, nn.Linear):
        return len(inputs[0]) * layer.weight.numel()
    if isinstance(layer, BiLSTM):
        return len(inputs[0]) * sum(weights.numel() for weights in layer.parameters() if weights.dim() == 2)
    schedule = inputs[1]
    inner_nodes, edges = sum(schedule.level_nodes[1:]), len(schedule.sources)
    return inner_nodes * layer.hidden_gates.weight.numel() + edges * layer.hidden_forget.weight.numel()


def matrix_rate(device: torch.device) -> float:
    size = 1024 if device.type == "cpu" else 8192
    a, best = torch.randn(size, size, device=device), 0.0
    for _ in range(20):
        start = time.perf_counter()
        (a @ a)[0, 0].item()
        best = max(best, 2 * size**3 / (time.perf_counter() - start))
    return best


class Measured(ValidatedModule):
    def on_fit_start(self) -> None:
        for layer in self.network.modules():
            if isinstance(layer, nn.Linear | BiLSTM | TreeLSTM):
                layer.register_forward_pre_hook(self.count)

    def count(self, layer: nn.Module, inputs: tuple) -> None:
        self.flops += FLOPS_PER_WEIGHT * weights_used(layer, inputs)

    def on_train_epoch_start(self) -> None:
        super().on_train_epoch_start()
        self.flops, self.sentences, self.start = 0, 0, time.perf_counter()

    def training_step(self, batch: Any, batch_index: int) -> torch.Tensor:
        self.sentences += batch.tokens.grid.shape[1]
        return super().training_step(batch, batch_index)

    def on_train_end(self) -> None:
        seconds, rate = time.perf_counter() - self.start, matrix_rate(self.device)
        where = (
            torch.cuda.get_device_name()
            if self.device.type == "cuda"
            else f"{torch.get_num_threads()} threads"
        )
        print(
            f"{where}: {seconds:.1f} s an epoch, {self.sentences / seconds:.0f} sentences/s, "
            f"{self.flops / seconds / 1e9:.1f} useful GFLOP/s, "
            f"{self.flops / seconds / rate:.0%} of {rate / 1e9:.0f}"
        )
        sys.exit()


if __name__ == "__main__":
    stages.ValidatedModule = Measured
    with tempfile.TemporaryDirectory() as output:
        train(
            configure(
                "training.epochs=2",
                "tagger.epochs=0",
                "syntax.epochs=1",
                "cores=1",
                "training.validations=0",
                f"output={output}",
                *sys.argv[1:],
            )
        )
