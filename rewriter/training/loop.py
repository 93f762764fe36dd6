"""The training loop: seeded, resumable, on one process or many, keeping the best weights."""

import json
import math
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any, Protocol

import torch
from accelerate import Accelerator
from accelerate.utils import DistributedDataParallelKwargs, gather_object, set_seed
from safetensors.torch import load_model, save_model
from torch import Tensor, nn
from tqdm import tqdm

from rewriter.files import replacing
from rewriter.pairs import Pair
from rewriter.training.examples import Example, make_batches

_WARM_UP_SHARE = 0.02
_STEADY_SHARE = 0.35
_CHECKPOINT_SECONDS = 120


class Objective(Protocol):
    network: nn.Module
    batch_tokens: int

    def parameter_groups(self) -> list[dict[str, Any]]:
        """Parameters with their peak learning rates."""

    def encode(self, pair: Pair) -> Example:
        """Raises UnusablePair."""

    def losses(self, network: nn.Module, examples: Sequence[Example]) -> tuple[Tensor, Tensor]:
        """What to minimise, and each example's negative log likelihood."""

    def write(self, folder: Path) -> dict[str, Any]:
        """Write the model's files, and return the fields of its manifest."""


@dataclass
class Progress:
    epoch: int = 0
    step: int = 0  # within the epoch
    dev_scores: list[float] = field(default_factory=list)  # one an epoch


def make_accelerator() -> Accelerator:
    """Uses bfloat16 only where the hardware has it; emulated, it is slower than float32."""
    if torch.cuda.is_available():
        has_bfloat16 = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        capabilities = torch.cpu.get_capabilities()
        has_bfloat16 = bool(capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"))
    return Accelerator(
        cpu=not torch.cuda.is_available(),
        mixed_precision="bf16" if has_bfloat16 else "no",
        kwargs_handlers=[DistributedDataParallelKwargs(gradient_as_bucket_view=True)],
    )


def fit(
    objective: Objective,
    examples_for: Callable[[int], Iterable[Example]],
    dev: Sequence[Example],
    *,
    epochs: int,
    seed: int,
    workspace: Path,
    accelerator: Accelerator,
) -> Progress:
    """Train from the checkpoint in `workspace`, if any, and leave the best weights in `objective.network`."""
    groups = objective.parameter_groups()
    peaks = [group["lr"] for group in groups]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    network, optimizer = accelerator.prepare(objective.network, optimizer)
    workspace.mkdir(parents=True, exist_ok=True)
    checkpoint, best = workspace / "checkpoint", workspace / "best.safetensors"
    progress = Progress()
    if checkpoint.exists():
        accelerator.load_state(str(checkpoint))
        progress = Progress(**json.loads((checkpoint / "progress.json").read_text()))
        accelerator.print(f"Resuming at epoch {progress.epoch + 1}, step {progress.step}.")

    def save() -> None:
        if accelerator.is_main_process:
            with replacing(checkpoint) as draft:
                accelerator.save_state(str(draft))
                (draft / "progress.json").write_text(json.dumps(asdict(progress)))

    while progress.epoch < epochs:
        batches = make_batches(examples_for(progress.epoch), objective.batch_tokens, Random(seed + progress.epoch))
        batches += batches[:1] * (-len(batches) % accelerator.num_processes)  # every process takes each step
        batches = batches[accelerator.process_index :: accelerator.num_processes]
        description, saved_at, mean_loss = f"Epoch {progress.epoch + 1}/{epochs}", time.monotonic(), None
        network.train()
        with _progress_bar(description, progress.step, len(batches), accelerator) as bar:
            for batch in batches[progress.step :]:
                # Seeding each step makes a resumed run equal to an unbroken one.
                set_seed((seed + 1_000_003 * progress.epoch + progress.step) % 2**31, device_specific=True)
                done = (progress.epoch + (progress.step + 0.5) / len(batches)) / epochs
                for group, peak in zip(optimizer.param_groups, peaks, strict=True):
                    group["lr"] = peak * min(done / _WARM_UP_SHARE, 1, (1 - done) / (1 - _STEADY_SHARE))
                loss, nll = objective.losses(network, batch)
                accelerator.backward(loss)
                accelerator.clip_grad_norm_(network.parameters(), 1.0)
                optimizer.step()
                optimizer.zero_grad()
                progress.step += 1
                mean_loss = 0.98 * (mean_loss or nll.mean().item()) + 0.02 * nll.mean().item()
                bar.set_postfix(loss=f"{mean_loss:.2f}", refresh=False)
                bar.update()
                if time.monotonic() - saved_at > _CHECKPOINT_SECONDS:
                    save()
                    saved_at = time.monotonic()
        score = dev_score(objective, dev, accelerator)
        accelerator.print(f"{description}: mean probability of the dev rewrites {score:.3f}", flush=True)
        if accelerator.is_main_process and score >= max(progress.dev_scores, default=-math.inf):
            with replacing(best) as draft:
                save_model(objective.network, str(draft))
        progress = Progress(progress.epoch + 1, 0, [*progress.dev_scores, score])
        save()
    accelerator.wait_for_everyone()
    load_model(accelerator.unwrap_model(network, keep_fp32_wrapper=False), best)
    return progress


def dev_score(objective: Objective, dev: Sequence[Example], accelerator: Accelerator) -> float:
    """Follows exact match more closely than the loss, which a few hopeless pairs dominate."""
    objective.network.eval()
    own = dev[accelerator.process_index :: accelerator.num_processes]
    with torch.no_grad():
        batches = make_batches(own, objective.batch_tokens, Random(0))
        losses = [nll for batch in batches for nll in objective.losses(objective.network, batch)[1].tolist()]
    return fmean(math.exp(-nll) for nll in gather_object(losses))


def _progress_bar(description: str, done: int, total: int, accelerator: Accelerator) -> tqdm:
    return tqdm(desc=description, initial=done, total=total, mininterval=2, disable=not accelerator.is_main_process)
