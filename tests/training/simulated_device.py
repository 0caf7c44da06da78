"""Trains and predicts on a simulated GPU, and prints how often each stage's step waits for the device.

python simulated_device.py FOLDER '["an override", "of one recipe"]' ...

A tensor on the device wraps one on the CPU. As on a GPU, an operation fails if it mixes the two kinds.
torch cannot forget a device type, so this runs in a process of its own.
"""

import json
import sys
from collections import Counter
from functools import partial
from pathlib import Path

import torch
from pytorch_lightning import Callback, Trainer
from pytorch_lightning.accelerators import CPUAccelerator
from pytorch_lightning.strategies import SingleDeviceStrategy
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map_only
from torch.utils.backend_registration import _setup_privateuseone_for_python_backend

_setup_privateuseone_for_python_backend("simulated")
torch.simulated.get_amp_supported_dtype = lambda: [torch.float16, torch.bfloat16]

aten = torch.ops.aten
DEVICE = torch.device("simulated:0")
COPIES = {aten._to_copy, aten.copy_, aten.to}
# The host needs a value from the device, if only to learn the size of the result.
READS = {aten._local_scalar_dense, aten.item, aten.is_nonzero, aten.nonzero, aten.masked_select, aten.equal}
counts = Counter()


class OnDevice(torch.Tensor):
    __torch_function__ = torch._C._disabled_torch_function_impl

    def __new__(cls, values):
        with torch.inference_mode(False):
            tensor = torch.Tensor._make_wrapper_subclass(
                cls, values.shape, values.stride(), values.storage_offset(), dtype=values.dtype, device=DEVICE
            )
        tensor.on_cpu = values
        return tensor

    @classmethod
    def __torch_dispatch__(cls, operation, types, arguments=(), options=None):
        return run(operation, arguments, options or {})

    def tolist(self):
        return self.cpu().tolist()

    def __reduce_ex__(self, protocol):
        return self.detach().cpu().__reduce_ex__(protocol)

    def __deepcopy__(self, memo):
        copy = OnDevice(self.on_cpu.clone())
        return torch.nn.Parameter(copy, self.requires_grad) if isinstance(self, torch.nn.Parameter) else copy


class Simulation(TorchDispatchMode):
    """Catches the operations that make a tensor on the device out of nothing, or out of one on the CPU."""

    def __torch_dispatch__(self, operation, types, arguments=(), options=None):
        return run(operation, arguments, options or {})


def run(operation, arguments, options):
    leaves, name = tree_leaves((arguments, options)), operation.overloadpacket
    tensors = [leaf for leaf in leaves if isinstance(leaf, torch.Tensor)]
    wrapped = [tensor for tensor in tensors if isinstance(tensor, OnDevice)]
    target = next((leaf for leaf in leaves if isinstance(leaf, torch.device)), None)
    if not wrapped and (not target or target.type == "cpu"):
        return operation(*arguments, **options)

    left_behind = [tensor for tensor in tensors if not isinstance(tensor, OnDevice) and tensor.dim()]
    if left_behind and name not in COPIES:
        raise RuntimeError(f"{operation} was given a CPU tensor of shape {list(left_behind[0].shape)}")
    to_host = (target and target.type == "cpu") or (
        name is aten.copy_ and not isinstance(tensors[0], OnDevice)
    )
    by_mask = name is aten.index and any(tensor.dtype == torch.bool for tensor in tensors[1:])
    counts["waits"] += bool(to_host or by_mask or name in READS)

    unwrapped = tree_map_only(OnDevice, lambda tensor: tensor.on_cpu, (arguments, options))
    arguments, options = tree_map_only(torch.device, lambda _: torch.device("cpu"), unwrapped)
    result = operation(*arguments, **options)
    if to_host:
        return result if name is aten.copy_ else result.clone()
    changed = {id(tensor.on_cpu): tensor for tensor in wrapped}
    return tree_map_only(
        torch.Tensor,
        lambda values: changed[id(values)] if id(values) in changed else OnDevice(values),
        result,
    )


# torch.tensor(..., device=) goes straight to these two.
@torch.library.impl("aten::empty_strided", "privateuseone")
def empty_strided(shape, strides, dtype=None, **placement):
    return OnDevice(torch.empty_strided(shape, strides, dtype=dtype))


@torch.library.impl("aten::_copy_from", "privateuseone")
def copy_from(source, target, non_blocking=False):
    target.on_cpu.copy_(source)
    return target


class Across(torch.autograd.Function):
    """To the CPU or back, for the simulation's own use."""

    @staticmethod
    def forward(context, tensor):
        return tensor.on_cpu.clone() if isinstance(tensor, OnDevice) else OnDevice(tensor.detach().clone())

    @staticmethod
    def backward(context, gradient):
        return Across.forward(context, gradient)


def lstm(inputs, start, weights, *settings):
    """torch has no LSTM for an unknown device."""
    if not isinstance(inputs, OnDevice):
        return torch.lstm(inputs, start, weights, *settings)
    assert all(isinstance(tensor, OnDevice) for tensor in (*start, *weights))
    on_cpu = tree_map_only(torch.Tensor, Across.apply, (inputs, start, weights))
    return tuple(map(Across.apply, torch.lstm(*on_cpu, *settings)))


def move_module(module, *arguments, move=torch.nn.Module.to, **options):
    """Its parameters must stay the same objects, as they do on a GPU."""
    torch.__future__.set_swap_module_params_on_conversion(True)
    moved = move(module, *arguments, **options)
    torch.__future__.set_swap_module_params_on_conversion(False)
    return moved


class SimulatedAccelerator(CPUAccelerator):
    def setup_device(self, device):
        pass


class CountWaits(Callback):
    """From the start of one step to the start of the next, within an epoch."""

    def __init__(self, most):
        self.most = most

    def on_train_batch_start(self, trainer, module, batch, index):
        if index:
            name = type(module.network).__name__
            self.most[name] = max(self.most.get(name, 0), counts["waits"])
        counts.clear()


def trainer_on_device(most_waits, accelerator, strategy, callbacks, **options):
    strategy = SingleDeviceStrategy(DEVICE, SimulatedAccelerator())
    return Trainer(strategy=strategy, callbacks=[*callbacks, CountWaits(most_waits)], **options)


def main(folder, *recipes):
    from bioevent.model import devices

    real_choice = devices.choose_device
    devices.choose_device = lambda wanted: str(DEVICE) if wanted == "gpu" else real_choice(wanted)
    torch._VF.lstm, torch.nn.Module.to = lstm, move_module
    torch.nn.Module.cpu = lambda module: move_module(module, "cpu")

    import bioevent
    from bioevent.annotation.document import Event, Mention, Relation
    from bioevent.corpora.corpus import SAMPLE
    from bioevent.training import fitting

    annotated = bioevent.read(SAMPLE / "devel")[:2]
    for number, recipe in enumerate(recipes):
        output, most_waits = Path(folder, str(number)), {}
        fitting.Trainer = partial(trainer_on_device, most_waits)
        with Simulation():
            bioevent.train_model(*json.loads(recipe), "trainer.accelerator=gpu", f"output={output}")
            extractor = bioevent.load(output, "gpu")
            documents = [*annotated, annotated[0].text] if extractor.tagger else annotated
            on_device = extractor(documents)
        on_cpu = bioevent.load(output, "cpu")(documents)
        answers = [
            [[str(a) for a in answer.select(Mention | Event | Relation)] for answer in side]
            for side in (on_device, on_cpu)
        ]
        print(json.dumps({"waits": most_waits, "answers": answers}))


if __name__ == "__main__":
    main(*sys.argv[1:])
