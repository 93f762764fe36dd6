"""Write answers that list things, and the phrases with which people pick one of them."""

from collections.abc import Sequence
from random import Random

from rewriter.units import has_han

_ORDINALS = ("first", "second", "third", "fourth")
_NUMERALS = "一二三四"


def write_list(items: Sequence[str], remarks: Sequence[str], random: Random) -> str:
    """The items in one sentence, or each with a remark, in one of the layouts that assistants use."""
    is_chinese = has_han(remarks[0])
    if random.random() < 0.45:
        if is_chinese:
            lead, last = random.choice(("", "有", "推荐", "可以考虑", "主要是")), random.choice(("和", "、", "或者"))
            return f"{lead}{'、'.join(items[:-1])}{last}{items[-1]}。"
        lead = random.choice(("", "Try ", "We have ", "The main ones are ", "I found "))
        return f"{lead}{', '.join(items[:-1])}{random.choice((' and ', ', and ', ' or '))}{items[-1]}."
    bullet, bold = random.choice(("- ", "{}. ", "{}) ", "")), random.choice(("", "", "**"))
    joint = random.choice(("：", "，") if is_chinese else (": ", " - ", ", "))
    lines = (
        f"{bullet.format(number)}{bold}{item}{bold}" + (joint + remark) * bool(joint != ", " or not bullet)
        for number, (item, remark) in enumerate(zip(items, remarks, strict=True), 1)
    )
    return "\n".join(lines)


def pick_phrase(place: int, count: int, is_chinese: bool, random: Random) -> str:
    if is_chinese:
        phrases = [f"第{_NUMERALS[place]}{measure}" for measure in "个个款种家"]
        phrases += ["最后一个", "最后那个"] * (place == count - 1)
        phrases += [["前者", "前面那个", "前一个"], ["后者", "后面那个", "后一个"]][place] if count == 2 else []
    else:
        phrases = [f"the {_ORDINALS[place]}{noun}" for noun in (" one", " one", " one", " option", "")]
        phrases += ["the last one"] * 2 * (place == count - 1)
        phrases += [("the former", "the latter")[place]] * 2 if count == 2 else []
    return random.choice(phrases)
