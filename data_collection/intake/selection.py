"""Choose and order the turns that become tasks."""

import hashlib
import heapq
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar

from data_collection.intake.logs import Conversation
from data_collection.intake.masking import mask_turns
from data_collection.quality.checks import Rule
from data_collection.store.tasks import MAX_UTTERANCE_LENGTH, context_of
from rewriter.messages import as_messages

if TYPE_CHECKING:
    from rewriter import Rewriter

Item = TypeVar("Item")
UNSCORED = 2.0  # added to a random fraction, it puts a turn behind every one that has a confidence


@dataclass
class Tally:
    conversations: int = 0
    added: int = 0
    already_there: int = 0
    too_long: int = 0
    masked_later: int = 0  # conversations that had been stored unmasked


@dataclass(eq=False, slots=True)
class Thread:
    """A conversation as it is stored."""

    source: str
    name_digest: str | None
    opening: str
    turns: list[dict[str, Any]]
    rule: Rule | None
    id: int | None = None  # once stored


@dataclass(order=True, slots=True)
class Candidate:
    priority: float
    digest: str
    thread: Thread = field(compare=False)
    turn: int = field(compare=False)


def find_candidates(conversations: Iterable[Conversation], mask: bool, tally: Tally) -> Iterator[Candidate]:
    """Each user turn that has history.

    Priorities shuffle them, so that a study that stops early is a fair sample, and a check task does not stand
    out between two turns of one conversation.
    """
    for conversation in conversations:
        tally.conversations += 1
        digests = _follow_up_digests(conversation)
        if not digests:
            continue
        messages = as_messages(conversation.turns[: max(digests) + 1])
        if mask:
            messages = mask_turns(messages)
        name_digest = conversation.name and _hash(conversation.name).hexdigest()
        thread = Thread(conversation.source, name_digest, digests[min(digests)], messages, conversation.rule)
        for index, digest in digests.items():
            if index < conversation.first_task:
                continue
            if len(messages[index]["content"]) > MAX_UTTERANCE_LENGTH:
                tally.too_long += 1
            else:
                yield Candidate(UNSCORED + int(digest[-12:], 16) / 16**12, digest, thread, index)


def by_confidence(candidates: Iterable[Candidate], rewriter: "Rewriter") -> Iterator[Candidate]:
    for batch in batches(candidates, 256):
        contexts = (context_of(one.thread.turns, one.turn) for one in batch)
        results = rewriter.rewrite_many((utterance, history) for history, utterance in contexts)
        for candidate, result in zip(batch, results, strict=True):
            candidate.priority = result.confidence
            yield candidate


def take_first(candidates: Iterable[Candidate], count: int) -> list[Candidate]:
    """The same files give the same sample, and a larger sample contains a smaller one."""

    def distinct() -> Iterator[Candidate]:
        seen = set()
        for candidate in candidates:
            if candidate.digest not in seen:
                seen.add(candidate.digest)
                yield candidate

    return heapq.nsmallest(count, distinct())


def batches(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    iterator = iter(items)
    return iter(lambda: list(islice(iterator, size)), [])


def _follow_up_digests(conversation: Conversation) -> dict[int, str]:
    """A task's identity is its text and all the text before it, whatever file or format it came in."""
    running = _hash("")
    digests = {}
    for index, turn in enumerate(conversation.turns):
        running.update(f"{turn.is_user:d}{turn.text}\0".encode())
        if index and turn.is_user:
            digests[index] = running.hexdigest()
    return digests


def _hash(text: str) -> hashlib.blake2b:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=12)
