"""Trains the rating model again: without predicted gaze, and without each ASAP prompt.

python benchmarks/quality_variants.py ../shared/data CACHE [/usr/share]
"""

import sys
from itertools import repeat
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from foveal.metrics import nearest_labels, quadratic_weighted_kappa, spearman
from foveal.quality.features import mean_by_words
from foveal.quality.heads import Heads
from foveal.quality.rubric import PROPERTIES
from foveal.training.corpora.rated import SCALES
from foveal.training.quality.fit_ratings import fit_factors
from foveal.training.quality.recipe import features_of, train_rater

SEEDS = range(3)


def kappa(scale, scores, guesses):
    labels = scale.labels
    return quadratic_weighted_kappa(*(nearest_labels(v, labels) for v in (scores, guesses)), labels)


def results(heads, test, features, corpus):
    """The scores of a corpus's test texts, and the ratings that `heads` gives them."""
    rows = [n for n, example in enumerate(test) if example.source.corpus == corpus]
    ratings = heads.ratings(features)[SCALES[corpus].rates][rows]
    return np.array([test[n].source.score for n in rows]), ratings


def with_and_without_gaze(trained, test, features):
    print("features, corpus, QWK and Spearman (mean and SD over seeds of the last stage)")
    for label, keep in (("text and predicted gaze", 1), ("text alone", 0)):
        inputs = trained.features | {"gaze": trained.features["gaze"] * keep}
        models = [
            Heads(
                trained.heads.link,
                {name: fit_factors(trained.examples, inputs, name, seed) for name in PROPERTIES},
            )
            for seed in SEEDS
        ]
        for corpus, scale in SCALES.items():
            runs = [results(heads, test, features, corpus) for heads in models]
            figures = np.array(
                [(kappa(scale, y, scale.from_rubric(r)), spearman(y, r)) for y, r in runs]
            )
            cells = [f"{column.mean():.3f} ± {column.std():.3f}" for column in figures.T]
            print(label, corpus, *cells, sep=", ")


def on_unseen_prompts(trained, test, features):
    """No score of the held-out prompt is used. Its ratings are put on its scale in two ways.

    Fixed: by the mean range of the other prompts. Curved: given the mean and spread that the other
    prompts' scores have, as shares of their scales.
    """
    material = trained.material
    prompts = [corpus for corpus in SCALES if corpus.startswith("asap")]
    print("unseen prompt, QWK fixed, QWK curved, Spearman")
    for prompt in prompts:
        wording = material.wording(material.fit_wording(without=prompt))

        def refitted(examples, groups, wording=wording):
            rows = ([material.rows[s.text] for s in e.passage.sentences] for e in examples)
            estimates = [
                mean_by_words(e.passage, wording[r]) for e, r in zip(examples, rows, strict=True)
            ]
            return groups | {"estimates": np.array(estimates)}

        use = np.array([example.source.corpus != prompt for example in trained.examples])
        inputs = refitted(trained.examples, trained.features)
        factors = {"organization": fit_factors(trained.examples, inputs, "organization", 0, use)}
        heads = Heads(trained.heads.link, factors)
        scores, ratings = results(heads, test, refitted(test, features), prompt)

        others = [corpus for corpus in prompts if corpus != prompt]
        shares = [
            [
                SCALES[c].share(s.score)
                for s in material.sources
                if (s.corpus, s.split) == (c, "train")
            ]
            for c in others
        ]
        low, high = np.mean([SCALES[corpus].on_rubric for corpus in others], 0)
        mean, spread = np.mean([(np.mean(own), np.std(own)) for own in shares], 0)
        curved = (ratings - ratings.mean()) / ratings.std() * spread + mean
        scale = SCALES[prompt]
        kappas = [
            kappa(scale, scores, scale.labels[0] + share * np.ptp(scale.labels))
            for share in ((ratings - low) / (high - low), curved)
        ]
        print(prompt, *(f"{x:.3f}" for x in (*kappas, spearman(scores, ratings))), sep=", ")


def compare(trained, split="test"):
    test = [
        example
        for example in trained.material.examples(trained.sentences, split, 0)
        if example.kind == "whole" and example.source.score is not None
    ]
    features = features_of(test, repeat(trained.heads.link))
    with_and_without_gaze(trained, test, features)
    on_unseen_prompts(trained, test, features)


if __name__ == "__main__":
    data, store, share = map(Path, [*sys.argv[1:], "/usr/share"][:3])
    with TemporaryDirectory() as folder:
        compare(train_rater(data, share, Path(folder), store, 0, print))
