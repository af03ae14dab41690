"""Runs one readability tool on a file of texts, and prints its times and scores as JSON.

`scoring.py` starts this once for each tool and input, in the Python that has that tool.
"""

import json
import re
import sys
import time
from pathlib import Path


def load(tool):
    """A function from texts to one score each, higher for harder."""
    if tool.startswith("foveal"):
        from foveal.readability.scorer import Scorer

        scorer = Scorer(tool.split(maxsplit=1)[1], threads=1)
        return lambda texts: [document.difficulty for document in scorer.score_many(texts)]
    if tool == "TextDescriptives":
        import spacy
        import textdescriptives  # noqa: F401 (registers its components)

        pipeline = spacy.load("en_core_web_sm")
        pipeline.add_pipe("textdescriptives/readability")
        return lambda texts: [
            document._.readability["flesch_kincaid_grade"] for document in pipeline.pipe(texts)
        ]
    import textstat

    if tool == "textstat text_standard":
        return lambda texts: [textstat.text_standard(text, float_output=True) for text in texts]
    return lambda texts: [textstat.flesch_kincaid_grade(text) for text in texts]


def main():
    tool, path, *options = sys.argv[1:]
    texts = json.loads(Path(path).read_bytes())
    score = load(tool)
    score(["A first call loads whatever the tool loads late."])
    start = time.process_time()
    scores = [score([text])[0] for text in texts] if "--one-by-one" in options else score(texts)
    seconds = time.process_time() - start
    # Linux only. getrusage would count the memory of the process that started this one.
    peak = re.search(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())
    json.dump({"seconds": seconds, "kb": int(peak[1]), "scores": scores}, sys.stdout)


if __name__ == "__main__":
    main()
