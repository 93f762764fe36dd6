"""Examples and the loss for a Hugging Face encoder-decoder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from rewriter.backends.seq2seq import find_obstacle, input_tokens, load_pretrained
from rewriter.pairs import Pair
from rewriter.training.examples import Example, UnusablePair

_IGNORED = -100


class Seq2SeqObjective:
    batch_tokens = 1024

    def __init__(self, folder: Path, learning_rate: float) -> None:
        self.network, self._tokenizer = load_pretrained(folder)
        self._learning_rate = learning_rate

    def parameter_groups(self) -> list[dict[str, Any]]:
        return [{"params": list(self.network.parameters()), "lr": self._learning_rate}]

    def encode(self, pair: Pair) -> Example:
        for text in (pair.utterance, pair.rewrite):
            if obstacle := find_obstacle(self._tokenizer, text):
                raise UnusablePair(obstacle)
        return {
            "tokens": input_tokens(self._tokenizer, pair.utterance, pair.history),
            "labels": self._tokenizer(text_target=pair.rewrite).input_ids,
        }

    def losses(self, network: nn.Module, examples: Sequence[Example]) -> tuple[Tensor, Tensor]:
        def padded(name: str, value: int) -> Tensor:
            rows = [torch.tensor(example[name]) for example in examples]
            return pad_sequence(rows, batch_first=True, padding_value=value).to(next(network.parameters()).device)

        tokens, labels = padded("tokens", self._tokenizer.pad_token_id), padded("labels", _IGNORED)
        output = network(input_ids=tokens, attention_mask=tokens != self._tokenizer.pad_token_id, labels=labels)
        nll = functional.cross_entropy(output.logits.detach().flatten(0, 1).float(), labels.flatten(), reduction="none")
        return output.loss, nll.view_as(labels).sum(1)

    def write(self, folder: Path) -> dict[str, Any]:
        self.network.save_pretrained(folder)
        self._tokenizer.save_pretrained(folder)
        return {"kind": "seq2seq"}
