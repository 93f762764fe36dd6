"""What the chatbot says in its own words, in the user's language, and the small talk that it knows."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from chatbot.retrieval.analyser import HAN_RUN, STOP_WORDS, WORD, fold, simplify
from rewriter.messages import Turn


class Phrase(NamedTuple):
    english: str
    simplified: str
    traditional: str

    def say(self, utterance: str, history: Sequence[Turn]) -> str:
        """A turn that does not show its language or script takes that of the user's earlier turns."""
        texts = [utterance[-500:], *(turn.text[-500:] for turn in reversed(history) if turn.is_user)]
        text = next((text for text in texts if any(map(str.isalpha, text))), "")
        if not HAN_RUN.search(text) or sum(word in STOP_WORDS for word in WORD.findall(text.lower())) > 1:
            return self.english
        chinese = "".join(HAN_RUN.findall("".join(texts[:3])))
        return self.simplified if simplify(chinese) == chinese else self.traditional


NO_MATCH = Phrase(
    "I could not find that in the documents. Try other words, or name what you mean.",
    "文档里没有找到相关内容。请换个说法，或者说明您指的是什么。",
    "文件裡沒有找到相關內容。請換個說法，或者說明您指的是什麼。",
)
FAILED = Phrase(
    "I could not answer just now. Please try again.", "暂时无法回答，请再试一次。", "暫時無法回答，請再試一次。"
)
GREETING = Phrase(
    "Hello! Ask me about the documents.", "你好！请问想了解文档里的什么内容？", "你好！請問想了解文件裡的什麼內容？"
)
_SMALL_TALK = {
    Phrase("Goodbye!", "再见！", "再見！"): r"(?:good ?)?bye|see you(?: later| soon)?|good night|再见|拜拜|晚安",
    Phrase("You are welcome.", "不客气。", "不客氣。"): (
        r"(?:many )?thanks?(?: you)?(?: (?:so|very) much| a lot)?(?: for (?:your|the) help)?|thx|cheers"
        r"|(?:非常|太)?(?:谢谢|感谢|多谢|谢了)[你您]?(?:的帮助)?"
    ),
    GREETING: (
        r"(?:hi|hello|hey|hiya|greetings)(?: there| everyone)?|good (?:morning|afternoon|evening|day)"
        r"|how are you(?: doing| today)?|who are you|what can you do"
        r"|[你您]好吗?|大家好|嗨"
        r"|哈[喽啰罗]|(?:早上|[上中下]午|晚上)好|[早午]安|在吗|你是谁|你能做什么"
    ),
    Phrase("What else would you like to know?", "还想了解什么？", "還想了解什麼？"): (
        r"ok(?:ay)?|great|cool|nice|perfect|wow|got it|i see|yes|no|alright|好的?"
        r"|[嗯哦]|(?:明白|知道|懂)了?|收到|太好了"
    ),
}
_PATTERNS = {phrase: re.compile(pattern) for phrase, pattern in _SMALL_TALK.items()}
_ONLY_SMALL_TALK = re.compile(rf"(?:(?>{'|'.join(_SMALL_TALK.values())})[ 啊呀啦了]*)+")
_OWN_WORDS = tuple(text for phrase in (NO_MATCH, FAILED, *_SMALL_TALK) for text in phrase)


def small_talk(utterance: str) -> Phrase | None:
    """The answer to a turn that is small talk and nothing else."""
    if not utterance.strip():
        return GREETING
    words = " ".join(re.findall(r"\w+", fold(utterance))) if len(utterance) <= 60 else ""
    if not _ONLY_SMALL_TALK.fullmatch(words):
        return None
    return next(phrase for phrase, pattern in _PATTERNS.items() if pattern.search(words))


def says_nothing(turn: Turn) -> bool:
    """Whether a turn is small talk or one of these phrases, which no later turn can be about."""
    if turn.is_user:
        return small_talk(turn.text) is not None
    return turn.text.partition("\n")[0].strip() in _OWN_WORDS
