"""Pairs derived from KdConv's dev split (Zhou et al. 2020). The next reply's triple tells a question's subject."""

from pathlib import Path

from rewriter.corpora.common import make_pair, read_json
from rewriter.corpora.entities import name_entity
from rewriter.pairs import Pair


def read(folder: Path) -> list[Pair]:
    pairs = []
    for domain in ("film", "music", "travel"):
        for dialogue in read_json(folder / f"kdconv/{domain}_dev.json.gz"):
            texts = [message["message"] for message in dialogue["messages"]]
            for index, reply in enumerate(dialogue["messages"][1:]):
                names = {triple["name"].split("（")[0] for triple in reply.get("attrs", ())}
                question, history = texts[index], texts[max(0, index - 8) : index]
                if len(names) != 1 or not question.endswith("？"):
                    continue
                entity = names.pop()
                if entity in question and not name_entity(question, entity):
                    pairs.append(make_pair(history, question, question))
                elif entity not in question and entity in "".join(history):
                    derived = name_entity(question, entity)
                    pairs += [make_pair(history, *derived)] if derived else []
    return pairs
