"""How far results differ on a CPU without VNNI. Valgrind's virtual CPU has only AVX2.

python benchmarks/cpus.py examples/bees.txt examples/bees-simple.txt
"""

import json
import subprocess
import sys

import numpy as np

command = [sys.executable, "-m", "foveal", "score", "--format", "json", *sys.argv[1:]]
here, without = (
    [json.loads(line) for line in subprocess.check_output(prefix + command).splitlines()]
    for prefix in ([], ["valgrind", "--quiet", "--tool=none"])
)
for name, values in {
    "difficulty": lambda document: [document["difficulty"]],
    "sentence cefr_value": lambda document: [s["cefr_value"] for s in document["sentences"]],
    "word total_ms": lambda document: [w["learner"]["total_ms"] for w in document["words"]],
}.items():
    first, second = (np.concatenate([values(d) for d in side]) for side in (here, without))
    print(f"{name}: at most {abs(first - second).max():.3f}")
