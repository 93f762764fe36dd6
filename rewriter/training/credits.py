"""Whose work is in the bundled model. Its card, and the card of each model made from it, lists these."""

from typing import NamedTuple


class Credit(NamedTuple):
    data: str
    authors: str
    licence: str


CREDITS = [
    Credit("Encoder: paraphrase-multilingual-MiniLM-L12-v2", "Reimers and Gurevych 2020", "Apache-2.0"),
    Credit("REWRITE", "Su et al. 2019", "Its publishers state no licence"),
    Credit("CANARD", "Elgohary et al. 2019", "CC BY-SA 4.0"),
    Credit("QReCC, the Natural Questions part", "Anantha et al. 2021", "CC BY-SA 3.0"),
    Credit("CamRest676 with ellipsis and coreference", "Quan et al. 2019", "CC BY 4.0"),
    Credit("PACIFIC", "Deng et al. 2022", "MIT"),
    Credit("FollowUp", "Liu et al. 2019", "Apache-2.0"),
    Credit("TREC iKAT 2023–25 topics", "The track's organisers", "MIT"),
    Credit("CHASE: its complete turns", "Guo et al. 2021", "MIT"),
    Credit("KdConv: pairs derived by rule", "Zhou et al. 2020", "Apache-2.0"),
    Credit("CrossWOZ: pairs derived by rule", "Zhu et al. 2020", "Apache-2.0"),
    Credit("CMRC 2018: pairs derived by rule", "Cui et al. 2019", "CC BY-SA 4.0"),
    Credit("DRCD: pairs derived by rule", "Shao et al. 2018", "CC BY-SA 3.0"),
    Credit("Model-written dialogues in Chinese and English", "This project", "Apache-2.0"),
    Credit("Which English words the vocabulary covers: wordfreq", "Robyn Speer", "CC BY-SA 4.0"),
    Credit("Traditional to Simplified characters: OpenCC", "Carbo Kuo and contributors", "Apache-2.0"),
]
