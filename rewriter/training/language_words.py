"""Rebuild the word lists that tell English from other languages: `python -m rewriter.training.language_words`."""

import json
import math

from wordfreq import get_frequency_dict, top_n_list

from rewriter.pointer.language import WORD_LISTS

_LANGUAGES = "ca cs da de es fi fil fr hu id it lt lv ms nb nl pl pt ro sh sk sl sv tr vi".split()  # noqa: SIM905


def write_word_lists() -> None:
    """A word votes for a side if it is common there and several times rarer on the other."""
    english = get_frequency_dict("en", "small")
    elsewhere: dict[str, float] = {}
    for language in _LANGUAGES:
        for word, frequency in get_frequency_dict(language, "small").items():
            elsewhere[word] = max(frequency, elsewhere.get(word, 0))
    common_elsewhere = {word for language in _LANGUAGES for word in top_n_list(language, 1000, "small")}

    def odds(word: str) -> float:
        return math.log10(english.get(word, 1e-7) / elsewhere.get(word, 1e-7))

    lists = {
        "source": "Derived from wordfreq by Robyn Speer; its data is under CC BY-SA 4.0.",
        "english": " ".join(sorted(word for word in top_n_list("en", 8000) if word[0].isalpha() and odds(word) > 0.3)),
        "foreign": " ".join(sorted(word for word in common_elsewhere if word.isalpha() and odds(word) < -1.2)),
    }
    WORD_LISTS.write_text(json.dumps(lists, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    write_word_lists()
