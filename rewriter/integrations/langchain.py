"""LangChain: rewrite `{"input", "chat_history"}` where a chain asks an LLM to."""

from collections.abc import Mapping
from typing import Any

from rewriter.api import Rewriter
from rewriter.errors import InputError, require_extra
from rewriter.integrations import chosen_rewriter
from rewriter.messages import History

require_extra("langchain", "langchain_core")

from langchain_core.documents import Document  # noqa: E402
from langchain_core.runnables import Runnable, RunnableLambda  # noqa: E402


def create_question_rewriter(rewriter: Rewriter | None = None) -> Runnable[Mapping[str, Any], str]:
    """Takes the place of `prompt | llm | StrOutputParser()`."""
    chosen = chosen_rewriter(rewriter)

    # Given only a function, RunnableLambda runs it in a thread for `ainvoke`.
    def rewrite(inputs: Mapping[str, Any]) -> str:
        return chosen.rewrite(*_read_turn(inputs)).text

    return RunnableLambda(rewrite, name="rewrite_question")


def create_history_aware_retriever(
    retriever: Runnable[str, list[Document]], *, rewriter: Rewriter | None = None
) -> Runnable[Mapping[str, Any], list[Document]]:
    """LangChain's function of this name, without its `llm` and `prompt`."""
    return (create_question_rewriter(rewriter) | retriever).with_config(run_name="chat_retriever_chain")


def _read_turn(inputs: Mapping[str, Any]) -> tuple[str, History]:
    if not isinstance(inputs, Mapping) or "input" not in inputs:
        raise InputError("The chain's input must be a dict with 'input' and, after the first turn, 'chat_history'.")
    if "history" in inputs and "chat_history" not in inputs:
        raise InputError("The chain's input has 'history', which would be ignored. Name it 'chat_history'.")
    return inputs["input"], inputs.get("chat_history") or None
