"""Questions that ask for a kind of answer which documents word differently: "how much" and "price"."""

import re
from typing import NamedTuple


class Kind(NamedTuple):
    """The patterns read folded text."""

    asked: re.Pattern[str]
    synonyms: str  # words under which documents give it
    shape: re.Pattern[str]  # what such an answer looks like


def _kind(asked: str, synonyms: str, shape: str) -> Kind:
    return Kind(re.compile(asked), synonyms, re.compile(shape))


_NUMBER = r"(?:\d|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|twelve)\b|[一两二三四五六七八九十半])"
_LENGTH = r"\d ?(?:[ckm]?m\b|(?:centi|kilo)?met|f[eo]*t\b|inch|mile|[厘毫千]?米|公[分尺里]|英[尺寸里])"
KINDS = (
    _kind(
        r"\b(?:how much (?:is|are|for)|costs?|prices?|expensive|fees?)\b"
        r"|多少钱|价[格钱位]|[票售]价|[收免]费|费用|贵不贵|贵吗",
        "price cost fee 价格 售价 票价 门票 费用",
        r"[$€£¥] ?\d|\d ?(?:[€元块]|[美欧日港]元|euro|dollar|pound|yuan|usd|eur|rmb)|\bfree\b|免费",
    ),
    _kind(r"\b(?:how (?:tall|high)|height)\b|多高|身高|高度", "tall height 身高 高度", _LENGTH),
    _kind(r"\b(?:how far|distance)\b|多远|距离", "distance range 距离", _LENGTH),
    _kind(
        r"\b(?:how heavy|weigh[st]?)\b|多重|[体净]重|重量",
        "weigh weight 重量 体重",
        r"\d ?(?:k?g\b|(?:kilo)?gram|kilo|lb|pound|ton|千?克|公?斤|吨|磅)",
    ),
    _kind(
        r"\bhow long\b|多久|多长时间",
        "duration 时长 时间",
        _NUMBER
        + r"[ -]?(?:working |business )?(?:second|minute|hour|day|week|month|year|个?(?:小时|月|工作日)|[秒分天周年])",
    ),
    _kind(r"\bhow old\b|多大年[纪龄]|几岁|多少岁|年龄", "age born 年龄 出生", r"\d{4}|\d ?(?:years|岁)"),
    _kind(r"\bwhat time\b|几点", "hours 时间", r"\d:\d\d|\d ?(?:[ap]\.?m\b|[点时])"),
    _kind(
        r"(?:^|[,.?] |\band )when\b|\b(?:what|which) (?:year|date|day)\b|什么时[候间]|何时|哪一?[年天]",
        "date 日期 时间",
        r"\b(?:1\d|20)\d\d\b|\d[年月日]|\d:\d\d|世纪|[周期][一二三四五六日]"
        r"|\b(?:january|february|march|april|june|july|august|(?:septem|octo|novem|decem)ber|century|\w{3,6}days?)\b",
    ),
    _kind(
        r"\bwhere (?:is|are)\b|\b(?:located|location|address)\b|在哪[里儿]?|什么地方|位置|地址",
        "located address 位于 地址",
        r"\b(?:located|situated|address|street|road|lies|stands)\b|位于|坐落|地址|[路街]\d",
    ),
    _kind(r"\bhow m(?:any|uch)\b|多少|几[个次种位座]", "", _NUMBER),
)
