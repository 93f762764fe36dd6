"""Replace e-mail addresses and phone numbers. When in doubt about a long number, mask it."""

import regex

_CONTACT = regex.compile(
    r"""
      (?P<email> (?<![\w.%+\-&&\P{Han}]) [\w.%+'\-&&\P{Han}]{1,64} [@＠]
                 (?:[\w\-&&\P{Han}]{1,63}\.){1,8} [\p{L}--\p{Han}]{2,24} )
    | (?<!\d) (?: (?:19|20)\d\d[-./][01]?\d[-./][0-3]?\d | [0-3]?\d[-./][0-3]?\d[-./](?:19|20)\d\d  # dates
                | (?:19|20)\d\d[-–](?:19|20)\d\d                                                  # years
                | \d{1,3}(?:\.\d{1,3}){3}                                                         # IPv4
              ) (?![-.]?\d)
    | [$€£¥￥\#]\ ?\d[\d.,]*                                                            # amounts, order numbers
    | (?P<phone> (?<!\d) [+＋]?[(（]?\d (?: (?:\p{Zs}?[\p{Pd}.)）]\p{Zs}?|\p{Zs}?[(（]|\p{Zs}|/(?=\d{5}))? \d ){6,} )
    """,
    regex.VERBOSE | regex.VERSION1,
)
_DECIMAL = regex.compile(r"\d{1,2}\.\d+|\d+\.\d{1,2}")


def mask_turns(turns: list[dict[str, str]]) -> list[dict[str, str]]:
    """Each contact has one numbered placeholder in all the turns, so "the second address" can be resolved."""
    numbers: dict[str, dict[str, int]] = {"email": {}, "phone": {}}

    def placeholder(match: regex.Match[str]) -> str:
        kind = match.lastgroup
        if kind is None or _DECIMAL.fullmatch(match[0]):
            return match[0]
        contact = match[0].casefold() if kind == "email" else regex.sub(r"\D", "", match[0])
        return f"[{kind}{numbers[kind].setdefault(contact, len(numbers[kind]) + 1)}]"

    return [turn | {"content": _CONTACT.sub(placeholder, turn["content"])} for turn in turns]
