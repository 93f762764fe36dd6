import asyncio

import pytest
from langchain_classic.chains import create_retrieval_chain
from langchain_classic.chains.combine_documents import create_stuff_documents_chain
from langchain_core.embeddings import DeterministicFakeEmbedding
from langchain_core.language_models import ParrotFakeChatModel
from langchain_core.messages import AIMessage, AIMessageChunk, HumanMessage, SystemMessage, ToolMessage
from langchain_core.prompts import ChatPromptTemplate
from langchain_core.vectorstores import InMemoryVectorStore

from rewriter import InputError
from rewriter.integrations.langchain import create_history_aware_retriever, create_question_rewriter

HISTORY = [
    SystemMessage("Be brief."),
    HumanMessage([{"type": "text", "text": "Who is Messi?"}]),
    AIMessage("", tool_calls=[{"name": "search", "args": {}, "id": "1"}]),
    ToolMessage("Ronaldo", tool_call_id="1"),
    AIMessageChunk("Messi is a footballer."),
]
TURN = {"input": "How tall is he?", "chat_history": HISTORY}


def test_the_runnable(standalone):
    runnable = create_question_rewriter()
    pairs = TURN | {"chat_history": [("human", "Who is Messi?"), ("ai", "Messi is a footballer.")]}
    assert runnable.batch([TURN, pairs, {"input": "Hi"}]) == [standalone, standalone, "Hi"]
    assert "".join(runnable.stream(TURN)) == asyncio.run(runnable.ainvoke(TURN)) == standalone


def test_a_retrieval_chain_searches_for_the_rewrite(rewriter, standalone):
    # These embeddings match equal texts only, so the document found is the query that was made.
    store = InMemoryVectorStore.from_texts([TURN["input"], standalone, "Other"], DeterministicFakeEmbedding(size=32))
    retriever = create_history_aware_retriever(store.as_retriever(search_kwargs={"k": 1}), rewriter=rewriter)
    answerer = create_stuff_documents_chain(ParrotFakeChatModel(), ChatPromptTemplate([("human", "{context}")]))
    chain = create_retrieval_chain(retriever, answerer)
    assert chain.invoke(TURN)["answer"] == asyncio.run(chain.ainvoke(TURN))["answer"] == standalone
    assert chain.invoke(TURN | {"chat_history": []})["answer"] == TURN["input"]


@pytest.mark.parametrize("inputs", ["Hi", {"question": "Hi"}, {"input": "Hi", "history": HISTORY}])
def test_other_keys_are_refused(inputs):
    with pytest.raises(InputError, match="chat_history"):
        create_question_rewriter().invoke(inputs)


def test_a_language_model_in_the_rewriters_place_is_refused():
    with pytest.raises(InputError, match="ParrotFakeChatModel"):
        create_question_rewriter(ParrotFakeChatModel())
