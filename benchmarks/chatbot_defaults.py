"""Which use of the rewrite and the history finds the right passage best, and when should the chatbot refuse?

Dev data only. The defaults in chatbot/retrieval/retriever.py and chatbot/responders/sentence.py follow from it.
"""

from collections import defaultdict
from collections.abc import Iterator
from statistics import mean

import numpy as np

from benchmarks.chatbot_tasks import Case, Task, load, make_parser, percent
from benchmarks.tables import print_header, print_row
from chatbot.retrieval.index import Index, top
from chatbot.retrieval.query import Query
from chatbot.retrieval.retriever import Retriever
from rewriter import Rewriter
from rewriter.messages import read_history

WEIGHTS = (0.25, 0.5, 0.75, 1.0, 1.5)
THRESHOLDS = (0.15, 0.3, 0.4, 0.45, 0.5, 0.55, 0.6, 0.7)


def compare_queries(tasks: list[Task], rewriter: Rewriter) -> None:
    results: dict[str, list[tuple[float, ...]]] = defaultdict(list)
    for task in tasks:
        index = Index(task.passages)
        hits = defaultdict(list)
        rewrites = rewriter.rewrite_many((case.utterance, case.history) for case in task.cases)
        for case, rewrite in zip(task.cases, rewrites, strict=True):
            for name, scores in _rankings(index, case, Query(rewrite.text)):
                right = [task.passages[place] in case.right for place in top(scores, 3)]
                hits[name].append((any(right[:1]), any(right)))
        for name, pairs in hits.items():
            results[name].append(tuple(map(percent, zip(*pairs, strict=True))))
    print_header("", ["Right passage first / in the first three, %", *(task.name for task in tasks), "Mean of both"])
    for name, figures in results.items():
        print_row(name, *(f"{first:.1f} / {three:.1f}" for first, three in figures), mean(map(mean, figures)))


def _rankings(index: Index, case: Case, rewrite: Query) -> Iterator[tuple[str, np.ndarray]]:
    typed, history = Query(case.utterance), read_history(case.history)
    exchange = [term for turn in history[-2:] for term in Query(turn.text).terms]
    for name, query in (("Unchanged", typed), ("Rewrite", rewrite)):
        yield name, index.scores(query.terms)
        yield f"{name}, last exchange appended", index.scores(query.terms + exchange, most_terms=None)
        for weight in WEIGHTS:
            yield f"{name}, history bonus {weight}", Retriever(index, history_weight=weight).scores(query, history)


def compare_thresholds(tasks: list[Task]) -> None:
    """Half of the documents are left out of the index, so their complete questions have no answer."""
    columns = []
    for task in tasks:
        documents = list(dict.fromkeys(passage.title or passage.file for passage in task.passages))
        kept = set(documents[::2])
        retriever = Retriever(Index([passage for passage in task.passages if (passage.title or passage.file) in kept]))
        matches = defaultdict(list)
        for case in task.cases:
            sources = retriever.search(Query(case.reference or case.utterance))
            has_answer = any((passage.title or passage.file) in kept for passage in case.right)
            if not has_answer or (sources and sources[0].passage in case.right):
                matches[has_answer].append(sources[0].match if sources else 0)
        columns.append(matches)
    print_header(
        "", ["Least match: right passages kept / unanswerable refused, %", *(task.name for task in tasks), "Mean"]
    )
    for least in THRESHOLDS:
        figures = [
            (percent([match >= least for match in matches[True]]), percent([match < least for match in matches[False]]))
            for matches in columns
        ]
        print_row(str(least), *(f"{kept:.1f} / {refused:.1f}" for kept, refused in figures), mean(map(mean, figures)))


def main() -> None:
    arguments = make_parser(__doc__, turns=500).parse_args()
    tasks = list(load(arguments.corpora, "dev", arguments.turns))
    compare_queries(tasks, Rewriter.load(arguments.model))
    compare_thresholds(tasks[:4])  # the fifth has the questions of the first


if __name__ == "__main__":
    main()
