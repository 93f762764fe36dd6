"""Answer with the few words that a question-answering model marks in a passage."""

import threading
from typing import Any

from chatbot.documents.passage import Passage
from chatbot.reply import Question
from chatbot.retrieval.neural import load_model
from rewriter.errors import require_extra

_WINDOW_TOKENS = 384
_QUESTION_CHARACTERS = 120
_ANSWER_TOKENS = 40
_PASSAGE_WEIGHT = 10  # logits from different passages compare poorly, so the search keeps a say


class ExtractiveResponder:
    """`model` is a Hugging Face id or a folder. Only one trained on SQuAD 2.0 can find that there is no answer."""

    def __init__(self, model: str) -> None:
        require_extra("qa", "torch", "transformers")
        from transformers import AutoModelForQuestionAnswering, AutoTokenizer

        self._tokenizer: Any = load_model(AutoTokenizer.from_pretrained, model)
        self._model = load_model(AutoModelForQuestionAnswering.from_pretrained, model).eval()
        self._lock = threading.Lock()  # a tokenizer takes one call at a time

    def __call__(self, question: Question) -> str | None:
        if question.sources and question.sources[0].passage.is_faq:
            return question.sources[0].passage.text
        answers = []
        for source in question.sources:
            margin, text = self._read(question[-_QUESTION_CHARACTERS:], source.passage)
            if margin > 0:
                answers.append((margin + _PASSAGE_WEIGHT * source.score, text))
        return max(answers)[1] if answers else None

    def _read(self, question: str, passage: Passage) -> tuple[float, str]:
        """The best span, and how far it beats "no answer"."""
        import torch

        lead = f"{passage.title} {passage.heading}: "[-_QUESTION_CHARACTERS:]  # tells who "he" is
        context = lead + passage.text
        with self._lock:
            inputs = self._tokenizer(
                question,
                context,
                truncation="only_second",
                max_length=_WINDOW_TOKENS,
                return_offsets_mapping=True,
                return_tensors="pt",
            )
        offsets = inputs.pop("offset_mapping")[0]
        with torch.inference_mode():
            output = self._model(**inputs)
        spans = output.start_logits[0][:, None] + output.end_logits[0]
        inside = torch.tensor([part == 1 for part in inputs.sequence_ids(0)]) & (offsets[:, 1] > len(lead))
        allowed = (inside[:, None] & inside).triu().tril(_ANSWER_TOKENS)
        margins = (spans - spans[0, 0]).masked_fill(~allowed, -torch.inf)
        first, last = divmod(int(margins.argmax()), len(margins))
        return float(margins[first, last]), context[offsets[first, 0] : offsets[last, 1]].strip()
