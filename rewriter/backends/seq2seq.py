"""Any Hugging Face encoder-decoder, which writes the rewrite token by token."""

import math
from collections.abc import Sequence
from pathlib import Path
from threading import Lock
from typing import Any

from rewriter.diffing import result_from_text
from rewriter.errors import ModelError, require_extra
from rewriter.messages import Turn
from rewriter.result import Result

MAX_UTTERANCE_TOKENS = 128
_INPUT_TOKENS = 384
_TURN_TOKENS = 96
_CHARACTERS_PER_TOKEN = 16  # a bound, so that long text is not tokenised only to be cut
_ADDED_TOKENS = 48
_SEPARATOR = " ||| "  # as in the published T5 rewriters


class Seq2SeqBackend:
    name = "seq2seq"

    def __init__(self, folder: Path, threshold: float | None) -> None:
        self._model, self._tokenizer = load_pretrained(folder)
        self._threshold = threshold or 0.0
        self._lock = Lock()  # torch already uses every core

    def rewrite(self, utterance: str, history: Sequence[Turn]) -> Result:
        with self._lock:
            if obstacle := find_obstacle(self._tokenizer, utterance):
                return Result(utterance, False, 0.0, backend=self.name, note=obstacle)
            tokens, probability = self._generate(utterance, history)
            text = self._tokenizer.decode(tokens, skip_special_tokens=True)
        if tokens[-1] != self._tokenizer.eos_token_id or self._tokenizer.unk_token_id in tokens or not text.strip():
            return Result(utterance, False, 0.0, backend=self.name, note="the model wrote no whole rewrite")
        if probability < self._threshold:
            return Result(utterance, False, 0.0, backend=self.name, note="under the threshold")
        return result_from_text(utterance, text, history, probability, self.name)

    def _generate(self, utterance: str, history: Sequence[Turn]) -> tuple[list[int], float]:
        import torch

        output = self._model.generate(
            torch.tensor([input_tokens(self._tokenizer, utterance, history)]),
            max_new_tokens=len(self._tokenizer.encode(utterance)) + _ADDED_TOKENS,
            num_beams=1,
            do_sample=False,
            return_dict_in_generate=True,
            output_scores=True,
        )
        scores = self._model.compute_transition_scores(output.sequences, output.scores, normalize_logits=True)
        return output.sequences[0].tolist(), math.exp(scores.sum().item())


def load_pretrained(folder: Path) -> tuple[Any, Any]:
    """The model and its tokenizer. Weights in a pickle are refused."""
    require_extra("train", "torch", "transformers")
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    try:
        model = AutoModelForSeq2SeqLM.from_pretrained(folder, use_safetensors=True, dtype="float32")
        return model, AutoTokenizer.from_pretrained(folder)
    except Exception as error:  # transformers and safetensors share no base class
        raise ModelError(
            f"{folder} could not be opened ({str(error).partition(chr(10))[0]}). "
            "Give an encoder-decoder with its tokenizer and safetensors weights."
        ) from error


def find_obstacle(tokenizer: Any, text: str) -> str | None:
    """Why the model could not write `text` back whole, if it could not."""
    tokens = tokenizer.encode(_encodable(text[: MAX_UTTERANCE_TOKENS * _CHARACTERS_PER_TOKEN]), verbose=False)
    if len(tokens) > MAX_UTTERANCE_TOKENS or len(text) > MAX_UTTERANCE_TOKENS * _CHARACTERS_PER_TOKEN:
        return f"the turn is over {MAX_UTTERANCE_TOKENS} tokens"
    if tokenizer.unk_token_id in tokens or _encodable(text) != text:
        return "the turn has characters that the model's vocabulary lacks"
    return None


def input_tokens(tokenizer: Any, utterance: str, history: Sequence[Turn]) -> list[int]:
    """The utterance, after the start of as many recent turns as fit."""
    turns, room = [utterance], _INPUT_TOKENS - len(tokenizer.encode(utterance))
    for turn in reversed(history):
        text = _encodable(turn.text[: _TURN_TOKENS * _CHARACTERS_PER_TOKEN])
        tokens = tokenizer.encode(text, add_special_tokens=False, verbose=False)[:_TURN_TOKENS]
        room -= len(tokens) + len(_SEPARATOR)
        if room < 0:
            break
        turns.insert(0, tokenizer.decode(tokens, skip_special_tokens=True))
    return tokenizer.encode(_SEPARATOR.join(turns))


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()  # tokenizers reject lone surrogates
