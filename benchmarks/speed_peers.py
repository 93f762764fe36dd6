"""The peers of the speed benchmark. They decode greedily, and write as many tokens as the reference has."""

from functools import cache
from pathlib import Path
from statistics import mean
from typing import Any

import ctranslate2
import regex
import torch
import transformers

from rewriter.pairs import Pair

T5_SMALL = "google-t5/t5-small"
BATCH = 32
_MOST_INPUT_TOKENS = 512  # T5's training length
_HAN = regex.compile(r"\p{Han}")


def convert_t5_small(folder: Path) -> Path:
    transformers.logging.disable_progress_bar()
    ctranslate2.converters.TransformersConverter(T5_SMALL).convert(str(folder), quantization="int8")
    return folder


class T5Small:
    """`workers` copies of the model run at once, each on `threads` threads."""

    def __init__(self, folder: Path, threads: int, workers: int = 1) -> None:
        self._model = ctranslate2.Translator(
            str(folder), compute_type="int8", intra_threads=threads, inter_threads=workers
        )

    def rewrite(self, pair: Pair) -> None:
        self.rewrite_many([pair])

    def rewrite_many(self, pairs: list[Pair]) -> None:
        """Batches are sorted by length, and each writes the mean length of its references."""
        turns = sorted(map(_encode, pairs), key=lambda turn: len(turn[0]))
        waiting = []
        for start in range(0, len(turns), BATCH):
            sources, lengths = zip(*turns[start : start + BATCH], strict=True)
            length = round(mean(lengths))
            results = self._model.translate_batch(
                list(map(_tokenizer().convert_ids_to_tokens, sources)),
                beam_size=1,
                min_decoding_length=length,
                max_decoding_length=length,
                asynchronous=True,
            )
            waiting += [(result, length) for result in results]
        for result, length in waiting:
            assert len(result.result().hypotheses[0]) == length


class T5Base:
    """T5-base's shape in fp32, with random weights: with the output's length fixed, they do not affect the time."""

    def __init__(self) -> None:
        config = transformers.T5Config(d_model=768, d_ff=3072, num_layers=12, num_heads=12)
        config.decoder_start_token_id = 0
        self._model: Any = transformers.T5ForConditionalGeneration(config).eval()

    def on_threads(self, threads: int) -> "T5Base":
        torch.set_num_threads(threads)
        return self

    def rewrite(self, pair: Pair) -> None:
        source, length = _encode(pair)
        written = self._model.generate(torch.tensor([source]), min_new_tokens=length, max_new_tokens=length)
        assert written.shape[1] == 1 + length


@cache
def _tokenizer() -> Any:
    return transformers.AutoTokenizer.from_pretrained(T5_SMALL, truncation_side="left")


def _encode(pair: Pair) -> tuple[list[int], int]:
    """The input's tokens, and how many the reference has.

    T5 has no Chinese tokens, so each Han character stands in as one token, as in a Chinese BERT's vocabulary.
    """
    texts = [" ||| ".join([*(turn.text for turn in pair.history), pair.utterance]), pair.rewrite]
    texts = [_HAN.sub(" the", text) for text in texts]
    source, reference = _tokenizer()(texts, truncation=True, max_length=_MOST_INPUT_TOKENS)["input_ids"]
    return source, len(reference)
