"""Start a pointer model from the pretrained multilingual encoder."""

import json
from pathlib import Path

import regex
import torch
from huggingface_hub import hf_hub_download
from opencc import OpenCC
from safetensors.torch import load_file
from tokenizers.models import Unigram
from wordfreq import top_n_list

from rewriter.pointer.actions import FIRST_WORD
from rewriter.pointer.embeddings import Embeddings
from rewriter.pointer.vocabulary import UNKNOWN, Vocabulary
from rewriter.training.network import POSITIONS, PointerNetwork, Shape
from rewriter.training.trainable import TrainableModel

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# The Chinese ones are the same in both scripts, so writing one can never switch the user's script.
WORDS = """
the a an of in on at to for from with about by as and or not 's , than other besides aside addition along
during after before between while if that is are was were be been being do does did have has had can could
will would should don't doesn't didn't isn't can't what who how why when where which any there I my me you your
的 是 了 在 和 有 不 我 你 去 要 到 用 比 中 上 能 把 做 、
""".split()  # noqa: SIM905
_LAYER_NAMES = {
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "output": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "expand": "intermediate.dense",
    "contract": "output.dense",
    "output_norm": "output.LayerNorm",
}
_HAN = regex.compile(r"\p{Han}+")
_SHORT = regex.compile(r"▁?(?:[\p{Latin}\p{Common}\p{Greek}]|[0-9]{1,4}|[a-zA-Z]{2})?")


def start_model() -> TrainableModel:
    """The encoder's lower ten layers; the top two serve its sentence vectors and are left out for speed."""
    weights = load_file(hf_hub_download(ENCODER, "model.safetensors"))
    vocabulary, rows = _pruned_vocabulary()
    shape = Shape(symbols=FIRST_WORD + len(WORDS))
    network = PointerNetwork(shape)
    state = {
        "positions.weight": weights["embeddings.position_embeddings.weight"][:POSITIONS]
        + weights["embeddings.token_type_embeddings.weight"][0]
    }
    for kind in ("weight", "bias"):
        state[f"input_norm.{kind}"] = weights[f"embeddings.LayerNorm.{kind}"]
        for layer in range(shape.layers):
            for ours, theirs in _LAYER_NAMES.items():
                state[f"layers.{layer}.{ours}.{kind}"] = weights[f"encoder.layer.{layer}.{theirs}.{kind}"]
    network.encoder.load_state_dict(state, strict=False)
    table = weights["embeddings.word_embeddings.weight"][torch.tensor(rows)].numpy()
    return TrainableModel(network, shape, vocabulary, Embeddings.quantise(table), WORDS)


def _pruned_vocabulary() -> tuple[Vocabulary, list[int]]:
    """Keep Simplified Chinese, symbols, and the pieces of 80,000 English words. Also returns their old rows."""
    scored = json.loads(Path(hf_hub_download(ENCODER, "tokenizer.json")).read_bytes())["model"]["vocab"]
    tokenizer = Unigram([(piece, score) for piece, score in scored], UNKNOWN, False)
    english = {
        token.id
        for word in top_n_list("en", 80_000)
        for form in (word, word.title())
        for token in tokenizer.tokenize(f"▁{form}")
    }
    simplify = OpenCC("tw2s").convert
    folded = {old: new for old in map(chr, range(0x3400, 0xA000)) if (new := simplify(old)) != old and len(new) == 1}
    folded |= {"妳": "你", "牠": "它"}
    del folded["么"]  # rare in Traditional, but everywhere in Simplified
    folded = {old: folded.get(new, new) for old, new in folded.items()}
    fold = str.maketrans(folded)
    rows: dict[str, int] = {}
    # A piece that exists only in Traditional takes the Simplified spelling, so those go last.
    for row, (piece, _) in sorted(enumerate(scored), key=lambda item: item[1][0].translate(fold) != item[1][0]):
        if row <= UNKNOWN or row in english or _HAN.fullmatch(piece) or _SHORT.fullmatch(piece):
            rows.setdefault(piece.translate(fold), row)
    scores = [round(scored[row][1], 3) for row in rows.values()]
    return Vocabulary(list(rows), scores, "".join(folded), "".join(folded.values())), list(rows.values())
