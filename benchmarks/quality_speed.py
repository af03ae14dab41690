"""`rate` beside `score`, in words per CPU second on one thread, on texts that neither has met.

python benchmarks/quality_speed.py ../shared/data
"""

import sys
import time
from pathlib import Path

from foveal.quality import Rater
from foveal.readability.scorer import Scorer
from foveal.training.corpora.rated_prose import load_prose


def seconds(run, texts):
    start = time.process_time()
    for _ in run(texts):
        pass
    return time.process_time() - start


def main(data):
    test = [row.text for row in load_prose(data) if row.split == "test" and row.corpus == "clear"]
    scorer, rater = Scorer(threads=1), Rater(threads=1)
    list(scorer.score_many(test[:50])), list(rater.rate_many(test[:50]))
    jobs = {
        "100 pages, one call each": (
            test[50:150],
            lambda texts: map(scorer.score, texts),
            lambda texts: map(rater.rate, texts),
        ),
        "300 pages in a batch": (test[150:450], scorer.score_many, rater.rate_many),
        "one book": (["\n\n".join(test[450:850])], scorer.score_many, rater.rate_many),
    }
    for job, (texts, score, rate) in jobs.items():
        words = sum(len(text.split()) for text in texts)
        scoring, rating = (words / seconds(run, texts) for run in (score, rate))
        print(f"{job}: score {scoring:,.0f}, rate {rating:,.0f}, ratio {rating / scoring:.2f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
