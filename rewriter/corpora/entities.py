"""Derive a Chinese rewrite from a question and the entity that it is known to be about."""

import regex

_MENTION = regex.compile(
    r"[这那该此]一?[个家部首本位座张]?(?:电影|影片|片子|歌曲|歌手|专辑|景点|地方|餐馆|餐厅|饭店|酒店|宾馆|演员|歌|片|店|人)"
    r"|[这那](?:里|儿|边)|(?<!其)[他她它](?!们)"
)
_LEAD_IN = regex.compile(
    r"(?:那么|那|请问|请|麻烦|再|[你您]?还?(?:知道|记得|了解|清楚)|[你您]?(?:能|可以)?(?:告诉我|帮我查|帮我看)(?:一下|下)?)*"
)
_ATTRIBUTE = regex.compile(
    r"导演|主演|编剧|片长|门票|地址|电话|评分|人均|营业|开放|周边|附近|票房|作词|作曲|身高|国籍|代表作|具体|价格|推荐菜"
    r"|是?(?:哪年|哪一年|什么时候|什么类型|谁)|在哪|能玩|大概|都?有(?:什么|哪些)|获得?过"
)
_CLAUSES = regex.compile(r"[^，。！？,!?]+[，。！？,!?]*")


def name_entity(question: str, entity: str) -> tuple[str, str] | None:
    """The end of the question and its rewrite, or None where no rule is sure of the place."""
    *opening, last = _CLAUSES.findall(question) or [""]
    lead = "".join(opening)
    if len(lead) > 6 or _MENTION.search(lead):
        lead = ""
    mentions = list(_MENTION.finditer(last))
    lead_in = _LEAD_IN.match(last)
    if len(mentions) == 1:
        start, end = mentions[0].span()
    elif not mentions and lead_in and _ATTRIBUTE.match(last, lead_in.end()) and not {*"这那"} & {*last[1:]}:
        start = end = lead_in.end()
    else:
        return None
    return lead + last, lead + last[:start] + entity + last[end:]
