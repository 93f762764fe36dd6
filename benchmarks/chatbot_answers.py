"""How good are the default responder's answers to follow-up turns, with and without rewriting?

F1 is the overlap of words (Han characters in Chinese) with the corpus's answer. A refusal scores 0.
"""

from collections import Counter
from dataclasses import replace

from benchmarks.chatbot_tasks import load, make_parser, percent
from benchmarks.tables import print_header, print_row
from chatbot import Chatbot
from chatbot.retrieval.index import Index
from chatbot.retrieval.retriever import Retriever
from rewriter import Result, Rewriter
from rewriter.units import is_word, unit_keys


def word_f1(answer: str, expected: str) -> float:
    given, wanted = (Counter(filter(is_word, unit_keys(text))) for text in (answer, expected))
    return 2 * (given & wanted).total() / max(1, given.total() + wanted.total())


def main() -> None:
    parser = make_parser(__doc__, turns=600)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    arguments = parser.parse_args()
    rewriter = Rewriter.load(arguments.model)
    print_header(
        "", ["Set", "Turns", "Search with", "From the right passage, %", "From another, %", "No answer, %", "F1"]
    )
    for task in load(arguments.corpora, arguments.split, arguments.turns):
        retriever = Retriever(Index(task.passages))
        chatbot = Chatbot(rewriter, retriever=retriever)
        systems = {
            "the turn as typed": (chatbot, False),
            "the turn and the history": (replace(chatbot, rewriter=Rewriter(_Unchanged())), True),
            "the rewrite": (replace(chatbot, retriever=replace(retriever, history_weight=0)), True),
            "the rewrite and the history (default)": (chatbot, True),
        }
        cases = [case for case in task.cases if case.answer]
        for name, (system, rewrite) in systems.items():
            rows = []
            for case in cases:
                reply = system.reply(case.utterance, case.history, rewrite=rewrite)
                answered = reply.status == "answered"
                right = answered and reply.sources[0].passage in case.right
                rows.append((right, answered and not right, not answered, answered * word_f1(reply.text, case.answer)))
            print_row(task.name, len(cases), name, *map(percent, zip(*rows, strict=True)))


class _Unchanged:
    """A backend that rewrites nothing."""

    name = "none"

    def rewrite(self, utterance: str, history: object) -> Result:
        return Result(utterance, False, 1.0)


if __name__ == "__main__":
    main()
