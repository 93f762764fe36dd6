"""Conversations to click, on the bundled knowledge base."""

CONVERSATIONS = {
    "Messi": ["How tall is Messi?", "Where was he born?", "Who is the better player, he or Ronaldo?"],
    "Shopping": ["What is the Breeze fan?", "How much does it cost?", "How long is its warranty?"],
    "Landmark": ["Where is the Sydney Opera House?", "Who designed it?", "Thanks!"],
    "梅西": ["梅西有多高？", "他获得过几次金球奖？", "他和C罗谁是最好的球员？"],
    "购物": ["介绍一下清风风扇", "它多少钱？", "保修期多久？"],
    "故宮": ["故宮在哪裡？", "它是什麼時候建成的？", "那台北101呢？"],
}
SAMPLE_HISTORY = "User: How tall is Messi?\nAssistant: He is 1.70 metres tall."
SAMPLE_UTTERANCE = "Where was he born?"
