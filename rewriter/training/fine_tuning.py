"""Fine-tune a model on a user's pairs, and write its folder."""

import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from random import Random
from typing import Any

from accelerate.utils import set_seed
from datasets import Dataset

from rewriter.api import Rewriter
from rewriter.corpora import written
from rewriter.errors import InputError
from rewriter.evaluation.report import evaluate
from rewriter.files import replacing
from rewriter.model_folder import check_replaceable, read_manifest, write_manifest
from rewriter.pairs import Pair
from rewriter.training.augmentation import Augmenter, Rates
from rewriter.training.card import write_card
from rewriter.training.examples import Example, encode_pairs
from rewriter.training.export import read_model
from rewriter.training.job import Job
from rewriter.training.loop import Objective, fit, make_accelerator
from rewriter.training.pointer_objective import PointerObjective
from rewriter.training.seq2seq_objective import Seq2SeqObjective
from rewriter.units import has_han

_REPLAY_SHARE = 0.5
_COMPLETED_SHARE = 0.15


def fine_tune(job: Job) -> None:
    accelerator = make_accelerator()
    set_seed(job.seed)
    base = read_manifest(job.base)
    objective = _make_objective(job, base)
    unusable: Counter[str] = Counter()
    train, dev = (
        Dataset.from_list(_as_lists(encode_pairs(objective.encode, pairs, unusable))) for pairs in (job.train, job.dev)
    )
    reasons = "".join(f"\n  {count:,}: {reason}" for reason, count in unusable.most_common())
    if not len(train) or not len(dev):
        raise InputError(f"No {'dev' if len(train) else 'training'} pair can be used. Add some that can.{reasons}")
    accelerator.print(
        f"Pairs: {len(train):,} to train on, {len(dev):,} for dev, {unusable.total():,} unusable.{reasons}"
    )

    replayed = [written.read(language, "train") for language in ("en", "zh")] if base["kind"] == "pointer" else []

    def examples_for(epoch: int) -> Iterator[Example]:
        extra = _reminders(job.train, replayed, Random(f"{job.seed} {epoch}"))
        return chain(train, encode_pairs(objective.encode, extra))

    workspace = job.workspace
    fit(
        objective,
        examples_for,
        dev.to_list(),
        epochs=job.epochs,
        seed=job.seed,
        workspace=workspace,
        accelerator=accelerator,
    )
    if accelerator.is_main_process:
        _write_folder(job, objective, base, len(train))
        shutil.rmtree(workspace)
    accelerator.end_training()


def _make_objective(job: Job, base: dict[str, Any]) -> Objective:
    if base["kind"] == "pointer":
        return PointerObjective(read_model(job.base), job.learning_rate or 5e-5, batch_tokens=1200)
    return Seq2SeqObjective(job.base, job.learning_rate or 3e-4)


def _as_lists(examples: Iterator[Example]) -> list[Example]:
    """Arrow takes nested lists, but not arrays of two dimensions."""
    return [{name: getattr(value, "tolist", value.copy)() for name, value in example.items()} for example in examples]


def _reminders(pairs: Sequence[Pair], replayed: Sequence[Sequence[Pair]], random: Random) -> Iterator[Pair]:
    """Complete turns, which users' files often lack, and written dialogues, so that the model forgets little."""
    for pair in random.sample(pairs, round(len(pairs) * _COMPLETED_SHARE)):
        yield Pair(pair.history, pair.rewrite, pair.rewrite)
    for pool in replayed:
        augmenter = Augmenter(pool, random)
        is_used = any(has_han(pair.utterance) == has_han(pool[0].utterance) for pair in pairs)
        count = round(len(pairs) * _REPLAY_SHARE * (0.7 if is_used else 0.3))
        yield from (augmenter.vary(pair, Rates()) for pair in random.choices(pool, k=count))


def _write_folder(job: Job, objective: Objective, base: dict[str, Any], trained_on: int) -> None:
    print("Exporting, and scoring the dev pairs.", flush=True)
    credit = {
        "data": f"{trained_on:,} pairs from {', '.join(job.file_names)}",
        "authors": "whoever trained this model",
        "licence": "not stated",
    }
    inherited = {key: base[key] for key in ("threshold", "calibration") if key in base}
    credits = base.get("credits") or [{"data": job.base_name, "authors": "see its card", "licence": "see its card"}]
    check_replaceable(job.output)
    with replacing(job.output) as draft:
        draft.mkdir()
        manifest = objective.write(draft) | inherited | {"credits": [*credits, credit]}
        write_manifest(draft, manifest)
        before, after = (evaluate(Rewriter.load(folder), job.dev) for folder in (job.base, draft))
        reports = {"Dev pairs, before fine-tuning": before, "Dev pairs": after}
        write_card(draft, manifest, f"Fine-tuned from {job.base_name}.", reports)
    for name, title in (("exact_match", "Exact match"), ("added_f1", "F1 of the added words")):
        print(f"{title} on dev: {before.model[name] or '-'} before, {after.model[name] or '-'} after.")
    print(f"Wrote {job.output}")
