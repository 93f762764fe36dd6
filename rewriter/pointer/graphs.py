"""Run the exported encoder and decoder on ONNX Runtime."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime

from rewriter.pointer.actions import Action, decoder_input
from rewriter.pointer.features import Features
from rewriter.pointer.search import Scorer

ENCODER, DECODER = "encoder.onnx", "decoder.onnx"
onnxruntime.disable_telemetry_events()


class Graphs:
    """One turn a call, never a batch: activations are quantised per call, so batch-mates would change a result."""

    def __init__(self, folder: Path, threads: int) -> None:
        self._encoder = _session(folder / ENCODER, threads)
        self._decoder = _session(folder / DECODER, threads=1)  # a step is too small to share out
        self._context_names = [output.name for output in self._encoder.get_outputs()[1:]]

    def encode(self, words: np.ndarray, features: Features) -> tuple[np.ndarray, Scorer]:
        """The score of each (first, last) pair of tokens, and a function that scores the next action."""
        pairs, *context = self._encoder.run(None, {"words": words[None], "marks": features.tokens[None, :, 2:]})
        inputs = dict(zip(self._context_names, context, strict=True))

        def score(actions: Sequence[Action]) -> list[np.ndarray]:
            inputs["actions"] = decoder_input(actions, features)[None]
            return [scores[0, -1] for scores in self._decoder.run(None, inputs)]

        return pairs[0], score


def _session(path: Path, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.enable_mem_pattern = False  # it plans for one input length, and ours differ
    options.log_severity_level = 3
    # Otherwise idle threads spin on after a call, and take a core from the host program.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    # The fused add-and-normalise kernel is several times slower on a CPU than the two that it replaces.
    return onnxruntime.InferenceSession(
        str(path), options, providers=["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )
