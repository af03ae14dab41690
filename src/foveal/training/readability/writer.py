"""A GPT-2 tuned on school texts, which writes more of them for the teachers to label.

A small encoder comes closer to its teachers with each text that they label, whether or not the
text is good, and there are only some 20,000 real passages to give them.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from foveal.text.normalize import normalize
from foveal.training.encoder import device_of, mixed_precision
from foveal.training.fitting import fit

_BATCH = 16
_TRAINED_TOKENS = 160  # few excerpts are shorter
_OPENING_TOKENS = 8
_WRITTEN_TOKENS = 224
_CHOICES = 256  # the likeliest tokens
_TEMPERATURE = 0.9
_WRITTEN_AT_ONCE = {"cpu": 32, "cuda": 2048}


class Writer(nn.Module):
    """Calling it gives the loss of a training step."""

    def __init__(self, name: str, texts: Sequence[str], seed: int) -> None:
        from transformers import AutoModelForCausalLM, AutoTokenizer

        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(name)
        self.model = AutoModelForCausalLM.from_pretrained(name).eval()  # no dropout
        rows = np.random.default_rng(seed).permutation(self._starts(texts, _TRAINED_TOKENS))
        self.batches = np.array_split(rows, max(len(rows) // _BATCH, 1))

    def _starts(self, texts: Sequence[str], tokens: int) -> np.ndarray:
        """The mark of a new text and the first tokens, for each text that has so many."""
        rows = self.tokenizer([normalize(text) for text in texts])["input_ids"]
        start = self.tokenizer.eos_token_id
        return np.array([[start, *row[:tokens]] for row in rows if len(row) >= tokens])

    def forward(self, step: int) -> Tensor:
        tokens = torch.from_numpy(self.batches[step]).to(device_of(self))
        with mixed_precision(self):
            logits = self.model(tokens[:, :-1]).logits
        return functional.cross_entropy(logits.float().flatten(0, 1), tokens[:, 1:].flatten())

    @torch.no_grad()
    def write(self, sentences: Sequence[str], count: int, seed: int) -> list[str]:
        """`count` texts, each starting as one of `sentences` does, and cut off anywhere."""
        torch.manual_seed(seed)
        drawn = [sentences[n] for n in torch.randperm(len(sentences))[: 2 * count + 100].tolist()]
        openings = self._starts(drawn, _OPENING_TOKENS)
        openings = np.resize(openings, (count, openings.shape[1]))
        device = device_of(self)
        texts: list[str] = []
        with mixed_precision(self):
            for batch in torch.from_numpy(openings).split(_WRITTEN_AT_ONCE[device.type]):
                texts += self.tokenizer.batch_decode(self._go_on(batch.to(device))[:, 1:].tolist())
        return texts

    def _go_on(self, openings: Tensor) -> Tensor:
        """Samples as `generate` does, but without copying all keys and values for each token."""
        body, heads = self.model.transformer, self.model.config.n_head
        tokens = functional.pad(openings, (0, _WRITTEN_TOKENS - openings.shape[1]))
        memories: dict[nn.Module, Tensor] = {}
        for place in range(_WRITTEN_TOKENS - 1):
            states = body.wte(tokens[:, place]) + body.wpe.weight[place]
            for block in body.h:
                rows = block.attn.c_attn(block.ln_1(states)).view(len(tokens), 3, heads, 1, -1)
                if not place:
                    shape = (len(tokens), 2, heads, _WRITTEN_TOKENS, rows.shape[-1])
                    memories[block] = rows.new_empty(shape)
                memory = memories[block][..., : place + 1, :]
                memory[..., place:, :] = rows[:, 1:]
                keys, values = memory.unbind(1)
                mixed = functional.scaled_dot_product_attention(rows[:, 0], keys, values)
                states = states + block.attn.c_proj(mixed.flatten(1))
                states = states + block.mlp(block.ln_2(states))
            if place + 1 >= openings.shape[1]:
                # Centred, or bfloat16 could not tell GPT-2's large logits apart.
                logits = functional.linear(body.ln_f(states), self._centred)
                best, choices = logits.topk(_CHOICES, sorted=False)
                picks = (best.float() / _TEMPERATURE).softmax(-1).multinomial(1)
                tokens[:, place + 1] = choices.gather(1, picks)[:, 0]
        return tokens

    @cached_property
    def _centred(self) -> Tensor:
        table: Tensor = self.model.lm_head.weight[: self.tokenizer.eos_token_id].detach()
        return table - table.mean(0)


def train_writer(
    name: str,
    texts: Sequence[str],
    seed: int,
    device: str,
    checkpoint: Path,
    log: Callable[[str], None],
) -> Writer:
    """The pretrained GPT-2 `name`, tuned for one pass over `texts`."""
    writer = Writer(name, texts, seed).to(device)
    run = f"{name} on {len(texts)} texts, seed {seed}"
    fit(writer, lambda _: 1e-4, len(writer.batches), checkpoint, run, log)
    return writer
