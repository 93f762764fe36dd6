"""How good are the rewrites?"""

import argparse
import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import regex

from benchmarks.tables import print_table
from benchmarks.workloads import parser_with_corpora
from rewriter import Rewriter
from rewriter.corpora import canard, cast, rewrite, written
from rewriter.evaluation.metrics import score
from rewriter.pairs import Pair
from rewriter.training.augmentation import to_traditional

_COLUMNS = ("exact_match", "bleu", "rouge_l", "added_f1")


def main(arguments: argparse.Namespace) -> None:
    rewriter, folder = Rewriter.load(arguments.model), arguments.corpora

    def texts(pairs: Sequence[Pair]) -> list[str]:
        return [result.text for result in rewriter.rewrite_many(pair.turn for pair in pairs)]

    chinese, english, search = rewrite.read(folder, "test"), canard.read(folder, "test"), cast.read(folder, 2021)
    sets = {
        "REWRITE test": chinese,
        "REWRITE test, in Traditional": [to_traditional(pair) for pair in chinese],
        "CANARD test": english,
        "CAsT 2021": search,
    }
    outputs = {
        name: {"unchanged": [pair.utterance for pair in pairs], "ours": texts(pairs)} for name, pairs in sets.items()
    }
    del outputs["REWRITE test, in Traditional"]["unchanged"]
    for system in ("t5_base_canard", "t5_qrecc"):
        outputs["CAsT 2021"][system] = cast.read_published_outputs(folder, system)
    rows = []
    for name, systems in outputs.items():
        for system, output in systems.items():
            scores, _ = score(sets[name], output)
            rows.append([name, system, *(scores[column] for column in _COLUMNS)])
    print_table(["Data", "System", "Exact match", "BLEU-4", "ROUGE-L", "F1 of added words"], rows)

    bare = [replace(pair, rewrite=_bare_words(pair.rewrite)) for pair in search]
    print_table(
        ["CAsT 2021", "BLEU-4 on lower-cased words"],
        [
            [system, score(bare, list(map(_bare_words, output)))[0]["bleu"]]
            for system, output in outputs["CAsT 2021"].items()
        ],
    )

    complete = {
        "Chinese: REWRITE test's references, typed as turns": _completed(chinese),
        "Chinese: complete turns of the written dev set": _complete(written.read_follow_ups("zh", "dev")),
        "English: CANARD test's references, typed as turns": _completed(english[::3]),
        "English: CAsT 2021's references, typed as turns": _completed(search),
        "English: complete turns of the written dev set": _complete(written.read_follow_ups("en", "dev")),
    }
    print_table(
        ["Complete turns", "Turns", "Edited, %"],
        [[name, len(pairs), score(pairs, texts(pairs))[0]["complete_edited"]] for name, pairs in complete.items()],
    )
    if arguments.cases:
        cases = [json.loads(line) for line in arguments.cases.read_text(encoding="utf-8").splitlines()]
        failed = [case["kind"] for case in cases if not _passes(rewriter, case)]
        print(f"Cases passed: {len(cases) - len(failed)} of {len(cases)}. Failed: {', '.join(failed) or 'none'}")


def _bare_words(text: str) -> str:
    return " ".join(regex.findall(r"\w+", text.lower()))


def _completed(pairs: Sequence[Pair]) -> list[Pair]:
    return [replace(pair, utterance=pair.rewrite) for pair in pairs]


def _complete(pairs: Sequence[Pair]) -> list[Pair]:
    return [pair for pair in pairs if pair.is_complete]


def _passes(rewriter: Rewriter, case: dict) -> bool:
    text = rewriter.rewrite(case["utterance"], case["history"]).text

    def holds(phrase: str) -> bool:
        return bool(
            regex.search(
                rf"(?<![a-z0-9]){regex.escape(phrase)}(?![a-z0-9])" if phrase.isascii() else regex.escape(phrase),
                text,
                regex.I,
            )
        )

    if case.get("unchanged"):
        return text == case["utterance"]
    return all(map(holds, case["must"])) and not any(map(holds, case.get("must_not", ())))


if __name__ == "__main__":
    parser = parser_with_corpora(__doc__)
    parser.add_argument("--model", help="default: the bundled model")
    parser.add_argument(
        "--cases", type=Path, help="JSON Lines of turns with `must` and `must_not` phrases, or `unchanged`"
    )
    main(parser.parse_args())
