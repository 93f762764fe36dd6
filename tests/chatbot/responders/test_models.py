import socket
from dataclasses import replace

from chatbot.responders.extractive import ExtractiveResponder
from chatbot.responders.llm import HISTORY_CHARACTERS, LlmResponder
from rewriter.chat_endpoint import ChatEndpoint

HISTORY = ["What is the Breeze fan?", "A desk fan."]


def test_the_extractive_model_answers_a_follow_up_in_a_few_words(chatbot):
    chatbot = replace(chatbot, responder=ExtractiveResponder("distilbert/distilbert-base-cased-distilled-squad"))
    assert chatbot.reply("How much does it cost?", HISTORY).text == "49 euros"
    assert chatbot.reply("How do I return an order?").text.startswith("Send it back within 30 days")


def test_a_real_llm_streams_an_answer_from_the_passages(chatbot, llama_server):
    chatbot = replace(chatbot, responder=LlmResponder(llama_server, "smol", timeout=300, max_tokens=30), timeout=300)
    growing = list(chatbot.stream("How much does it cost?", HISTORY))
    assert len({reply.text for reply in growing}) > 3
    assert growing[-1].status == "answered" and "49" in growing[-1].text


def test_the_llm_gets_the_passages_and_the_real_conversation(chatbot, monkeypatch):
    sent = []
    monkeypatch.setattr(ChatEndpoint, "stream", lambda self, messages, max_tokens: sent.append(messages) or ["ok"])
    chatbot = replace(chatbot, responder=LlmResponder("http://127.0.0.1:1/v1", "any"))
    chatbot.reply("How much does it cost?", ["Welcome!", *HISTORY])
    chatbot.reply("How much does it cost?", ["word " * 1000] * 20 + HISTORY)
    system, *conversation = sent[0]
    assert "It costs 49 euros." in system["content"]
    assert [message["content"] for message in conversation] == [*HISTORY, "How much does it cost?"]
    assert sum(len(message["content"]) for message in sent[1][1:-1]) <= HISTORY_CHARACTERS


def test_an_endpoint_that_is_silent_or_down_gives_a_message(chatbot):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{ours.getsockname()[1]}/v1"
        chatbot = replace(chatbot, responder=LlmResponder(url, "any", timeout=0.2))
        down = chatbot.reply("How tall is Messi?")
        ours.listen()
        silent = chatbot.reply("How tall is Messi?")
    assert (down.status, silent.status) == ("failed", "failed")
    assert "could not be reached" in down.text and "timed out" in silent.text
