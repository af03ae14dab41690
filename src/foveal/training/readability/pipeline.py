"""From a data folder to a model folder. A run that was stopped goes on from its checkpoints."""

import math
import shutil
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch

from foveal.errors import InputError
from foveal.manifest import MANIFEST
from foveal.readability.features import Featurizer
from foveal.readability.predictor import Predictor
from foveal.readability.scorer import model_folder
from foveal.text.lexicon import load_lexicon
from foveal.training.corpora.graded import Graded, clear_lexiles
from foveal.training.corpora.lab import lab_passages
from foveal.training.encoder import Encoder
from foveal.training.fitting import fit
from foveal.training.readability import recipe
from foveal.training.readability.data import Corpora, hold_out, load_corpora, texts_of
from foveal.training.readability.distillation import fast_rate, fast_tasks
from foveal.training.readability.neighbours import Neighbours
from foveal.training.readability.network import Network
from foveal.training.readability.packaging import package
from foveal.training.readability.prose import unlabelled_passages
from foveal.training.readability.settings import Settings, public_name
from foveal.training.readability.steps import MultiTask
from foveal.training.readability.tasks import Task, cut
from foveal.training.readability.teacher import label, train_teacher

Log = Callable[[str], None]

_WORK = "checkpoints"


def train_default(settings: Settings, out: Path, log: Log) -> None:
    """Tune a pretrained encoder on all tasks at once, and write the model folder `out`."""
    corpora, kept = _start(settings, out, log)
    taught: list[Graded] = []
    if settings.teacher:
        log(f"tuning the teacher, {settings.teacher}")
        work, school = out / _WORK, kept.split("clear", "train")
        teacher = train_teacher(settings.teacher, school, settings.seed, work, log)
        passages = unlabelled_passages(kept, settings.nltk_data, settings.seed)
        drawn = _steps(settings, len(school)) * recipe.TAUGHT_PER_STEP
        taught = label(teacher, passages[:drawn], work / "labels.json", log)
        del teacher
    torch.manual_seed(settings.seed)
    encoder = Encoder(settings.encoder)
    network = Network(encoder)
    tasks = recipe.make_tasks(kept, taught, settings.gaze_tasks)
    _fit(network, tasks, lambda p: recipe.default_rate(p, len(encoder.layers)), settings, out, log)
    about = {
        "description": f"`{public_name(settings.encoder)}`, tuned on all tasks at once with "
        "lexical features beside it, in int8.",
        "command": settings.command("readability"),
    }
    _finish(network, corpora, tasks, about, settings, out, log)


def train_fast(settings: Settings, out: Path, log: Log) -> None:
    """Distil the model `settings.teacher` into one with no transformer."""
    teacher = Predictor(model_folder(settings.teacher or "default"))
    corpora, kept = _start(settings, out, log)
    texts = unlabelled_passages(kept, settings.nltk_data, settings.seed)
    for name in ("clear", "cefr_sp", "readme_pp", "wiki_kauchak"):
        texts += [texts_of(item)[0] for item in kept.split(name, "train")]
    sentences = list({sentence: None for text in texts for sentence in cut(text)})
    torch.manual_seed(settings.seed)
    network = Neighbours(Encoder(settings.encoder, layers=0))
    tasks = fast_tasks(recipe.make_tasks(kept, [], settings.gaze_tasks), teacher, sentences, log)
    _fit(network, tasks, fast_rate, settings, out, log)
    about = {
        "description": "A table of word pieces and three small layers over neighbouring words, "
        "distilled from a larger foveal model.",
        "command": settings.command("fast"),
    }
    _finish(network, corpora, tasks, about, settings, out, log)


def _start(settings: Settings, out: Path, log: Log) -> tuple[Corpora, Corpora]:
    """All corpora, and those to train on."""
    if (out / MANIFEST).exists() and not (out / _WORK).exists():
        raise InputError(f"{out} already holds a model; choose another folder, or delete it")
    lab = lab_passages(settings.gaze, settings.readers) if settings.gaze else []
    log("reading the corpora")
    corpora = load_corpora(settings.data, lab)
    (out / _WORK).mkdir(parents=True, exist_ok=True)
    torch.manual_seed(settings.seed)
    return corpora, hold_out(corpora, settings.hold_out)[0]


def _steps(settings: Settings, excerpts: int) -> int:
    return math.ceil(settings.epochs * excerpts / recipe.CLEAR_PER_STEP)


def _fit(
    network: Network | Neighbours,
    tasks: dict[str, Task],
    rate_of: Callable[[str], float],
    settings: Settings,
    out: Path,
    log: Log,
) -> None:
    log(f"training on {', '.join(tasks)}")
    featurize = Featurizer(network.encoder.tokenizer, load_lexicon())
    steps = _steps(settings, len(tasks["clear"].examples))
    run = ", ".join(f"{name}={value}" for name, value in asdict(settings).items())
    model = MultiTask(network, featurize, tasks, settings.seed)
    fit(model, rate_of, steps, out / _WORK / "network.safetensors", run, log)


def _finish(
    network: Network | Neighbours,
    corpora: Corpora,
    tasks: dict[str, Task],
    about: dict[str, Any],
    settings: Settings,
    out: Path,
    log: Log,
) -> None:
    training = about | {"data": {name: len(task.examples) for name, task in tasks.items()}}
    package(network, corpora, clear_lexiles(settings.data), training, out, log)
    shutil.rmtree(out / _WORK)
    log(f"wrote {out}; its scores are in card.md")
