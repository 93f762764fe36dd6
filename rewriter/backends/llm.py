"""A language model behind an OpenAI-compatible endpoint, with a check that it rewrote and did nothing else."""

import json
from collections.abc import Sequence
from functools import cache

import regex

from rewriter.chat_endpoint import ChatEndpoint
from rewriter.diffing import result_from_text
from rewriter.errors import EndpointError
from rewriter.messages import Turn, as_messages
from rewriter.model_folder import BUNDLED
from rewriter.pointer.vocabulary import VOCABULARY, Vocabulary
from rewriter.result import Result
from rewriter.units import has_han, is_word, unit_keys

_TURNS = 8
_TURN_CHARACTERS = 1000
_MAX_UTTERANCE_CHARACTERS = 2000
_LEAST_GROUNDED = 0.7
_LEAST_KEPT = 0.4
_INSTRUCTION = (
    "You get a conversation and the user's latest turn, as JSON. Rewrite the latest turn so that it can be "
    "understood without the conversation. Use the conversation's own words, language and script, and change as "
    "little as you can. If the turn already stands alone, repeat it. Never answer it. Reply with the rewrite only."
)
_EXAMPLES = [
    (["What is basalt?", "A dark volcanic rock."], "Where is it quarried?", "Where is basalt quarried?"),
    (["推荐一种绿茶", "可以试试龙井。"], "多少钱一斤", "龙井多少钱一斤"),
    (["What is basalt?", "A dark volcanic rock."], "Do bees sleep?", "Do bees sleep?"),
]
_QUESTION = regex.compile(r"(?i)[?？吗嗎呢谁誰哪几幾么麼]|多少|^\W*(?:what|when|where|which|who|why|how)\b")
_QUOTED = regex.compile(r'["“「]([^"“”「」]*)["”」]')


class LlmBackend:
    name = "llm"

    def __init__(self, endpoint: ChatEndpoint) -> None:
        self._endpoint = endpoint

    def rewrite(self, utterance: str, history: Sequence[Turn]) -> Result:
        """The confidence is the share of the reply's words that the conversation has."""
        if len(utterance) > _MAX_UTTERANCE_CHARACTERS:
            note = f"the turn is over {_MAX_UTTERANCE_CHARACTERS:,} characters"
            return Result(utterance, False, 0.0, backend=self.name, note=note)
        history = [turn._replace(text=turn.text[:_TURN_CHARACTERS]) for turn in history[-_TURNS:]]
        reply = self._endpoint.complete(_prompt(utterance, history), max_tokens=96 + 2 * len(utterance))
        if (quoted := _QUOTED.fullmatch(reply)) and not _QUOTED.fullmatch(utterance.strip()):
            reply = quoted[1]
        known = {key for text in (utterance, *(turn.text for turn in history)) for key in unit_keys(text)}
        if reply != utterance.strip() and (fault := _find_fault(utterance, reply, known)):
            raise EndpointError(f"The reply {fault}. Try a model that follows instructions.")
        return result_from_text(utterance, reply, history, _share(_words(reply), known), self.name)


def _prompt(utterance: str, history: Sequence[Turn]) -> list[dict[str, str]]:
    def request(utterance: str, history: Sequence[Turn]) -> dict[str, str]:
        fields = {"conversation": as_messages(history), "latest_turn": utterance}
        return {"role": "user", "content": json.dumps(fields, ensure_ascii=False)}

    messages = [{"role": "system", "content": _INSTRUCTION}]
    for (question, answer), turn, rewrite in _EXAMPLES:
        messages.append(request(turn, [Turn(question, True, 0), Turn(answer, False, 1)]))
        messages.append({"role": "assistant", "content": rewrite})
    return [*messages, request(utterance, history)]


def _find_fault(utterance: str, reply: str, known: set[str]) -> str | None:
    typed, written = _words(utterance), _words(reply)
    if not written:
        return "is empty"
    if has_han(utterance) and not has_han(reply):
        return "is a translation"
    if _switches_script(utterance, reply, known):
        return "switches between Simplified and Traditional Chinese"
    if _share(written, known) < _LEAST_GROUNDED or any(map(str.isdigit, "".join(set(written) - known))):
        return "answers or translates the turn: it has words or numbers that are not in the conversation"
    if _QUESTION.search(utterance) and not _QUESTION.search(reply):
        return "is no longer a question"
    # "And in May?" rightly keeps few of its words, but never none.
    if _share(typed, set(written)) < (_LEAST_KEPT if len(typed) > 3 else 0.01):
        return "leaves out the user's own words"
    return None


def _switches_script(utterance: str, reply: str, known: set[str]) -> bool:
    """Whether a new character of the reply is one of the user's own in the other script."""
    if not has_han(utterance):
        return False
    fold = _bundled_vocabulary().entry
    typed = {fold(word).key for word in _words(utterance)}
    return any(fold(word).key in typed for word in set(_words(reply)) - known)


@cache
def _bundled_vocabulary() -> Vocabulary:
    return Vocabulary.read(BUNDLED / VOCABULARY)


def _words(text: str) -> list[str]:
    return list(filter(is_word, unit_keys(text)))


def _share(words: Sequence[str], among: set[str]) -> float:
    return sum(word in among for word in words) / len(words) if words else 1.0
