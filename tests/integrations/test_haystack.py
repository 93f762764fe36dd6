import asyncio

import pytest
from haystack import Document, Pipeline
from haystack.components.retrievers.in_memory import InMemoryBM25Retriever
from haystack.dataclasses import ChatMessage
from haystack.document_stores.in_memory import InMemoryDocumentStore

from rewriter import ModelError
from rewriter.integrations.haystack import QueryRewriter
from rewriter.model_folder import BUNDLED

HISTORY = [
    ChatMessage.from_system("Be brief."),
    ChatMessage.from_user("Who is Messi?"),
    ChatMessage.from_assistant("Messi is a footballer."),
]


def test_a_saved_pipeline_retrieves_with_the_rewrite(standalone):
    store = InMemoryDocumentStore()
    store.write_documents([Document(content=f"{name} is tall.") for name in ("Ronaldo", "Messi", "Kane")])
    pipeline = Pipeline()
    pipeline.add_component("rewriter", QueryRewriter(BUNDLED, threads=1))
    pipeline.add_component("retriever", InMemoryBM25Retriever(store, top_k=1))
    pipeline.connect("rewriter.query", "retriever.query")
    pipeline.warm_up()
    loaded = Pipeline.loads(pipeline.dumps())
    assert (loaded.get_component("rewriter").model, loaded.get_component("rewriter").threads) == (str(BUNDLED), 1)
    inputs = {"rewriter": {"query": "How tall is he?", "chat_history": HISTORY}}
    for outputs in (
        loaded.run(inputs, include_outputs_from={"rewriter"}),
        asyncio.run(loaded.run_async(inputs, include_outputs_from={"rewriter"})),
    ):
        assert (outputs["rewriter"]["query"], outputs["rewriter"]["changed"]) == (standalone, True)
        assert outputs["retriever"]["documents"][0].content == "Messi is tall."
    assert loaded.run({"rewriter": {"query": "Kane"}})["retriever"]["documents"][0].content == "Kane is tall."


def test_the_model_loads_in_warm_up(tmp_path):
    component = QueryRewriter(tmp_path / "missing")
    with pytest.raises(ModelError):
        component.warm_up()
