"""The 49 text features of Mathias et al. (2018), and the mean word vector."""

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from statistics import fmean

import numpy as np

from foveal.errors import InputError
from foveal.manifest import SHIPPED
from foveal.quality.connectives import connectives
from foveal.quality.encoder import SentenceEncoder
from foveal.quality.paper import entities
from foveal.quality.paper.ngrams import NgramModel
from foveal.quality.paper.sequences import sequence_features
from foveal.quality.paper.tagging import TaggedSentence, tag
from foveal.quality.paper.vectors import VECTORS_FILE, EncoderVectors, TableVectors, WordVectors
from foveal.quality.words import FUNCTION_WORDS, WordTable, load_words
from foveal.text.formulas import flesch_reading_ease
from foveal.text.lexicon import load_lexicon
from foveal.text.segment import Segments, segment

EMBEDDING = "embedding_"

_CLASSES = {"adjective": "JJ", "noun": "NN", "preposition": "IN", "verb": "VB"}


@dataclass(frozen=True)
class TextFeatures:
    """Computes the features of a text from a word table, word vectors and a language model."""

    words: WordTable
    vectors: WordVectors
    language_model: NgramModel

    @classmethod
    def load(cls, folder: Path = SHIPPED / "quality") -> "TextFeatures":
        """With the resources in a model's folder; by default, foveal's own."""
        vectors: WordVectors
        if (folder / VECTORS_FILE).exists():
            vectors = TableVectors.load(folder)
        else:
            vectors = EncoderVectors(SentenceEncoder(folder))
        return cls(load_words(folder), vectors, NgramModel.load(folder))

    def __call__(self, text: str) -> dict[str, float]:
        """The 49 features by name, then `embedding_0` and so on. See docs/quality-paper.md."""
        segments = segment(text)
        if not segments.words:
            raise InputError("the text has no words")
        sentences = tag(segments, self.words)
        tokens = [token for sentence in sentences for token in sentence.tokens]
        mentions = entities.find_mentions(sentences, self.words)
        entries = [self.words.get(token.text) for token in tokens if _is_content(token.text)]
        spelled = [token for token in tokens if token.text.isalpha() and len(token.text) > 1]
        vectors = self.vectors([token.text for token in tokens] or [text])
        mean_vector = vectors.sum(0) / max(vectors.any(1).sum(), 1)
        return {
            **_lengths(segments),
            "transition_count": sum(len(connectives(sentence.text)) for sentence in sentences),
            "polysemy": fmean([entry.senses for entry in entries if entry and entry.senses] or [0]),
            "coreference_distance": entities.coreference_distance(mentions),
            **{
                f"{name}_ratio": sum(t.tag.startswith(start) for t in tokens) / max(len(tokens), 1)
                for name, start in _CLASSES.items()
            },
            **self._similarities(sentences),
            "unknown_word_count": sum(not self.vectors.knows(token.text) for token in spelled),
            "misspelling_count": sum(
                _is_content(t.text) and not t.tag.startswith("NNP") and not self.words.get(t.text)
                for t in spelled
            ),
            "language_model_bits": self.language_model.bits_per_word(s.text for s in sentences),
            **sequence_features(sentences),
            **{f"grid_{k}": v for k, v in entities.grid_shares(mentions, len(sentences)).items()},
            **{f"{EMBEDDING}{n}": value for n, value in enumerate(mean_vector.tolist())},
        }

    def _similarities(self, sentences: list[TaggedSentence]) -> dict[str, float]:
        """Over adjacent sentences, the mean and the greatest cosine of their content words."""

        def directions(sentence: TaggedSentence) -> np.ndarray:
            words = sorted({token.text for token in sentence.tokens if _is_content(token.text)})
            vectors = self.vectors(words) if words else np.zeros((0, 1))
            vectors = vectors[vectors.any(1)]
            return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

        means, bests = [], []
        for first, second in pairwise(map(directions, sentences)):
            if len(first) and len(second):
                cosines = first @ second.T
                means.append(float(cosines.mean()))
                bests.append(float(cosines.max()))
        return {"mean_similarity": fmean(means or [0]), "max_similarity": fmean(bests or [0])}


def _is_content(word: str) -> bool:
    return word.isalpha() and word not in FUNCTION_WORDS


def _lengths(segments: Segments) -> dict[str, float]:
    facts = [load_lexicon().facts(segments.text[start:end]) for start, end in segments.words]
    words, sentences = len(facts), len(segments.sentences)
    paragraphs = segments.sentences[-1].paragraph + 1
    syllables = sum(fact.syllables for fact in facts)
    return {
        "word_count": words,
        "sentence_count": sentences,
        "paragraph_count": paragraphs,
        "word_length": fmean(fact.letters for fact in facts),
        "sentence_length": words / sentences,
        "paragraph_length": words / paragraphs,
        "flesch_reading_ease": flesch_reading_ease(words, sentences, syllables),
    }
