"""The pointer network: a BERT-style encoder, and a small decoder that scores actions."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from rewriter.pointer.actions import MAX_ACTIONS
from rewriter.pointer.features import MARK_ROWS

MASKED = -1e4
POSITIONS = 160
TAGS = 3  # a token is: copied from the history; dropped from the utterance; preceded by an insertion
_PAIR_WIDTH = 64
_LAYER_NORM_EPSILON = 1e-12


@dataclass(frozen=True)
class Shape:
    symbols: int
    width: int = 384
    layers: int = 10
    heads: int = 12
    decoder_width: int = 256
    decoder_layers: int = 2
    decoder_heads: int = 4


class Attention(nn.Module):
    """Multi-head attention over projected inputs. Export swaps it for a fused kernel."""

    def __init__(self, heads: int, causal: bool = False) -> None:
        super().__init__()
        self.heads, self.causal = heads, causal

    def forward(self, query: Tensor, key: Tensor, value: Tensor, padding: Tensor | None) -> Tensor:
        # Plain batched products train twice as fast on a CPU in bfloat16 as scaled_dot_product_attention.
        batch, length, width = query.shape
        query, key, value = (part.unflatten(-1, (self.heads, -1)) for part in (query, key, value))
        query, value = (part.transpose(1, 2).flatten(0, 1) for part in (query, value))
        key = key.permute(0, 2, 3, 1).contiguous().flatten(0, 1)
        if self.causal:
            bias = query.new_full((length, length), MASKED).triu(1)
        elif padding is None:
            bias = query.new_zeros(1)
        else:
            bias = padding.repeat_interleave(self.heads, 0)[:, None]
        weights = torch.baddbmm(bias, query, key, alpha=(width // self.heads) ** -0.5).softmax(-1)
        return (weights @ value).unflatten(0, (batch, self.heads)).transpose(1, 2).flatten(2)


class Dropout(nn.Module):
    """Dropout with one mask for all positions of a sequence, which costs a CPU next to nothing."""

    def __init__(self, rate: float = 0.08) -> None:
        super().__init__()
        self.rate = rate

    def forward(self, states: Tensor) -> Tensor:
        if not self.training:
            return states
        return states * functional.dropout(torch.ones_like(states[:, :1]), self.rate)


class EncoderLayer(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.query, self.key, self.value, self.output = (nn.Linear(width, width) for _ in range(4))
        self.attention = Attention(heads)
        self.expand, self.contract = nn.Linear(width, 4 * width), nn.Linear(4 * width, width)
        self.attention_norm, self.output_norm = (nn.LayerNorm(width, _LAYER_NORM_EPSILON) for _ in range(2))
        self.dropout = Dropout()

    def forward(self, states: Tensor, padding: Tensor | None) -> Tensor:
        attended = self.attention(self.query(states), self.key(states), self.value(states), padding)
        states = self.attention_norm(states + self.dropout(self.output(attended)))
        return self.output_norm(states + self.dropout(self.contract(functional.gelu(self.expand(states)))))


class Encoder(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.positions = nn.Embedding(POSITIONS, shape.width)
        self.marks = nn.Embedding(MARK_ROWS, shape.width)
        nn.init.normal_(self.marks.weight, std=0.005)
        self.input_norm = nn.LayerNorm(shape.width, _LAYER_NORM_EPSILON)
        self.layers = nn.ModuleList(EncoderLayer(shape.width, shape.heads) for _ in range(shape.layers))
        self.tags = nn.Linear(shape.width, TAGS)
        self.tag_states = nn.Linear(TAGS, shape.decoder_width)
        self.narrow = nn.Linear(shape.width, shape.decoder_width)
        self.memory_norm = nn.LayerNorm(shape.decoder_width)
        # What every decoder step needs of each token is projected once, here.
        self.pointer_keys = nn.Linear(shape.decoder_width, 2 * shape.decoder_width)
        self.pair_keys = nn.Linear(shape.decoder_width, 2 * _PAIR_WIDTH)
        self.cross = nn.Linear(shape.decoder_width, 2 * shape.decoder_layers * shape.decoder_width)
        self.dropout = Dropout()

    def forward(self, words: Tensor, marks: Tensor, padding: Tensor | None = None) -> tuple[Tensor, ...]:
        """Returns tag scores, scores of each (first, last) pair of tokens, then the decoder's context."""
        states = words + self.positions.weight[: words.shape[1]] + self.marks(marks).sum(2)
        states = self.dropout(self.input_norm(states))
        for layer in self.layers:
            states = layer(states, padding)
        tags = self.tags(states)
        memory = self.memory_norm(self.narrow(states) + self.tag_states(tags.sigmoid()))
        firsts, lasts = self.pair_keys(memory).chunk(2, -1)
        pairs = firsts @ lasts.transpose(1, 2) * _PAIR_WIDTH**-0.5
        return tags, pairs, memory, *self.pointer_keys(memory).chunk(2, -1), *self._cross(memory)

    def _cross(self, memory: Tensor) -> tuple[Tensor, ...]:
        return tuple(self.cross(memory).split(memory.shape[-1], -1))


