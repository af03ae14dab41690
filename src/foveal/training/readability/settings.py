"""What makes one training run differ from another."""

import shlex
from dataclasses import dataclass
from pathlib import Path

from foveal.training.corpora.gaze import Readers
from foveal.training.encoder import PRETRAINED


@dataclass(frozen=True)
class Settings:
    """The options of `foveal train readability` and `foveal train fast`."""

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
            words += ["--encoder", public_name(self.encoder)]
        words += ["--teacher", public_name(self.teacher or "none")]
        if self.nltk_data:
            words.append("--nltk-data NLTK_DATA")
        if self.gaze:
            words += ["--gaze", shlex.quote(self.gaze.name), "--readers", self.readers]
        return " ".join(words)


def public_name(model: str) -> str:
    """A model's name on the hub, or the last part of its path."""
    return shlex.quote(Path(model).name if Path(model).exists() else model)
