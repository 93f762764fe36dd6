import asyncio

import pytest
from llama_index.core import VectorStoreIndex
from llama_index.core.embeddings import MockEmbedding
from llama_index.core.llms import ChatMessage, MockLLM
from llama_index.core.schema import TextNode

from rewriter.integrations.llama_index import CondensePlusContextChatEngine, CondenseQuestionChatEngine

QUESTION = "How tall is he?"


class Recording(MockEmbedding):
    queries: list[str]

    def _get_query_embedding(self, query):
        self.queries.append(query)
        return self._get_vector()

    async def _aget_query_embedding(self, query):
        return self._get_query_embedding(query)


def history(role="assistant"):
    return [
        ChatMessage(role="system", content="Be brief."),
        ChatMessage(role="user", content="Who is Messi?"),
        ChatMessage(role=role, content=None),
        ChatMessage(role=role, content="Messi is a footballer."),
    ]


def make_engine(kind, **options):
    """An engine, and the queries that reach its index."""
    embedding, llm = Recording(embed_dim=4, queries=[]), MockLLM(max_tokens=2)
    index = VectorStoreIndex([TextNode(text="Messi is 170 cm tall.")], embed_model=embedding)
    source = index.as_query_engine(llm=llm) if kind is CondenseQuestionChatEngine else index.as_retriever()
    return kind.from_defaults(source, llm=llm, **options), embedding.queries


@pytest.mark.parametrize("kind", [CondenseQuestionChatEngine, CondensePlusContextChatEngine])
def test_the_index_is_asked_the_rewrite(kind, standalone):
    engine, queries = make_engine(kind)

    async def stream():
        response = await engine.astream_chat(QUESTION, history())
        return [token async for token in response.async_response_gen()]

    assert engine.chat(QUESTION, history("chatbot")).response
    assert asyncio.run(engine.achat(QUESTION, history("model"))).response
    assert list(engine.stream_chat(QUESTION, history()).response_gen)
    assert asyncio.run(stream())
    assert queries == [standalone] * 4


def test_the_engines_own_memory_is_the_history(rewriter):
    engine, queries = make_engine(CondenseQuestionChatEngine, rewriter=rewriter)
    answer = engine.chat("Who is Messi?").response
    engine.chat(QUESTION)
    assert queries == ["Who is Messi?", rewriter.rewrite(QUESTION, ["Who is Messi?", answer]).text]
    assert queries[1] != QUESTION


def test_skip_condense_is_honoured():
    engine, queries = make_engine(CondensePlusContextChatEngine, skip_condense=True)
    engine.chat(QUESTION, history())
    assert queries == [QUESTION]