class DecoderLayer(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.own = nn.Linear(width, 3 * width)
        self.own_output, self.cross_query, self.cross_output = (nn.Linear(width, width) for _ in range(3))
        self.own_attention, self.cross_attention = Attention(heads, causal=True), Attention(heads)
        self.expand, self.contract = nn.Linear(width, 3 * width), nn.Linear(3 * width, width)
        self.own_norm, self.cross_norm, self.output_norm = (nn.LayerNorm(width) for _ in range(3))
        self.dropout = nn.Dropout(0.1)

    def forward(self, states: Tensor, keys: Tensor, values: Tensor, padding: Tensor | None) -> Tensor:
        attended = self.own_attention(*self.own(self.own_norm(states)).chunk(3, -1), None)
        states = states + self.dropout(self.own_output(attended))
        attended = self.cross_attention(self.cross_query(self.cross_norm(states)), keys, values, padding)
        states = states + self.dropout(self.cross_output(attended))
        return states + self.dropout(self.contract(functional.gelu(self.expand(self.output_norm(states)))))


class Decoder(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        width = shape.decoder_width
        self.symbols = nn.Embedding(shape.symbols, width)
        self.positions = nn.Embedding(MAX_ACTIONS + 1, width)
        for table in (self.symbols, self.positions):
            nn.init.normal_(table.weight, std=0.4)
        self.copied = nn.Linear(2 * width, width)
        self.layers = nn.ModuleList(DecoderLayer(width, shape.decoder_heads) for _ in range(shape.decoder_layers))
        self.norm = nn.LayerNorm(width)
        self.symbol_scores = nn.Linear(width, shape.symbols)
        self.pointer_queries = nn.Linear(width, 2 * width)

    def forward(self, actions: Tensor, context: list[Tensor], padding: Tensor | None = None) -> tuple[Tensor, ...]:
        """After each action: the scores of the symbols, and of each token as a span's first and as its last."""
        memory, first_keys, last_keys, *cross = context
        width = memory.shape[-1]
        ends = [memory.gather(1, actions[..., column, None].expand(-1, -1, width)) for column in (1, 2)]
        states = self.symbols(actions[..., 0]) + self.positions.weight[: actions.shape[1]]
        states = states + self.copied(torch.cat(ends, -1))
        for layer, keys, values in zip(self.layers, cross[::2], cross[1::2], strict=True):
            states = layer(states, keys, values, padding)
        states = self.norm(states)
        firsts, lasts = (self.pointer_queries(states) * width**-0.5).chunk(2, -1)
        return (
            self.symbol_scores(states),
            firsts @ first_keys.transpose(1, 2),
            lasts @ last_keys.transpose(1, 2),
        )


class PointerNetwork(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.encoder, self.decoder = Encoder(shape), Decoder(shape)

    def forward(self, words: Tensor, marks: Tensor, padding: Tensor, actions: Tensor) -> tuple[Tensor, ...]:
        tags, pairs, *context = self.encoder(words, marks, padding)
        return tags, pairs, *self.decoder(actions, context, padding)
