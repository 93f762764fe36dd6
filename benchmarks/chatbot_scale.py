"""Do the indexing rate, the time of a reply and the memory hold as the folder grows?

The Markdown files are synthetic: sentences drawn at random from QuAC's and DRCD's passages, half the files in
each language. Their vocabulary is smaller than that of as many real passages, so each paragraph also gets a
made-up name. Each size runs in a process of its own. The questions are real follow-up turns.
"""

import os
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from random import Random
from string import ascii_lowercase

import numpy as np

from benchmarks import chatbot_tasks as tasks
from benchmarks.tables import print_header, print_row
from chatbot import Chatbot
from chatbot.documents.sentences import sentence_spans, size
from chatbot.documents.splitting import PASSAGE_BYTES
from rewriter import Rewriter
from rewriter.console import positive_int

PASSAGES_PER_FILE = 50


def write_folder(folder: Path, passages: int, languages: list[tuple[list[str], str]]) -> None:
    random = Random(0)
    for number in range(max(2, passages // PASSAGES_PER_FILE)):
        sentences, letters = languages[number % 2]
        paragraphs = []
        for _ in range(PASSAGES_PER_FILE):
            paragraph = "".join(random.choices(letters, k=6))
            while size(paragraph + (sentence := f" {random.choice(sentences)}")) <= PASSAGE_BYTES:
                paragraph += sentence
            paragraphs.append(paragraph)
        (folder / f"{number}.md").write_text("\n\n".join([f"# Report {number}", *paragraphs]), encoding="utf-8")


def measure(folder: Path, resolve: bool, model: str | None, cases: list[tasks.Case]) -> list[object]:
    os.environ["REWRITER_CACHE"] = str(folder / ".cache")
    rewriter = Rewriter.load(model)
    seconds = []
    for _ in ("build", "reopen"):
        chatbot = None  # lets go of the first index
        started = time.perf_counter()
        chatbot = Chatbot.from_documents(folder, rewriter=rewriter, resolve_pronouns=resolve)
        seconds.append(time.perf_counter() - started)
    assert chatbot and chatbot.retriever
    milliseconds = []
    for case in cases:
        started = time.perf_counter()
        chatbot.reply(case.utterance, case.history)
        milliseconds.append(1000 * (time.perf_counter() - started))
    passages = len(chatbot.retriever.index.passages)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    times = np.percentile(milliseconds, [50, 99]).tolist()
    return [
        f"{passages:,}",
        "yes" if resolve else "no",
        round(passages / seconds[0]),
        seconds[1],
        *times,
        peak // 10**6,
    ]


def main() -> None:
    parser = tasks.make_parser(__doc__, turns=150)
    parser.add_argument("--sizes", type=positive_int, nargs="*", default=[10_000, 100_000], help="in passages")
    parser.add_argument("--resolved-sizes", type=positive_int, nargs="*", default=[500, 5000], help="with pronouns")
    arguments = parser.parse_args()
    english, chinese = _sentences(tasks.quac(arguments.corpora)), _sentences(tasks.drcd(arguments.corpora, "dev"))
    languages = [(english, ascii_lowercase), (chinese, "".join(sorted(set(filter(str.isalpha, "".join(chinese))))))]
    cases = [case for task in tasks.load(arguments.corpora, "test", arguments.turns) for case in task.cases]
    times = ("Reopening, s", "Reply, median ms", "Reply, 99th percentile ms")
    print_header("", ["Passages", "Pronouns resolved", "Indexed a second", *times, "Peak memory, MB"])
    for resolve, sizes in ((True, arguments.resolved_sizes), (False, arguments.sizes)):
        for passages in sizes:
            with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1, get_context("spawn")) as process:
                write_folder(Path(folder), passages, languages)
                print_row(*process.submit(measure, Path(folder), resolve, arguments.model, cases).result())


def _sentences(task: tasks.Task) -> list[str]:
    found = (passage.text[start:end] for passage in task.passages for start, end in sentence_spans(passage.text))
    return [sentence for sentence in found if size(sentence) < PASSAGE_BYTES * 0.35]


if __name__ == "__main__":
    main()
