"""How often is the right passage among the first three, on follow-up turns of the test sets?

All columns share one BM25 index. All but the last put a single string to it.
"""

from benchmarks.chatbot_tasks import load, make_parser, percent
from benchmarks.tables import print_header, print_row
from chatbot.retrieval.index import Index, top
from chatbot.retrieval.query import Query
from chatbot.retrieval.retriever import Retriever
from rewriter import Rewriter
from rewriter.messages import read_history


def main() -> None:
    arguments = make_parser(__doc__, turns=2000).parse_args()
    rewriter = Rewriter.load(arguments.model)
    columns = ("Unchanged", "Last exchange appended", "Our rewrite", "Our rewrite, last exchange appended")
    print_header("", ["Right passage in the first three, %", "Turns", *columns, "Reference", "Chatbot default"])
    for task in load(arguments.corpora, "test", arguments.turns):
        index = Index(task.passages)
        retriever = Retriever(index)
        rewrites = rewriter.rewrite_many((case.utterance, case.history) for case in task.cases)
        hits = []
        for case, rewrite in zip(task.cases, rewrites, strict=True):
            exchange = [term for message in case.history[-2:] for term in Query(message["content"]).terms]
            typed, ours = Query(case.utterance).terms, Query(rewrite.text)
            queries = [typed, typed + exchange, ours.terms, ours.terms + exchange, Query(case.reference).terms]
            rankings = [index.scores(terms, most_terms=None) for terms in queries]
            rankings.append(retriever.scores(ours, read_history(case.history)))
            hits.append([any(task.passages[place] in case.right for place in top(scores, 3)) for scores in rankings])
        *plain, reference, default = map(percent, zip(*hits, strict=True))
        print_row(task.name, len(hits), *plain, reference if task.cases[0].reference else "none", default)
    print("\nReference: people's rewrites on QuAC; the right entity's name before the turn on KdConv.")


if __name__ == "__main__":
    main()
