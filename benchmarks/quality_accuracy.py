"""The shipped rating model on the test splits, through `Rater`.

python benchmarks/quality_accuracy.py ../shared/data [rated] [prose] [baselines]
"""

import sys
from collections import defaultdict
from pathlib import Path
from random import Random

import numpy as np
from sklearn.linear_model import RidgeCV

from foveal.metrics import nearest_labels, quadratic_weighted_kappa, spearman
from foveal.quality import Rater
from foveal.quality.connectives import without_connectives
from foveal.quality.outline import outline
from foveal.quality.paper.text_features import TextFeatures
from foveal.quality.rubric import PROPERTIES
from foveal.text.segment import segment
from foveal.training.corpora.rated import SCALES, load_rated
from foveal.training.corpora.rated_prose import load_prose
from foveal.training.quality.network import Schedule, fit_network, fit_scaler


def rated(data):
    """QWK by a corpus's fixed map from the rubric; for ASAP, also by one fitted on dev."""
    texts, rater = load_rated(data), Rater(threads=1)

    def results(corpus, split):
        own = [t for t in texts if (t.corpus, t.split) == (corpus, split)]
        values = [getattr(r, SCALES[corpus].rates) for r in rater.rate_many(t.text for t in own)]
        # Too short to rate counts as the lowest grade.
        return np.array([t.score for t in own]), np.array([value or 1 for value in values])

    print("corpus, texts, Spearman, QWK fixed, QWK fitted")
    for corpus, scale in SCALES.items():
        scores, ratings = results(corpus, "test")
        guesses = [scale.from_rubric(ratings)]
        if scale.rates == "organization":
            known, rated = results(corpus, "dev")
            guesses.append((ratings - rated.mean()) / rated.std() * known.std() + known.mean())
        truth, *classes = (nearest_labels(values, scale.labels) for values in (scores, *guesses))
        kappas = [quadratic_weighted_kappa(truth, each, scale.labels) for each in classes]
        figures = (spearman(scores, ratings), *kappas)
        print(corpus, len(scores), *(f"{figure:.3f}" for figure in figures), sep=", ")


def baselines(data):
    """Fitted to each coherence corpus alone, on all that is not its test split."""
    texts, features = load_rated(data), TextFeatures.load()
    print("corpus, Spearman of: length, the paper's features with ridge, with its network")
    for corpus in (name for name, scale in SCALES.items() if scale.rates == "coherence"):
        own = [t for t in texts if t.corpus == corpus]
        rows = [features(t.text) for t in own]
        names, table = list(rows[0]), np.array([list(row.values()) for row in rows])
        scores, test = np.array([t.score for t in own]), np.array([t.split == "test" for t in own])
        length = np.log(table[:, names.index("word_count")])
        by_length = np.polyval(np.polyfit(length[~test], scores[~test], 2), length[test])
        scaled = fit_scaler(table[~test], names, Schedule())(table)
        ridge = RidgeCV(np.logspace(0, 4, 9)).fit(scaled[~test], scores[~test])
        network = fit_network(table[~test], names, scores[~test], Schedule(), 0)
        guesses = by_length, ridge.predict(scaled[test]), network(table[test])[:, 0]
        print(corpus, *(f"{spearman(scores[test], g):.3f}" for g in guesses), sep=", ")


def reordered(items, random):
    copy = list(items)
    while copy == items and len(set(items)) > 1:
        random.shuffle(copy)
    return copy


def damaged(text, foreign, random):
    """(damage, the property that must fall, original, copy) for a text of 4 sentences or more."""
    units = outline(segment(text))
    if len(units) < 4:
        return
    sentences = [unit.text for unit in units]
    groups = defaultdict(list)
    for unit in units:
        groups[unit.paragraph].append(unit.text)
    paragraphs = [" ".join(group) for group in groups.values()]
    flat, whole = " ".join(sentences), "\n\n".join(paragraphs)
    yield "shuffled sentences", "coherence", flat, " ".join(reordered(sentences, random))
    for count in (1, 2):
        copy = list(sentences)
        for intruder in random.sample(foreign, count):
            copy.insert(random.randint(1, len(copy) - 1), intruder)
        yield f"{count} intruding", "coherence", flat, " ".join(copy)
    if (bare := " ".join(map(without_connectives, sentences))) != flat:
        yield "lost connectives", "cohesion", flat, bare
    if len(paragraphs) >= 3:
        turned = "\n\n".join(reordered(paragraphs, random))
        yield "shuffled paragraphs", "organization", whole, turned
        yield "lost paragraph breaks", "organization", whole, flat


def prose(data):
    """Published prose as it is, and damaged. Intruders come from other texts of the same corpus."""
    rater, random = Rater(threads=1, cache_sentences=100_000), Random(0)
    corpora = defaultdict(list)
    for row in load_prose(data):
        if row.split == "test":
            corpora[row.corpus].append(row.text)
    lower, located, links, flagged = defaultdict(list), [], 0, 0
    print("corpus, texts, share rated 3 or more (3 properties), Spearman of quality with length")
    for corpus, every in corpora.items():
        # Up to about 40,000 words of each, so that the corpora count alike.
        texts = every[:: max(sum(len(text.split()) for text in every) // 40_000, 1)]
        ratings = list(rater.rate_many(texts))
        shares = [
            np.mean([value >= 3 for r in ratings if (value := getattr(r, name))])
            for name in PROPERTIES
        ]
        pairs = [
            (len(t.split()), r.quality) for t, r in zip(texts, ratings, strict=True) if r.quality
        ]
        figures = (*shares, spearman(*zip(*pairs, strict=True)))
        print(corpus, len(texts), *(f"{figure:.2f}" for figure in figures), sep=", ")
        sentences = [[unit.text for unit in outline(segment(text))] for text in texts]
        links += sum(len(own) - 1 for own in sentences)
        flagged += sum(len(rating.weak_links) for rating in ratings)
        for text, own in zip(texts, sentences, strict=True):
            foreign = [random.choice(o) for o in random.sample(sentences, 4) if o is not own]
            for damage, name, original, copy in damaged(text, foreign, random):
                before, after = rater.rate_many([original, copy])
                if getattr(before, name):
                    fell = (getattr(after, name) or 1) < getattr(before, name)
                    lower[damage].append(fell)
                    if name == "coherence":
                        lower[f"{damage} ({corpus})"].append(fell)
                if damage == "1 intruding":
                    ends = [copy[k.previous_start : k.end] for k in after.weak_links[:1]]
                    located.append(any(f in span for f in foreign for span in ends))
    for damage, results in sorted(lower.items()):
        print(f"{damage}: lower for {np.mean(results):.1%} of {len(results)}")
    print(f"the first weak link is at the one intruder: {np.mean(located):.1%}")
    print(f"links of undamaged prose listed as weak: {flagged / links:.1%}")


if __name__ == "__main__":
    for part in (rated, prose, baselines):
        if part.__name__ in (sys.argv[2:] or [part.__name__]):
            part(Path(sys.argv[1]))
