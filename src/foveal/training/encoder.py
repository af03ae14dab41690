"""A BERT encoder that runs sentences packed end to end, so that no time goes on padding."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

PRETRAINED = "sentence-transformers/all-MiniLM-L6-v2"

# Sentences of one length lie together; each run is (sentences, tokens in each).
Runs = Sequence[tuple[int, int]]


def mixed_precision() -> torch.autocast:
    """bfloat16 where the CPU has it. Emulated, it is many times slower than float32."""
    return torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported())


def runs_of(lengths: Sequence[int]) -> Runs:
    """The runs of sentences with these lengths. Sorting them first makes attention faster."""
    return [(len(list(group)), length) for length, group in groupby(lengths)]


class Attention(nn.Module):
    """Self-attention within each sentence, on rows of queries, keys and values side by side."""

    def __init__(self, heads: int) -> None:
        super().__init__()
        self.heads = heads

    def forward(self, rows: Tensor, runs: Runs) -> Tensor:
        mixed = []
        parts = rows.float().split([count * length for count, length in runs])
        with torch.autocast("cpu", enabled=False):  # bfloat16 compiles a kernel for each shape
            for part, (count, length) in zip(parts, runs, strict=True):
                heads = part.view(count, length, 3, self.heads, -1).permute(2, 0, 3, 1, 4)
                values = functional.scaled_dot_product_attention(*heads)
                mixed.append(values.transpose(1, 2).reshape(count * length, -1))
        return torch.cat(mixed)


class Layer(nn.Module):
    """One transformer layer, with the weights of a pretrained one."""

    def __init__(self, pretrained: Any) -> None:
        super().__init__()
        attention = pretrained.attention.self
        parts = [attention.query, attention.key, attention.value]
        self.project = nn.Linear(attention.query.in_features, 3 * attention.query.out_features)
        self.project.weight.data = torch.cat([part.weight.data for part in parts])
        self.project.bias.data = torch.cat([part.bias.data for part in parts])
        self.attend = Attention(attention.num_attention_heads)
        self.merge = pretrained.attention.output.dense
        self.first_norm = pretrained.attention.output.LayerNorm
        self.widen = pretrained.intermediate.dense
        self.narrow = pretrained.output.dense
        self.second_norm = pretrained.output.LayerNorm

    def forward(self, states: Tensor, runs: Runs) -> Tensor:
        states = self.first_norm(states + self.merge(self.attend(self.project(states), runs)))
        return self.second_norm(states + self.narrow(functional.gelu(self.widen(states))))


class Encoder(nn.Module):
    """The first `layers` layers of a pretrained BERT, by name or folder. It has no dropout."""

    def __init__(self, name: str = PRETRAINED, layers: int | None = None) -> None:
        from transformers import AutoModel, AutoTokenizer

        super().__init__()
        pretrained = AutoModel.from_pretrained(name)
        self.tokenizer = Tokenizer.from_str(
            AutoTokenizer.from_pretrained(name).backend_tokenizer.to_str()
        )
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self.width: int = pretrained.config.hidden_size
        embeddings = pretrained.embeddings
        # Frozen: few pieces occur in training, and the rest must stay comparable with them.
        self.pieces = embeddings.word_embeddings.requires_grad_(False)
        self.positions = nn.Embedding.from_pretrained(
            embeddings.position_embeddings.weight.data
            + embeddings.token_type_embeddings.weight.data[0]
        )
        self.norm = embeddings.LayerNorm
        self.layers = nn.ModuleList(Layer(layer) for layer in pretrained.encoder.layer[:layers])

    def forward(
        self, pieces: Tensor, positions: Tensor, runs: Runs, added: Tensor | None = None
    ) -> Tensor:
        """The state of each token, [tokens, width]. `added` is summed into the embeddings."""
        states = self.pieces(pieces) + self.positions(positions)
        states = self.norm(states if added is None else states + added)
        for layer in self.layers:
            states = layer(states, runs)
        return states


def pretrained_vectors(texts: Sequence[str], name: str = PRETRAINED) -> np.ndarray:
    """The mean token state of each short text under an encoder that has not been tuned."""
    encoder = Encoder(name)
    ids = [encoding.ids for encoding in encoder.tokenizer.encode_batch(list(texts))]
    vectors = np.zeros((len(ids), encoder.width), np.float32)
    order = sorted(range(len(ids)), key=lambda row: len(ids[row]))
    for length, group in groupby(order, lambda row: len(ids[row])):
        members = np.array(list(group))
        for rows in np.array_split(members, min(len(members) * length // 1024 + 1, len(members))):
            pieces = torch.tensor([ids[row] for row in rows]).flatten()
            with torch.inference_mode(), mixed_precision():
                states = encoder(
                    pieces, torch.arange(length).repeat(len(rows)), [(len(rows), length)]
                )
            vectors[rows] = states.view(len(rows), length, -1).float().mean(1).numpy()
    return vectors
