"""What do 500 pairs of a new domain gain, and cost elsewhere?"""

import json
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.tables import print_table
from benchmarks.workloads import parser_with_corpora
from rewriter import Rewriter
from rewriter.corpora import canard, rewrite, written
from rewriter.evaluation.report import evaluate
from rewriter.pairs import Pair

DIALOGUES = Path(__file__).parent / "dialogues"
_PAIRS = 500
_COLUMNS = ("exact_match", "added_f1")


def main(corpora: Path, base: str | None) -> None:
    sets = {
        "The new domain, other dialogues": _follow_ups("warehouse-test.txt"),
        "REWRITE dev": rewrite.read(corpora, "dev"),
        "CANARD dev, every eighth": canard.read(corpora, "dev")[::8],
        "Written English dev, every third": written.read_follow_ups("en", "dev")[::3],
    }
    with TemporaryDirectory() as name:
        pairs, tuned = Path(name, "pairs.jsonl"), Path(name, "tuned")
        rows = (
            {"history": pair.turn[1], "utterance": pair.utterance, "rewrite": pair.rewrite}
            for pair in _follow_ups("warehouse-train.txt")[:_PAIRS]
        )
        pairs.write_text("\n".join(map(json.dumps, rows)))
        start = time.perf_counter()
        options = ["--base", base] if base else []
        subprocess.run([sys.executable, "-m", "rewriter", "train", pairs, "-o", tuned, *options], check=True)
        print(f"`rewriter train` took {time.perf_counter() - start:.0f} s.\n", flush=True)
        rewriters = [Rewriter.load(base), Rewriter.load(tuned)]
        table = []
        for title, scored in list(sets.items())[: 1 if base else None]:
            reports = [evaluate(rewriter, scored) for rewriter in rewriters]
            table.append([title, len(scored), *(report.model[column] for column in _COLUMNS for report in reports)])
    print_table(["Data", "Turns", "Exact match before", "after", "F1 of added words before", "after"], table)


def _follow_ups(name: str) -> list[Pair]:
    return [pair for pair in written.read_file(DIALOGUES / name) if pair.history]


if __name__ == "__main__":
    parser = parser_with_corpora(__doc__)
    parser.add_argument("--base", help="a Hugging Face encoder-decoder, which is scored on the new domain alone")
    main(**vars(parser.parse_args()))
