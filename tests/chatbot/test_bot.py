import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import pairwise

import pytest

from chatbot import Chatbot, phrases
from chatbot.cli import KNOWLEDGE
from rewriter import EndpointError, InputError, Rewriter

FAN = ["What is the Breeze fan?", "A desk fan."]


@pytest.mark.parametrize(
    ("utterance", "history", "answer"),
    [
        ("Where was he born?", ["Who is Messi?", "A footballer."], "Rosario"),
        ("他有多高？", ["梅西是谁？", "足球运动员。"], "1.70"),
    ],
)
def test_the_bundled_model_answers_a_follow_up(rewriter, utterance, history, answer):
    reply = Chatbot.from_documents(KNOWLEDGE, rewriter=rewriter).reply(utterance, history)
    assert reply.rewrite.changed and answer in reply.text


def test_a_reply_has_the_answer_the_rewrite_and_its_source(chatbot):
    reply = chatbot.reply("How much does it cost?", history=FAN)
    assert (reply.text, reply.rewrite.text) == ("It costs 49 euros.", "How much does Breeze fan cost?")
    assert reply.sources[0].passage.label == "Sample shop > Breeze fan (en/shop.md)"
    assert chatbot.reply("How much does it cost?", history=FAN, rewrite=False).text != reply.text


def test_resolved_pronouns_find_the_sentence_and_the_original_is_quoted(folder, stub):
    root = folder({"a.txt": "The Aurora kettle is new. It weighs 1 kg. The Breeze fan is old. It weighs 2 kg."})
    resolved, plain = (Chatbot.from_documents(root, rewriter=stub, resolve_pronouns=on) for on in (True, False))
    assert resolved.reply("How heavy is the Breeze fan?").text == "It weighs 2 kg."
    assert plain.reply("How heavy is the Breeze fan?").text != "It weighs 2 kg."


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Who is Messi?", "Lionel Messi is an Argentine footballer who plays as a forward."),
        ("梅西的身高是多少？", "他的身高是1.70米（5英尺7英寸）。"),
        ("故宫在哪里？", "它位於北京市中心。"),
        ("怎麼退貨", "收货后30天内用预付运单寄回即可，一周内全额退款。"),
        ("How can I descale my kettle?", "3. Rinse three times."),
        ("Hi, how heavy is the Breeze fan?", "It weighs 0.8 kg."),
    ],
)
def test_the_default_responder_quotes(chatbot, question, answer):
    assert chatbot.reply(question).text.endswith(answer)


def test_asking_for_more_moves_on_but_asking_again_repeats(chatbot):
    first = chatbot.reply("Who is Messi?").text
    more = chatbot.reply("Tell me more", ["Who is Messi?", first])
    assert more.text != first and more.sources[0].passage.title == "Lionel Messi"
    height = chatbot.reply("How tall is Messi?").text
    assert chatbot.reply("How tall is Messi?", ["How tall is Messi?", height]).text == height


@pytest.mark.parametrize("history", [[], ["How tall is Messi?", "He is 1.70 metres tall."]])
@pytest.mark.parametrize(
    ("question", "language"),
    [
        ("What is the capital of Peru?", "english"),
        ("How tall is Neymar?", "english"),
        ("What is Lionel Messi's favourite colour?", "english"),
        ("What is the 火星?", "english"),
        ("???", "english"),
        ("内马尔有多高？", "simplified"),
        ("今天天氣怎麼樣？", "traditional"),
    ],
)
def test_no_match_is_said_in_the_users_language(chatbot, question, language, history):
    reply = chatbot.reply(question, history)
    assert (reply.text, reply.status, reply.sources) == (getattr(phrases.NO_MATCH, language), "no_match", ())


@pytest.mark.parametrize(
    ("utterance", "answer"),
    [
        ("Hi there!", "Hello!"),
        ("", "Hello!"),
        ("你好呀", "你好！"),
        ("好的，謝謝", "不客氣。"),
        ("ok thanks, bye", "Goodbye"),
    ],
)
def test_small_talk(chatbot, utterance, answer):
    reply = chatbot.reply(utterance, FAN)
    assert reply.text.startswith(answer) and reply.status == "small_talk"


def test_stock_phrases_are_kept_from_the_rewriter_and_sources_still_point_into_the_history(chatbot):
    history = [("system", "Be brief."), ("user", "Hi"), ("ai", phrases.GREETING.english), ("user", FAN[0])]
    [source] = chatbot.reply("Is it quiet?", history).rewrite.edits[0].sources
    assert history[source.turn][1][source.start : source.end] == "Breeze fan"
    assert [turn.text for turn in chatbot.rewriter.backend.calls[-1][1]] == [FAN[0]]


def test_any_function_of_a_string_is_a_responder(stub):
    assert Chatbot(stub, responder=str.upper).reply("Is it quiet?", FAN).text == "IS BREEZE FAN QUIET?"


def test_a_stream_only_grows_and_a_failure_keeps_what_was_said(chatbot):
    def breaks(question):
        yield "他"
        yield "很"
        raise KeyError("a secret")

    growing = list(replace(chatbot, responder=breaks).stream("梅西有多高？"))
    assert all(later.text.startswith(earlier.text) for earlier, later in pairwise(growing))
    assert growing[-1].text.startswith(f"他很\n\n{phrases.FAILED.simplified}")
    assert growing[-1].status == "failed" and "KeyError" in growing[-1].text and "secret" not in growing[-1].text


def test_a_responder_that_hangs_or_gives_no_text_fails_cleanly(chatbot):
    released = threading.Event()
    hung = replace(chatbot, responder=lambda question: released.wait(), timeout=0.05).reply("Who is Messi?")
    released.set()
    assert hung.status == "failed" and "timed out" in hung.text
    for answer in (42, {"answer": "a dict"}, [1]):
        wrong = replace(chatbot, responder=lambda question, answer=answer: answer).reply("Who is Messi?")
        assert wrong.status == "failed" and "must give text" in wrong.text
    assert "1.70" in chatbot.reply("How tall is he?", ["Who is Messi?", hung.text]).text


def test_a_rewriter_that_is_down_leaves_the_turn_as_typed(chatbot):
    class Down:
        name = "down"

        def rewrite(self, utterance, history):
            raise EndpointError("It is down.")

    reply = replace(chatbot, rewriter=Rewriter(Down())).reply("How tall is Messi?", FAN)
    assert "1.70" in reply.text and reply.rewrite.note == "It is down."


def test_threads_share_a_chatbot(chatbot):
    def ask(name):
        return chatbot.reply("How tall is he?", [f"Who is {name}?", "A forward."]).text[6:10]

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(ask, ["Messi", "Ronaldo"] * 20)) == ["1.70", "1.87"] * 20


def test_bad_input_is_named(chatbot, tmp_path):
    for utterance, history, cause in [(None, [], "string"), ("a" * 100_001, [], "shorter"), ("Hi", "text", "list")]:
        with pytest.raises(InputError, match=cause):
            chatbot.reply(utterance, history)
    with pytest.raises(InputError, match="does not exist"):
        Chatbot.from_documents(tmp_path / "missing", rewriter=chatbot.rewriter)
