"""`rewriter rewrite`: one turn, with its edits marked."""

import argparse
import json
from typing import Any

from rewriter.cli.options import add_model_options, load_rewriter
from rewriter.result import Edit, Result, Source, apply_edits


def add_parser(commands: Any) -> None:
    parser = commands.add_parser(
        "rewrite",
        help="rewrite one turn and show its edits",
        description="Rewrite the last turn of a conversation.",
        epilog='example: rewriter rewrite "Who is Messi?" "A footballer." "How tall is he?"',
    )
    parser.add_argument(
        "turns",
        nargs="+",
        metavar="TURN",
        help="the turns, oldest first; they alternate and end with the user's",
    )
    parser.add_argument("--json", action="store_true", help="print the whole result as JSON")
    add_model_options(parser)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    *history, utterance = arguments.turns
    result = load_rewriter(arguments).rewrite(utterance, history)
    if arguments.json:
        print(json.dumps(result.to_dict(), ensure_ascii=False))
    else:
        print(describe(result, utterance, history))


def describe(result: Result, utterance: str, history: list[str]) -> str:
    def origin(source: Source) -> str:
        text = utterance if source.turn is None else history[source.turn]
        place = "this turn" if source.turn is None else f"turn {source.turn + 1}"
        return f'"{text[source.start : source.end]}" from {place}'

    marked = apply_edits(utterance, (_marked(edit, utterance) for edit in result.edits))
    fields = {
        "edits": marked if result.changed else "none",
        "copied": ", ".join(origin(source) for edit in result.edits for source in edit.sources),
        "confidence": f"{result.confidence:.2f}",
        "note": result.note,
    }
    return "\n".join([result.text, *(f"  {name:<11}{value}" for name, value in fields.items() if value)])


def _marked(edit: Edit, utterance: str) -> Edit:
    """The marks of `git diff --word-diff`."""
    removed = utterance[edit.start : edit.end]
    return Edit(edit.start, edit.end, f"[-{removed}-]" * bool(removed) + f"{{+{edit.text}+}}" * bool(edit.text))
