import json

import pytest
import torch
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from transformers import PreTrainedTokenizerFast, T5Config, T5ForConditionalGeneration

from rewriter import Rewriter
from rewriter.cli import main

PLACES = ["Peru", "Chile", "Kenya"]
WORDS = ["<pad>", "</s>", "<unk>", "|||", "love", "nice", "is", "it", "big", *PLACES]


@pytest.fixture(scope="module")
def tuned(tmp_path_factory):
    folder = tmp_path_factory.mktemp("seq2seq")
    tokenizer = Tokenizer(models.WordLevel({word: index for index, word in enumerate(WORDS)}, "<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer.post_processor = processors.TemplateProcessing(single="$A </s>", special_tokens=[("</s>", 1)])
    special = {"pad_token": "<pad>", "eos_token": "</s>", "unk_token": "<unk>"}
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, **special).save_pretrained(folder / "base")
    torch.manual_seed(0)
    sizes = {"d_model": 32, "d_kv": 8, "d_ff": 64, "num_layers": 1, "num_heads": 4}
    config = T5Config(vocab_size=len(WORDS), decoder_start_token_id=0, dropout_rate=0, **sizes)
    T5ForConditionalGeneration(config).save_pretrained(folder / "base")
    rows = [
        {"history": [f"love {place}", "nice"], "utterance": "is it big", "rewrite": f"is {place} big"}
        for place in PLACES
    ]
    (folder / "pairs.jsonl").write_text("\n".join(map(json.dumps, rows * 500)))
    (folder / "dev.jsonl").write_text("\n".join(map(json.dumps, rows)))
    paths = [folder / "pairs.jsonl", "--dev", folder / "dev.jsonl", "--base", folder / "base", "-o", folder / "tuned"]
    assert main(["train", *map(str, paths), "--epochs", "6", "--learning-rate", "0.01"]) == 0
    return Rewriter.load(folder / "tuned")


def test_a_fine_tuned_encoder_decoder_has_the_same_interface(tuned):
    result = tuned.rewrite("is  it big", ["love Chile", "nice"])
    assert (result.text, result.backend) == ("is  Chile big", "seq2seq")
    assert result.edits[0].sources[0].turn == 0


@pytest.mark.parametrize(
    ("utterance", "note"), [("它大吗", "vocabulary lacks"), ("is it big " * 50, "over 128 tokens")]
)
def test_what_it_cannot_write_comes_back_whole(tuned, utterance, note):
    result = tuned.rewrite(utterance, ["love Chile", "nice"])
    assert result.text == utterance
    assert note in result.note
