"""From a data folder to a model folder. A run that was stopped goes on from its checkpoints."""

import shlex
import shutil
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch

from foveal.errors import InputError
from foveal.manifest import MANIFEST
from foveal.readability.features import Featurizer
from foveal.readability.predictor import Predictor
from foveal.readability.scorer import model_folder
from foveal.text.lexicon import load_lexicon
from foveal.training.corpora.gaze import Readers
from foveal.training.corpora.graded import Graded, clear_lexiles
from foveal.training.corpora.lab import lab_passages
from foveal.training.encoder import PRETRAINED, Encoder
from foveal.training.fitting import fit
from foveal.training.readability import recipe
from foveal.training.readability.data import Corpora, hold_out, load_corpora, texts_of
from foveal.training.readability.distillation import ImitationTask
from foveal.training.readability.neighbours import Neighbours
from foveal.training.readability.network import Network
from foveal.training.readability.packaging import package
from foveal.training.readability.prose import unlabelled_passages
from foveal.training.readability.steps import MultiTask
from foveal.training.readability.tasks import Task, cut
from foveal.training.readability.teacher import label, train_teacher

Log = Callable[[str], None]

_WORK = "checkpoints"
_IMITATED_PER_STEP = 160  # sentences


@dataclass(frozen=True)
class Settings:
    """What makes one run differ from another."""

    data: Path
    epochs: float  # passes over CLEAR
    seed: int = 0
    encoder: str = PRETRAINED
    teacher: str | None = None  # a pretrained encoder for `default`, a foveal model for `fast`
    nltk_data: Path | None = None
    gaze: Path | None = None  # a lab's table of measures
    readers: Readers = "native"
    # For experiments: corpora to leave out, and a network whose reading times mean nothing.
    hold_out: tuple[str, ...] = ()
    gaze_tasks: bool = True

    def command(self, name: str) -> str:
        """The command for this run, with no path of this machine in it."""
        words = [
            f"foveal train {name} --data DATA -o OUT --epochs {self.epochs:g} --seed {self.seed}"
        ]
        if self.encoder != PRETRAINED:
            words += ["--encoder", _public_name(self.encoder)]
        words += ["--teacher", _public_name(self.teacher or "none")]
        if self.nltk_data:
            words.append("--nltk-data NLTK_DATA")
        if self.gaze:
            words += ["--gaze", shlex.quote(self.gaze.name), "--readers", self.readers]
        return " ".join(words)


def _public_name(model: str) -> str:
    return shlex.quote(Path(model).name if Path(model).exists() else model)


def train_default(settings: Settings, out: Path, log: Log) -> None:
    """Tune a pretrained encoder on all tasks at once, and write the model folder `out`."""
    corpora, kept = _start(settings, out, log)
    taught: list[Graded] = []
    if settings.teacher:
        log(f"tuning the teacher, {settings.teacher}")
        work = out / _WORK
        teacher = train_teacher(
            settings.teacher, kept.split("clear", "train"), settings.seed, work, log
        )
        passages = unlabelled_passages(kept, settings.nltk_data, settings.seed)
        taught = label(teacher, passages, work / "labels.json", log)
        del teacher
    torch.manual_seed(settings.seed)
    encoder = Encoder(settings.encoder)
    network = Network(encoder)
    tasks = recipe.make_tasks(kept, taught, settings.gaze_tasks)
    _fit(network, tasks, lambda p: recipe.default_rate(p, len(encoder.layers)), settings, out, log)
    about = {
        "description": f"`{_public_name(settings.encoder)}`, tuned on all tasks at once with "
        "lexical features beside it, in int8.",
        "command": settings.command("readability"),
    }
    _finish(network, corpora, tasks, about, settings, out, log)


def train_fast(settings: Settings, out: Path, log: Log) -> None:
    """Distil the model `settings.teacher` into one with no transformer."""
    teacher = Predictor(model_folder(settings.teacher or "default"))
    corpora, kept = _start(settings, out, log)
    texts = unlabelled_passages(kept, settings.nltk_data, settings.seed, every=True)
    for name in ("clear", "cefr_sp", "readme_pp", "wiki_kauchak"):
        texts += [texts_of(item)[0] for item in kept.split(name, "train")]
    sentences = list({sentence: None for text in texts for sentence in cut(text)})
    torch.manual_seed(settings.seed)
    network = Network(Neighbours(Encoder(settings.encoder, layers=0)))
    tasks = recipe.make_tasks(kept, [], settings.gaze_tasks)
    for name in ("first_readers", "same_level"):  # or imitation would drown them
        tasks[name].per_step *= 3
        tasks[name].weight *= 4
    tasks["model_labelled"] = ImitationTask(teacher, sentences, _IMITATED_PER_STEP, 8.0, log)
    _fit(network, tasks, recipe.fast_rate, settings, out, log)
    about = {
        "description": "A table of word pieces and two small layers over neighbouring tokens, "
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


def _fit(
    network: Network,
    tasks: dict[str, Task],
    rate_of: Callable[[str], float],
    settings: Settings,
    out: Path,
    log: Log,
) -> None:
    log(f"training on {', '.join(tasks)}")
    featurize = Featurizer(network.encoder.tokenizer, load_lexicon())
    steps = max(round(settings.epochs * len(tasks["clear"].examples) / recipe.CLEAR_PER_STEP), 1)
    run = ", ".join(f"{name}={value}" for name, value in asdict(settings).items())
    model = MultiTask(network, featurize, tasks, settings.seed)
    fit(model, rate_of, steps, out / _WORK / "network.safetensors", run, log)


def _finish(
    network: Network,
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
