"""Examples and the loss for the pointer network."""

from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from rewriter.pairs import Pair
from rewriter.pointer.actions import BEGIN, COPY, Action, allowed_spans, decoder_input
from rewriter.pointer.features import Features, make_features
from rewriter.pointer.vocabulary import PADDING
from rewriter.pointer.window import choose_window
from rewriter.training.alignment import Target, align
from rewriter.training.examples import Example, padded_length
from rewriter.training.export import write_model
from rewriter.training.network import MASKED, TAGS
from rewriter.training.trainable import TrainableModel

_TAG_LOSS_WEIGHT = 0.3
_DECODER_RATE_FACTOR = 4


class PointerObjective:
    def __init__(self, model: TrainableModel, learning_rate: float, batch_tokens: int) -> None:
        self.model = model
        self.network: nn.Module = model.network
        self.learning_rate, self.batch_tokens = learning_rate, batch_tokens

    def parameter_groups(self) -> list[dict[str, Any]]:
        pretrained: list[Tensor] = []
        new: list[Tensor] = []
        for name, parameter in self.network.named_parameters():
            is_pretrained = name.startswith(("encoder.layers", "encoder.positions", "encoder.input_norm"))
            (pretrained if is_pretrained else new).append(parameter)
        return [
            {"params": pretrained, "lr": self.learning_rate},
            {"params": new, "lr": self.learning_rate * _DECODER_RATE_FACTOR},
        ]

    def encode(self, pair: Pair) -> Example:
        vocabulary = self.model.vocabulary
        features = make_features(choose_window(pair.utterance, pair.history, vocabulary), vocabulary)
        target = align(pair, features, vocabulary, self.model.words)
        # The decoder may pick any mention, so it learns to go on from each.
        taken = [Random(pair.rewrite).choice(choices) for choices in target.equivalents]
        answers = [
            [step, *row]
            for step, choices in enumerate(target.equivalents)
            for row in decoder_input(choices, features)[1:].tolist()
        ]
        return {
            "tokens": features.tokens,
            "units": np.stack([features.first_token, features.last_token, features.reach], 1),
            "actions": decoder_input(taken[:-1], features),
            "answers": np.array(answers),
            "tags": _tags(target, features),
        }

    def losses(self, network: nn.Module, examples: Sequence[Example]) -> tuple[Tensor, Tensor]:
        device = next(network.parameters()).device
        tokens, actions, tags = (_padded(examples, name) for name in ("tokens", "actions", "tags"))
        present = np.arange(tokens.shape[1]) < np.array([len(example["tokens"]) for example in examples])[:, None]
        tokens[~present, :2] = PADDING
        inputs = (
            self.model.embeddings.look_up(tokens),
            tokens[..., 2:],
            ~present * np.float32(MASKED),
            actions,
        )
        tag_scores, *scores = network(*(torch.as_tensor(array, device=device) for array in inputs))
        nll = _negative_log_likelihood(examples, *(score.float() for score in scores))
        tag_losses = functional.binary_cross_entropy_with_logits(
            tag_scores.float(), torch.as_tensor(tags, device=device).float(), reduction="none"
        )
        tag_loss = tag_losses[torch.as_tensor(present, device=device)].sum()
        # A sum, not a mean: batches of short examples hold more of them, and each should count the same.
        return (nll.sum() + _TAG_LOSS_WEIGHT * tag_loss) / 32, nll.detach()

    def write(self, folder: Path) -> dict[str, Any]:
        return write_model(self.model, folder)


def _negative_log_likelihood(
    examples: Sequence[Example], pairs: Tensor, symbols: Tensor, firsts: Tensor, lasts: Tensor
) -> Tensor:
    """One softmax over all symbols and spans. A span scores first + last + pair; equal texts add up."""
    allowed = np.zeros(pairs.shape, dtype=bool)
    for index, example in enumerate(examples):
        first_token, last_token, reach = np.asarray(example["units"]).T
        first_units, last_units = allowed_spans(reach)
        allowed[index, first_token[first_units], last_token[last_units]] = True
    pairs = pairs.masked_fill(~torch.as_tensor(allowed, device=pairs.device), MASKED)
    symbols = symbols.index_fill(-1, torch.tensor([BEGIN, COPY], device=pairs.device), MASKED)

    # The sum over spans factors into two products; doubles keep it from underflowing.
    pair_top, first_top, last_top = pairs.amax((1, 2), True), firsts.amax(-1, True), lasts.amax(-1, True)
    pair_top, first_top, last_top = pair_top.detach(), first_top.detach(), last_top.detach()
    through = (firsts - first_top).double().exp() @ (pairs - pair_top).double().exp()
    spans = (through * (lasts - last_top).double().exp()).sum(-1, keepdim=True).log().float()
    normaliser = torch.cat([symbols, spans + pair_top + first_top + last_top], -1).logsumexp(-1)

    answers = np.concatenate([np.insert(example["answers"], 0, index, 1) for index, example in enumerate(examples)])
    row, step, symbol, first, last = torch.as_tensor(answers, device=pairs.device).T
    copied = firsts[row, step, first] + lasts[row, step, last] + pairs[row, first, last]
    scores = torch.where(symbol == COPY, copied, symbols[row, step, symbol]) - normaliser[row, step]
    likelihood = torch.zeros_like(normaliser, dtype=torch.double).index_put((row, step), scores.double().exp(), True)
    return -likelihood.masked_fill(likelihood == 0, 1).log().sum(1).float()


def _tags(target: Target, features: Features) -> np.ndarray:
    """Labels on single tokens, which teach the encoder much sooner than the actions alone."""
    tags = np.zeros((len(features.tokens), TAGS), dtype=np.int8)

    def tokens_of(action: Action) -> slice:
        return slice(features.first_token[action.start], features.last_token[action.end - 1] + 1)

    if len(target.actions) == 1:
        return tags
    tags[tokens_of(Action(COPY, features.utterance_start, len(features.units))), 1] = 1
    resume, inserting = features.first_token[features.utterance_start], False
    for action, choices in zip(target.actions[:-1], target.equivalents, strict=False):
        if action.symbol == COPY and action.start >= features.utterance_start:
            tags[tokens_of(action), 1] = 0
            tags[tokens_of(action).start, 2] = inserting
            resume, inserting = tokens_of(action).stop, False
        else:
            inserting = True
            for choice in choices if action.symbol == COPY else ():
                tags[tokens_of(choice), 0] = 1
    tags[resume, 2] |= inserting
    return tags


def _padded(examples: Sequence[Example], name: str) -> np.ndarray:
    arrays = [np.asarray(example[name]) for example in examples]
    padded = np.zeros((len(arrays), padded_length(max(map(len, arrays))), arrays[0].shape[1]), dtype=np.int64)
    for row, array in zip(padded, arrays, strict=True):
        row[: len(array)] = array
    return padded
