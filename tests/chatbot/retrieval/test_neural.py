import numpy as np
import pytest

from chatbot import Chatbot
from rewriter import ModelError

FAQ = {
    "faq.csv": "question,answer\nHow do I return an order?,Send the parcel back for a refund.\n"
    "Which payment methods do you accept?,Bank cards.\nWhere is your office?,In Lisbon.\n"
}
DENSE = "sentence-transformers/all-MiniLM-L6-v2"


def test_dense_retrieval_finds_a_question_in_other_words(folder, stub, monkeypatch):
    question = "In what ways can customers make a purchase and get charged?"
    assert Chatbot.from_documents(folder(FAQ), rewriter=stub).reply(question).status == "no_match"
    chatbot = Chatbot.from_documents(
        folder({}), rewriter=stub, dense=DENSE, responder=lambda q: q.sources[0].passage.text
    )
    assert chatbot.reply(question).text == "Bank cards."
    assert chatbot.reply("Who painted Guernica?").status == "no_match"

    monkeypatch.setattr("sentence_transformers.SentenceTransformer.encode_document", None)
    cached = Chatbot.from_documents(folder({}), rewriter=stub, dense=DENSE)
    similarities = (bot.retriever.embedder.similarities(question) for bot in (chatbot, cached))
    np.testing.assert_allclose(*similarities, atol=1e-6)


def test_the_reranker_prefers_the_passage_that_answers(folder, stub):
    root = folder(
        {
            "a.txt": "People in Berlin like live music.",
            "b.txt": "Berlin has a population of 3.7 million inhabitants.",
        }
    )
    question = "What number of people live in Berlin?"
    assert "music" in Chatbot.from_documents(root, rewriter=stub).reply(question).text
    chatbot = Chatbot.from_documents(root, rewriter=stub, rerank="cross-encoder/ms-marco-MiniLM-L6-v2")
    assert "3.7 million" in chatbot.reply(question).text


def test_a_folder_that_is_no_model_is_named(folder, stub):
    with pytest.raises(ModelError, match="could not be loaded"):
        Chatbot.from_documents(folder(FAQ), rewriter=stub, dense=str(folder({})))
