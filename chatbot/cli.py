"""The `rewriter-chat` command."""

import argparse
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from rewriter import InputError, Rewriter
from rewriter.console import run_command
from rewriter.errors import require_extra
from rewriter.serving.running import KEY_VARIABLE, add_server_options, listen, read_api_key, run_server

KNOWLEDGE = Path(__file__).parent / "demo" / "knowledge"
QA_MODEL = "deepset/xlm-roberta-base-squad2"
DENSE_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
RERANK_MODEL = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
PORT = 7860


def main(argv: Sequence[str] | None = None) -> int:
    return run_command(make_parser(), argv)


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="rewriter-chat",
        description="Chat with documents, in Chinese or English: in the terminal, in a browser or over HTTP.",
    )
    parser.set_defaults(run=_run)
    parser.add_argument(
        "documents",
        nargs="*",
        type=Path,
        help="folders or files: Markdown, text, HTML, PDF, DOCX, FAQs as CSV or JSON Lines (default: a bundled sample)",
    )
    mode = parser.add_argument_group("where to chat (default: the terminal)").add_mutually_exclusive_group()
    mode.add_argument("--demo", action="store_true", help="open the demo in a browser")
    mode.add_argument("--serve", action="store_true", help=f"serve an OpenAI-compatible API; key: {KEY_VARIABLE}")
    mode.add_argument("--json", action="store_true", help="print each reply as a line of JSON")

    answers = parser.add_argument_group("answers (default: quote the sentence that answers)")
    responder = answers.add_mutually_exclusive_group()
    responder.add_argument("--qa", action="store_true", help="answer with an extractive model")
    responder.add_argument(
        "--llm", metavar="URL", help="answer with an OpenAI-compatible LLM; key: REWRITER_LLM_API_KEY"
    )
    answers.add_argument("--qa-model", metavar="NAME", help=f"(default: {QA_MODEL})")
    answers.add_argument("--llm-model", metavar="NAME", help="the LLM's name at its endpoint")
    answers.add_argument("--timeout", type=_seconds, default=60, help="seconds to wait for an answer (default: 60)")

    search = parser.add_argument_group("search")
    search.add_argument("--model", help="the rewriter: a folder or a Hugging Face id (default: the bundled model)")
    search.add_argument("--dense", action="store_true", help="also search by meaning")
    search.add_argument("--dense-model", metavar="NAME", help=f"(default: {DENSE_MODEL})")
    search.add_argument("--rerank", action="store_true", help="rerank the passages found")
    search.add_argument("--rerank-model", metavar="NAME", help=f"(default: {RERANK_MODEL})")
    search.add_argument("--no-resolve", action="store_true", help="index faster: leave the documents' pronouns alone")
    search.add_argument("--no-cache", action="store_true", help="keep no copy of the index on disk")

    add_server_options(parser, PORT)
    parser.add_argument("--no-browser", action="store_true", help="with --demo, only print the address")
    parser.add_argument(
        "--fixes",
        type=Path,
        default=Path("rewrite-fixes.jsonl"),
        metavar="FILE",
        help="where the demo saves fixed rewrites (default: %(default)s)",
    )
    return parser


def _run(arguments: argparse.Namespace) -> None:
    if arguments.demo:
        require_extra("demo", "gradio")
    if arguments.serve:
        require_extra("chat", "fastapi", "uvicorn")
        key = read_api_key(KEY_VARIABLE)
    # Indexing can take minutes, so a port in use is found out first.
    listener = listen(arguments.host, arguments.port) if arguments.demo or arguments.serve else None
    from chatbot import Chatbot

    open_documents: Callable[..., Chatbot] = partial(Chatbot.from_documents, **_options(arguments))
    chatbot = open_documents(arguments.documents or KNOWLEDGE, cache=not arguments.no_cache, progress=True)
    assert chatbot.retriever is not None
    print(f"Indexed {chatbot.retriever.index.summary}.", file=sys.stderr)
    if listener is None:
        from chatbot.terminal import chat

        chat(chatbot, as_json=arguments.json)
    elif arguments.serve:
        from chatbot.server import create_chat_app

        run_server(create_chat_app(chatbot, key), listener, arguments.allow_host)
    else:
        from chatbot.demo.launch import run_demo
        from chatbot.demo.visit import Demo

        demo = Demo(chatbot, partial(open_documents, cache=False), arguments.fixes, not arguments.documents)
        run_demo(demo, listener, arguments.allow_host, open_browser=not arguments.no_browser)


def _options(arguments: argparse.Namespace) -> dict[str, Any]:
    """The arguments of `Chatbot.from_documents`. To name a model is to ask for it."""
    options = {
        "timeout": arguments.timeout,
        "resolve_pronouns": not arguments.no_resolve,
        "dense": arguments.dense_model or (DENSE_MODEL if arguments.dense else None),
        "rerank": arguments.rerank_model or (RERANK_MODEL if arguments.rerank else None),
    }
    if bool(arguments.llm) != bool(arguments.llm_model) or (arguments.llm and arguments.qa_model):
        raise InputError("To answer with an LLM, give both --llm URL and --llm-model NAME, and no --qa-model.")
    if arguments.llm:
        from chatbot.responders.llm import LlmResponder

        key = read_api_key("REWRITER_LLM_API_KEY")
        options["responder"] = LlmResponder(arguments.llm, arguments.llm_model, api_key=key, timeout=arguments.timeout)
    elif arguments.qa or arguments.qa_model:
        from chatbot.responders.extractive import ExtractiveResponder

        options["responder"] = ExtractiveResponder(arguments.qa_model or QA_MODEL)
    return options | {"rewriter": Rewriter.load(arguments.model)}


def _seconds(text: str) -> float:
    if not 0 < float(text) <= 86_400:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds above 0 and within a day")
    return float(text)
