"""The paper's own figures, to set beside ours."""

TITLE = "Learning to Predict Readability Using Eye-Movement Data from Natives and Learners"

WIKIPEDIA, ADVANCED, INTERMEDIATE = DATASETS = ("Wikipedia", "OSE (A-E)", "OSE (I-E)")
DUNDEE, GECO_NATIVES, GECO_LEARNERS = "Dundee", "GECO natives", "GECO learners"

# Table 2: accuracy on the three datasets.
PREVIOUS = (
    "78.87 on Wikipedia (Ambati et al. 2016), 61.0 and 51.0 on OSE (Vajjala and Meurers 2014)"
)
NO_GAZE = (85.95, 67.53, 59.30)
WITH_GAZE = {
    (DUNDEE, "first pass"): (86.13, 68.08, 61.70),
    (DUNDEE, "regression"): (86.11, 67.66, 61.91),
    (DUNDEE, "total"): (86.45, 68.51, 61.27),
    (GECO_NATIVES, "first pass"): (86.51, 68.77, 62.64),
    (GECO_NATIVES, "regression"): (86.41, 69.18, 62.45),
    (GECO_NATIVES, "total"): (86.58, 68.57, 61.43),
    (GECO_LEARNERS, "first pass"): (86.62, 68.57, 61.84),
    (GECO_LEARNERS, "regression"): (86.58, 68.37, 62.25),
    (GECO_LEARNERS, "total"): (86.35, 68.97, 61.63),
}
# Table 3: Pearson's r of predicted and true gaze.
GAZE_PREDICTION = dict(
    zip(WITH_GAZE, (0.45, 0.56, 0.57, 0.49, 0.59, 0.51, 0.65, 0.65, 0.62), strict=True)
)
# Table 4: sentences gained and lost with gaze.
GAINS_AND_LOSSES = {"natives": (14551, 3757), "learners": (16189, 4230)}
# Table 5: F1 with natives' and learners' gaze. It lists only those above 75.
ALL_FEATURES = "all features"
TREE_F1 = {
    ALL_FEATURES: (79.46, 79.38),
    "verb_ratio": (80.00, 79.52),
    "noun_ratio": (79.58, 79.07),
    "noun_phrase_count": (79.28, 78.96),
    "mean_word_length": (79.00, 78.67),
    "adverb_phrase_count": (79.53, 78.85),
    "sbar_count": (79.40, 78.66),
    "adverb_ratio": (79.64, 78.87),
    "tree_height": (79.64, 78.90),
    "verb_phrase_count": (79.62, 78.74),
    "pronoun_ratio": (79.54, 78.77),
    "prepositional_phrase_count": (79.39, 78.94),
    "sentence_length": (78.99, 77.61),
    "adjective_ratio": (79.32, None),
    "syntactic_surprisal_word1": (77.90, None),
    "ambiguity_word1": (76.76, None),
    "surprisal_mean": (76.44, None),
    "lexical_surprisal_mean": (76.29, None),
    "syntactic_surprisal_mean": (None, 76.62),
}


def cell_for(corpus: str, readers: str, measure: str) -> tuple[str, str]:
    """The paper's corpus and measure that ours stands in for."""
    if corpus != DUNDEE:
        corpus = GECO_LEARNERS if readers == "learners" else GECO_NATIVES
    return corpus, "regression" if measure in ("go-past", "rereading") else measure
