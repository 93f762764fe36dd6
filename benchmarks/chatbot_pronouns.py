"""What does resolving the documents' pronouns at indexing time gain?

Complete questions are put to documents split as the chatbot splits them: once with their titles, and once
without, as in a file that covers many subjects. An answer is right if it holds the middle of the corpus's answer.
"""

import time
from collections import defaultdict
from dataclasses import replace
from random import Random

from benchmarks import chatbot_tasks as tasks
from benchmarks.chatbot_tasks import percent
from benchmarks.tables import print_header, print_row
from chatbot import Chatbot, Passage
from chatbot.documents.pronouns import resolve_pronouns
from chatbot.documents.splitting import Block, Document, split_document
from chatbot.retrieval.index import Index, top
from chatbot.retrieval.query import Query
from chatbot.retrieval.retriever import Retriever
from rewriter import Rewriter
from rewriter.console import positive_int


def measure(task: tasks.Task, documents: int, turns: int, rewriter: Rewriter) -> None:
    files = {passage: str(number) for number, passage in enumerate(Random(0).sample(task.passages, documents))}
    questions = []
    for case in task.cases:
        (source,) = case.right
        if source in files and case.answer and case.answer in source.text:
            middle = max(0, len(case.answer) // 2 - 10)
            questions.append((case.reference or case.utterance, files[source], case.answer[middle : middle + 20]))
    questions = Random(0).sample(questions, min(turns, len(questions)))
    for has_titles in (True, False):
        passages = [
            replace(passage, heading=source.heading * has_titles)
            for source, file in files.items()
            for passage in split_document(Document("", [Block(source.text)]), file, source.title * has_titles)
        ]
        started = time.perf_counter()
        resolved = resolve_pronouns(passages, rewriter)
        rate = len(passages) / (time.perf_counter() - started)
        before, after = _score(passages, questions, rewriter), _score(resolved, questions, rewriter)
        changes = (f"{before[name]:.1f} → {after[name]:.1f}" for name in before)
        edited = percent([bool(passage.edits) for passage in resolved])
        print_row(task.name, "yes" if has_titles else "no", len(questions), edited, *changes, round(rate))


def _score(passages: list[Passage], questions: list[tuple[str, str, str]], rewriter: Rewriter) -> dict[str, float]:
    retriever = Retriever(Index(passages))
    chatbot = Chatbot(rewriter, retriever=retriever)
    hits = defaultdict(list)
    for question, file, answer in questions:
        found = [passages[place] for place in top(retriever.scores(Query(question)), 3)]
        hits["passage"].append(any(passage.file == file and answer in passage.text for passage in found))
        hits["answer"].append(answer in chatbot.reply(question).text)
    return {name: percent(values) for name, values in hits.items()}


def main() -> None:
    parser = tasks.make_parser(__doc__, turns=1000)
    parser.add_argument("--documents", type=positive_int, default=200, help="seeded sample per set (default: 200)")
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    arguments = parser.parse_args()
    rewriter = Rewriter.load(arguments.model)
    english = tasks.quac if arguments.split == "test" else tasks.canard_dev
    changes = ("Right passage in the first three, %", "Right answer, %")
    print_header("", ["Set", "Titles", "Questions", "Passages edited, %", *changes, "Passages resolved a second"])
    for task in (english(arguments.corpora), tasks.drcd(arguments.corpora, arguments.split)):
        measure(task, min(arguments.documents, len(task.passages)), arguments.turns, rewriter)


if __name__ == "__main__":
    main()
