"""A tiny network, through training, export and `rewriter train`."""

import json
import subprocess
import sys

import numpy as np
import pytest
import torch

from rewriter import Rewriter
from rewriter.cli import main
from rewriter.messages import read_history
from rewriter.model_folder import BUNDLED, write_manifest
from rewriter.pairs import Pair
from rewriter.pointer.actions import COPY, Action, decoder_input
from rewriter.pointer.features import make_features
from rewriter.pointer.graphs import Graphs
from rewriter.pointer.window import choose_window
from rewriter.training.calibrating import UNCALIBRATED
from rewriter.training.export import read_model, write_model
from rewriter.training.loop import fit, make_accelerator
from rewriter.training.network import PointerNetwork, Shape
from rewriter.training.pointer_objective import PointerObjective

PLACES = ["Peru", "Chile", "Kenya", "Japan", "Spain", "Egypt", "Nepal", "Cuba", "Mali", "Laos", "Fiji", "Iran"]
ROWS = [
    {"history": [f"I love {place}", "Nice."], "utterance": "Is it big?", "rewrite": f"Is {place} big?"}
    for place in PLACES
]
PAIRS = [Pair(tuple(read_history(row["history"])), row["utterance"], row["rewrite"]) for row in ROWS]


def tiny_objective():
    model = read_model(BUNDLED)
    torch.manual_seed(0)
    model.shape = Shape(model.shape.symbols, layers=1, decoder_width=32, decoder_layers=1)
    model.network = PointerNetwork(model.shape)
    return PointerObjective(model, learning_rate=1e-3, batch_tokens=60)


def train(objective, workspace, fails_at=None):
    examples = [objective.encode(pair) for pair in PAIRS]

    def examples_for(epoch):
        if epoch == fails_at:
            raise KeyboardInterrupt
        return examples * 5

    fit(objective, examples_for, examples, epochs=3, seed=0, workspace=workspace, accelerator=make_accelerator())
    return objective


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    return train(tiny_objective(), tmp_path_factory.mktemp("run")).model


@pytest.fixture(scope="module")
def folder(trained, tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    write_manifest(folder, write_model(trained, folder) | UNCALIBRATED)
    return folder


@pytest.fixture
def pair_file(tmp_path):
    rows = [*ROWS, {"history": [], "utterance": "Hi", "rewrite": "Hi"}, ROWS[0] | {"rewrite": "Is Atlantis big?"}]
    path = tmp_path / "pairs.jsonl"
    path.write_text("\n".join(map(json.dumps, rows)))
    return path


def test_the_exported_model_has_learned_the_pattern(folder):
    assert Rewriter.load(folder).rewrite("Is it big?", ["I love Togo", "Nice."]).text == "Is Togo big?"


def test_onnx_and_torch_agree(trained, folder, tmp_path):
    write_model(trained, tmp_path, quantise=False)
    features = make_features(choose_window("Is it big?", PAIRS[0].history, trained.vocabulary), trained.vocabulary)
    words, actions = trained.embeddings.look_up(features.tokens), [Action(COPY, 5, 6), Action(COPY, 2, 3)]
    inputs = (words, features.tokens[:, 2:], np.zeros(len(words), np.float32), decoder_input(actions, features))
    with torch.no_grad():
        _, pairs, *steps = trained.network.eval()(*(torch.tensor(array)[None] for array in inputs))
    expected = [pairs[0], *(scores[0, -1] for scores in steps)]
    for graphs, tolerance in ((tmp_path, 1e-4), (folder, 0.1)):
        pair_scores, scorer = Graphs(graphs, threads=1).encode(words, features)
        for ours, theirs in zip([pair_scores, *scorer(actions)], expected, strict=True):
            assert np.abs(ours - theirs.numpy()).max() < tolerance * theirs.abs().max()


def test_the_weights_read_back_from_the_graphs(trained, folder):
    restored = read_model(folder).network.state_dict()
    for name, weight in trained.network.state_dict().items():
        assert (restored[name] - weight).abs().max() <= weight.abs().max() / 120
    assert b"site-packages" not in (folder / "encoder.onnx").read_bytes()


def test_a_resumed_run_equals_an_unbroken_one(trained, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        train(tiny_objective(), tmp_path, fails_at=2)
    resumed = train(tiny_objective(), tmp_path, fails_at=0)
    torch.testing.assert_close(resumed.network.state_dict(), trained.network.state_dict())


def test_train_writes_a_model_and_counts_unusable_pairs(folder, pair_file, tmp_path, capsys):
    output = tmp_path / "tuned"
    assert main(["train", str(pair_file), "--base", str(folder), "-o", str(output), "--epochs", "1"]) == 0
    printed = capsys.readouterr().out
    assert "2 unusable" in printed
    assert "1: there is no history" in printed
    assert Rewriter.load(output).rewrite("Is it big?", ROWS[0]["history"]).text == "Is Peru big?"
    assert "pairs.jsonl" in (output / "README.md").read_text(encoding="utf-8")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["pairs.jsonl", "tuned"]


def test_train_runs_on_two_processes(folder, pair_file, tmp_path):
    launch = [sys.executable, "-m", "accelerate.commands.launch", "--multi_gpu", "--num_processes=2", "-m"]
    arguments = ["train", pair_file, "--base", folder, "-o", tmp_path / "tuned", "--epochs", "2"]
    subprocess.run([*launch, "rewriter", *arguments], check=True, timeout=600)
    assert Rewriter.load(tmp_path / "tuned").rewrite("Is it big?", ROWS[0]["history"]).text == "Is Peru big?"
