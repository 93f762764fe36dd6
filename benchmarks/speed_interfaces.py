"""Each way to call the rewriter, as a function from a row to its rewritten text."""

import asyncio
import json
import os
import subprocess
from collections.abc import Callable, Iterator
from contextlib import closing
from http.client import HTTPConnection
from typing import Any

from benchmarks.processes import REWRITER, serving
from rewriter import Rewriter

Row = dict[str, Any]


def interfaces(rewriter: Rewriter) -> Iterator[tuple[str, Callable[[Row], str]]]:
    """Each function works until the next is asked for."""
    with asyncio.Runner() as runner:
        yield "`arewrite`", lambda row: runner.run(rewriter.arewrite(**row)).text

    pipes: Any = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    batch: Any
    with subprocess.Popen([*REWRITER, "batch"], bufsize=1, encoding="utf-8", **pipes) as batch:

        def through_pipe(row: Row) -> str:
            batch.stdin.write(json.dumps(row) + "\n")
            return json.loads(batch.stdout.readline())["rewritten"]

        yield "`rewriter batch`, through a pipe", through_pipe

    with serving() as (url, _), closing(HTTPConnection(url.removeprefix("http://"))) as connection:

        def post(row: Row) -> str:
            connection.request("POST", "/v1/rewrite", json.dumps(row).encode(), {"Content-Type": "application/json"})
            return json.load(connection.getresponse())["text"]

        yield "HTTP, one client", post

    yield "LangChain Runnable", _langchain(rewriter)
    yield "LlamaIndex engine's condensing step", _llama_index(rewriter)
    yield "Haystack pipeline", _haystack()


def _langchain(rewriter: Rewriter) -> Callable[[Row], str]:
    from rewriter.integrations.langchain import create_question_rewriter

    runnable = create_question_rewriter(rewriter)
    return lambda row: runnable.invoke({"input": row["utterance"], "chat_history": row["history"]})


def _llama_index(rewriter: Rewriter) -> Callable[[Row], str]:
    from llama_index.core import SummaryIndex
    from llama_index.core.llms import ChatMessage, MockLLM

    from rewriter.integrations.llama_index import CondensePlusContextChatEngine

    engine = CondensePlusContextChatEngine.from_defaults(SummaryIndex([]).as_retriever(), MockLLM(), rewriter=rewriter)
    return lambda row: engine._condense_question([ChatMessage(**turn) for turn in row["history"]], row["utterance"])


def _haystack() -> Callable[[Row], str]:
    os.environ["HAYSTACK_TELEMETRY_ENABLED"] = "False"
    from haystack import Pipeline
    from haystack.dataclasses import ChatMessage

    from rewriter.integrations.haystack import QueryRewriter

    pipeline = Pipeline()
    pipeline.add_component("rewriter", QueryRewriter())

    def run(row: Row) -> str:
        history = list(map(ChatMessage.from_openai_dict_format, row["history"]))
        return pipeline.run({"rewriter": {"query": row["utterance"], "chat_history": history}})["rewriter"]["query"]

    return run
