"""Write a pointer network as int8 ONNX graphs, and read it back. The graphs are the only copy of the weights."""

import logging
import warnings
from copy import deepcopy
from dataclasses import asdict
from pathlib import Path
from typing import Any

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from rewriter.model_folder import read_manifest
from rewriter.pointer.actions import MAX_ACTIONS
from rewriter.pointer.embeddings import EMBEDDINGS, Embeddings
from rewriter.pointer.graphs import DECODER, ENCODER
from rewriter.pointer.vocabulary import VOCABULARY, Vocabulary
from rewriter.training.network import POSITIONS, Attention, PointerNetwork, Shape
from rewriter.training.trainable import TrainableModel

# Without VNNI, a CPU adds two products in 16 bits. 2 × 255 × 63 fits there; with 127 it would saturate.
_LARGEST_WEIGHT = 63
_MARK_COLUMNS = 5
_LEAST_QUANTISED_WIDTH = 8


class _QuantisedLinear(nn.Module):
    quantised: Tensor
    scales: Tensor

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        weight = linear.weight.detach().T.contiguous()
        self.register_buffer("scales", weight.abs().amax(0).clamp(min=1e-8) / _LARGEST_WEIGHT)
        self.register_buffer("quantised", (weight / self.scales).round().to(torch.int8))
        self.bias = linear.bias

    def forward(self, states: Tensor) -> Tensor:
        inputs = [states, self.quantised, self.scales, None, self.bias]
        return _operator("DynamicQuantizeMatMul", inputs, {}, (*states.shape[:-1], len(self.scales)))


class _FusedAttention(nn.Module):
    def __init__(self, attention: Attention) -> None:
        super().__init__()
        self.attributes = {"num_heads": attention.heads, "unidirectional": int(attention.causal)}

    def forward(self, query: Tensor, key: Tensor, value: Tensor, padding: None) -> Tensor:
        return _operator("MultiHeadAttention", [query, key, value], self.attributes, query.shape)


class _EncoderWithoutTags(nn.Module):
    def __init__(self, network: PointerNetwork) -> None:
        super().__init__()
        self.encoder = network.encoder

    def forward(self, words: Tensor, marks: Tensor) -> tuple[Tensor, ...]:
        return self.encoder(words, marks)[1:]


class _DecoderStep(nn.Module):
    def __init__(self, network: PointerNetwork) -> None:
        super().__init__()
        self.decoder = network.decoder

    def forward(self, actions: Tensor, context: list[Tensor]) -> tuple[Tensor, ...]:
        return self.decoder(actions, context)


def write_model(model: TrainableModel, folder: Path, quantise: bool = True) -> dict[str, Any]:
    """Writes all but the manifest and the card, and returns the manifest's fields."""
    network = deepcopy(model.network).cpu().float().eval()
    for parent in list(network.modules()):
        for name, child in parent.named_children():
            if isinstance(child, Attention):
                setattr(parent, name, _FusedAttention(child))
            elif quantise and isinstance(child, nn.Linear) and min(child.weight.shape) >= _LEAST_QUANTISED_WIDTH:
                setattr(parent, name, _QuantisedLinear(child))
    _write_graphs(network, model.shape, folder)
    model.vocabulary.write(folder / VOCABULARY)
    model.embeddings.write(folder / EMBEDDINGS)
    return {"kind": "pointer", "shape": asdict(model.shape), "words": model.words}


def read_model(folder: Path) -> TrainableModel:
    manifest = read_manifest(folder)
    stored = {
        tensor.name: torch.tensor(numpy_helper.to_array(tensor))
        for graph in (ENCODER, DECODER)
        for tensor in onnx.load(folder / graph, load_external_data=False).graph.initializer
    }
    for layer in [name.removesuffix(".quantised") for name in stored if name.endswith(".quantised")]:
        stored[f"{layer}.weight"] = (stored[f"{layer}.quantised"] * stored[f"{layer}.scales"]).T
    shape = Shape(**manifest["shape"])
    network = PointerNetwork(shape)
    network.load_state_dict({name: stored[name] for name in network.state_dict()})
    vocabulary, embeddings = Vocabulary.read(folder / VOCABULARY), Embeddings.read(folder / EMBEDDINGS)
    return TrainableModel(network, shape, vocabulary, embeddings, manifest["words"])


def _write_graphs(network: PointerNetwork, shape: Shape, folder: Path) -> None:
    tokens, steps = torch.export.Dim("tokens", max=POSITIONS - 1), torch.export.Dim("steps", max=MAX_ACTIONS)
    context = [
        "memory",
        "first_keys",
        "last_keys",
        *(f"cross_{index}" for index in range(2 * shape.decoder_layers)),
    ]
    _export(
        _EncoderWithoutTags(network),
        (torch.zeros(1, 7, shape.width), torch.zeros(1, 7, _MARK_COLUMNS, dtype=torch.long)),
        folder / ENCODER,
        input_names=["words", "marks"],
        output_names=["pairs", *context],
        dynamic_shapes=({1: tokens}, {1: tokens}),
    )
    _export(
        _DecoderStep(network),
        (torch.zeros(1, 2, 3, dtype=torch.long), [torch.zeros(1, 7, shape.decoder_width) for _ in context]),
        folder / DECODER,
        input_names=["actions", *context],
        output_names=["symbols", "firsts", "lasts"],
        dynamic_shapes=({1: steps}, [{1: tokens}] * len(context)),
    )


def _export(module: nn.Module, inputs: tuple[Any, ...], path: Path, **options: Any) -> None:
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        # Its optimiser would merge and rename weights, which `read_model` finds by name.
        program = torch.onnx.export(module.eval(), inputs, opset_version=20, optimize=False, verbose=False, **options)
    assert program is not None
    graph = program.model_proto
    # These hold stack traces, with the paths of the machine that exported.
    for part in (
        graph.graph,
        *graph.graph.node,
        *graph.graph.input,
        *graph.graph.output,
        *graph.graph.initializer,
    ):
        part.ClearField("metadata_props")
    graph.graph.ClearField("value_info")
    onnx.save(graph, path)


def _operator(name: str, inputs: list[Any], attributes: dict[str, Any], shape: Any) -> Tensor:
    return torch.onnx.ops.symbolic(
        f"com.microsoft::{name}", inputs, attributes, dtype=torch.float, shape=shape, version=1
    )
