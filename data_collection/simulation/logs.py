"""Support chats made from model-written templates, so that the right rewrite of each turn is known."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any, NamedTuple


class Exchange(NamedTuple):
    utterance: str
    rewrite: str  # {item} and {other} stand for two products
    reply: str


@dataclass(frozen=True)
class Shop:
    product: str
    brands: tuple[str, ...]
    goods: tuple[str, ...]
    opening: Exchange
    follow_ups: tuple[Exchange, ...]


_SHOPS = (
    Shop(
        "{brand} {number} {good}",
        ("Ridgeline", "Tarn", "Alder", "Kestrel", "Northway", "Fellside"),
        ("tent", "stove", "backpack", "headlamp", "sleeping bag", "water filter"),
        Exchange("Do you have the {item} in stock?", "", "Yes, we have {count} left in the main warehouse."),
        (
            Exchange("How much does it weigh?", "How much does the {item} weigh?", "About {count}00 grams."),
            Exchange("Can I rent it first?", "Can I rent the {item} first?", "Yes, for {count} days at most."),
            Exchange("How long is the warranty?", "How long is the warranty on the {item}?", "{count} years."),
            Exchange("Any spare parts?", "Any spare parts for the {item}?", "We stock all the usual ones."),
            Exchange("Is it lighter than the {other}?", "Is the {item} lighter than the {other}?", "Only a little."),
            Exchange("When do your shops close on Sundays?", "", "At five in the afternoon."),
        ),
    ),
    Shop(
        "{brand}{number}{good}",
        ("远山", "青岚", "北岸", "松间", "白鹭", "溪谷"),
        ("帐篷", "炉具", "背包", "头灯", "睡袋", "净水器"),
        Exchange("{item}还有货吗？", "", "有的，仓库里还剩{count}件。"),
        (
            Exchange("它有多重？", "{item}有多重？", "大约{count}00克。"),
            Exchange("可以先租吗？", "{item}可以先租吗？", "可以，最多租{count}天。"),
            Exchange("保修多久？", "{item}保修多久？", "保修{count}年。"),
            Exchange("这个有配件卖吗？", "{item}有配件卖吗？", "常用的配件都有。"),
            Exchange("比{other}轻吗？", "{item}比{other}轻吗？", "只轻一点。"),
            Exchange("你们门店周日几点关门？", "", "下午五点。"),
        ),
    ),
)
FOLLOW_UPS = 4  # tasks in each conversation


class Chat(NamedTuple):
    messages: list[dict[str, str]]
    pairs: list[dict[str, Any]]  # in the pair format, each with the rule that would make a check task of it


def make_chats(seed: int = 0) -> Iterator[Chat]:
    """Endless, English and Chinese by turns, each about a product of its own."""
    random = Random(seed)
    for number in range(100, 10**9):
        shop = _SHOPS[number % len(_SHOPS)]
        item, other = (
            shop.product.format(brand=brand, number=model, good=random.choice(shop.goods))
            for brand, model in zip(random.sample(shop.brands, 2), (number, random.randrange(10, 99)), strict=True)
        )
        chat = Chat([], [])
        for exchange in (shop.opening, *random.sample(shop.follow_ups, FOLLOW_UPS)):
            count = random.randint(2, 9)
            utterance, rewrite, reply = (text.format(item=item, other=other, count=count) for text in exchange)
            if chat.messages:
                pair = {"history": list(chat.messages), "utterance": utterance, "rewrite": rewrite or utterance}
                chat.pairs.append(pair | ({"must": [item]} if rewrite else {"unchanged": True}))
            chat.messages.extend([{"role": "user", "content": utterance}, {"role": "assistant", "content": reply}])
        yield chat


def write_logs(folder: Path, conversations: int, checks: int = 10) -> None:
    """Write logs.jsonl, checks.jsonl, and key.jsonl with the right answers to both."""
    chats = make_chats()
    logged = list(islice(chats, conversations))
    check_rows = [chat.pairs[-1] for chat in islice(chats, checks)]
    folder.mkdir(parents=True, exist_ok=True)
    for name, rows in {
        "logs.jsonl": [{"messages": chat.messages} for chat in logged],
        "checks.jsonl": check_rows,
        "key.jsonl": [*(pair for chat in logged for pair in chat.pairs), *check_rows],
    }.items():
        with (folder / name).open("x", encoding="utf-8") as file:  # never over someone's real logs
            file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
