import pytest
from hypothesis import given
from hypothesis import strategies as st

from chatbot import Passage
from chatbot.documents.pronouns import resolve_pronouns
from chatbot.documents.sentences import MAX_SENTENCE_BYTES, sentence_spans, size
from chatbot.documents.splitting import Block, Document, split_document, without_controls
from rewriter import Edit, Result, Rewriter

texts = st.lists(st.text() | st.sampled_from([". ", "。", "\n", "word " * 200, "字" * 400, "x" * 1000])).map("".join)


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. J. Smith is 1.70 m tall.", " He said “Go.”", " Really?"],
        ["他说：“走吧。”", "她没动！", "为什么？"],
        ["Steps:", "\n1. Fill it.", "\n2. Boil it."],
    ],
)
def test_sentences(sentences):
    text = "".join(sentences)
    assert [text[start:end] for start, end in sentence_spans(text)] == [sentence.strip() for sentence in sentences]


@given(texts)
def test_passages_are_bounded_and_lose_nothing(text):
    passages = split_document(Document("", [Block(text)]), "a.txt", "a")
    assert "".join("".join(passage.text for passage in passages).split()) == "".join(without_controls(text).split())
    assert all(0 < size("".join(passage.text.split())) <= MAX_SENTENCE_BYTES for passage in passages)


def test_a_pronoun_is_resolved_across_passages_but_not_across_sections(stub):
    passages = [
        Passage("The Aurora kettle is new.", heading="News"),
        Passage("Good news. It costs 35 euros.", heading="News"),
        Passage("It rains.", heading="Weather"),
    ]
    _, second, third = resolve_pronouns(passages, stub)
    assert second.text == "Good news. It costs 35 euros."
    assert second.resolved() == "Good news. Aurora kettle costs 35 euros."
    assert second.resolved(11) == "Aurora kettle costs 35 euros."
    assert second.resolved(0, 10) == "Good news."
    assert third.edits == ()


def test_an_edit_that_removes_other_words_is_ignored():
    class Careless:
        name = "careless"

        def rewrite(self, utterance, history):
            return Result("It lamp.", True, 1.0, (Edit(3, 17, "lamp"),))

    assert resolve_pronouns([Passage("It costs 35 euros.", "Lamp")], Rewriter(Careless()))[0].edits == ()
