import json
from pathlib import Path

import numpy as np
import pytest
import torch
from torch import nn
from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

import foveal
from foveal.errors import InputError
from foveal.readability.features import Featurizer
from foveal.readability.predictor import Predictor
from foveal.readability.scorer import model_folder
from foveal.text.lexicon import load_lexicon
from foveal.training import fitting
from foveal.training.corpora.graded import Graded
from foveal.training.encoder import Encoder
from foveal.training.readability import pipeline
from foveal.training.readability.data import Corpora, load_corpora
from foveal.training.readability.neighbours import Neighbours
from foveal.training.readability.network import Network
from foveal.training.readability.prose import unlabelled_passages
from foveal.training.readability.tasks import cut

EXAMPLES = Path(__file__).parents[2] / "examples"
BEES = (EXAMPLES / "bees.txt").read_text()


@pytest.fixture(scope="module")
def tiny_bert(tmp_path_factory):
    """A folder with a small random encoder, so that no test downloads one."""
    folder = tmp_path_factory.mktemp("bert")
    torch.manual_seed(0)
    sizes = {"num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 48}
    BertModel(BertConfig(hidden_size=24, initializer_range=0.1, **sizes)).save_pretrained(folder)
    tokenizer = str(model_folder("default") / "tokenizer.json")
    PreTrainedTokenizerFast(tokenizer_file=tokenizer, pad_token="[PAD]").save_pretrained(folder)
    return str(folder)


def test_a_passage_that_shares_a_sentence_with_a_test_text_is_not_labelled():
    sound = " ".join(f"The {n} old owls hunted for mice in the barn all night." for n in range(10))
    leaked = "Nobody had ever seen such a quantity of turnips in a single cart before."
    exams = [Graded("exams", text, 2.0, "train") for text in (sound, f"{sound} {leaked}")]
    school = [Graded("clear", f"It rained. {leaked}", 0.0, "test")]
    corpora = Corpora({"cambridge_exams": exams, "clear": school})
    assert unlabelled_passages(corpora, None, 0) == [sound]


def test_the_packed_encoder_equals_the_pretrained_one(tiny_bert):
    pieces = torch.randint(1000, 2000, (3, 7))
    expected = BertModel.from_pretrained(tiny_bert)(pieces).last_hidden_state.flatten(0, 1)
    states = Encoder(tiny_bert)(pieces.flatten(), torch.arange(7).repeat(3), [(2, 7), (1, 7)])
    torch.testing.assert_close(states, expected, atol=1e-4, rtol=0)


def exported(network, folder, sentences):
    """The inputs of `sentences`, and a predictor that runs `network` with no weight left at 0."""
    for parameter in network.parameters():
        if not parameter.any():
            nn.init.normal_(parameter, std=0.1)
    inputs = Featurizer(network.encoder.tokenizer, load_lexicon())(sentences)
    network.export(folder / "network.onnx", [inputs])
    for name in ("tokenizer.json", "lexicon.safetensors"):
        (folder / name).symlink_to(model_folder("default") / name)
    return inputs, Predictor(folder)


def test_the_exported_graph_agrees_with_the_network(tiny_bert, tmp_path):
    torch.manual_seed(0)
    network = Network(Encoder(tiny_bert))
    inputs, predictor = exported(network, tmp_path, cut(BEES))
    expected = network(inputs).detach().numpy()
    assert expected.std(0).min() > 0.2
    np.testing.assert_allclose(predictor.channels(inputs), expected, atol=0.08)


def test_the_fast_graph_agrees_with_its_network_and_keeps_sentences_apart(tiny_bert, tmp_path):
    torch.manual_seed(0)
    network, sentences = Neighbours(Encoder(tiny_bert)), cut(f"{BEES} Go. {'on and ' * 70}")
    inputs, predictor = exported(network, tmp_path, sentences)
    expected = network.by_word(inputs).detach().numpy()
    assert expected.std(0).min() > 0.1
    together = np.concatenate([prediction.channels for prediction in predictor(sentences)])
    np.testing.assert_allclose(together, expected, atol=0.02)
    alone = np.concatenate([predictor([sentence])[0].channels for sentence in sentences])
    np.testing.assert_allclose(alone, together, atol=1e-6)


class Line(nn.Module):
    def __init__(self, fail_at=None):
        super().__init__()
        self.slope = nn.Parameter(torch.zeros(1))
        self.fail_at = fail_at

    def forward(self, step):
        if step == self.fail_at:
            raise KeyboardInterrupt
        return ((self.slope - 1 - step % 3) ** 2).sum()


def test_a_resumed_run_ends_where_an_unbroken_one_does(tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "_CHECKPOINT_SECONDS", -1)

    def fit(model, name, run="run"):
        fitting.fit(model, lambda _: 0.1, 20, tmp_path / name, run, print)
        return model.slope.item()

    with pytest.raises(KeyboardInterrupt):
        fit(Line(fail_at=11), "stopped")
    with pytest.raises(InputError, match="other settings"):
        fit(Line(), "stopped", run="another")
    assert fit(Line(fail_at=3), "stopped") == fit(Line(), "unbroken") > 0.5


@pytest.fixture(scope="module")
def few(shared_data):
    """A sample of each corpus, to keep whole runs short."""
    corpora = load_corpora(shared_data)
    return {name: items[:: len(items) // 150 + 1] for name, items in corpora.items.items()}


def test_training_from_the_command_line(cli, shared_data, few, tiny_bert, tmp_path, monkeypatch):
    monkeypatch.setattr(pipeline, "load_corpora", lambda _, lab: Corpora(few | {"lab": lab}))
    table, slow, quick = (tmp_path / name for name in ("words.csv", "slow", "quick"))
    assert cli("gaze", "measures", EXAMPLES / "gaze" / "study", "-o", table).code == 0
    shared = ["--data", shared_data, "--encoder", tiny_bert, "--epochs", 2]
    run = cli("train", "readability", *shared, "--teacher", tiny_bert, "--gaze", table, "-o", slow)
    assert run.code == 0, run.err
    assert "step " in run.err
    data = json.loads((slow / "manifest.json").read_text())["training"]["data"]
    assert min(data["lab"], data["model_labelled"], data["geco"]) > 0
    assert str(tmp_path.parent) not in (slow / "card.md").read_text()
    assert cli("train", "fast", *shared, "--teacher", slow, "-o", quick).code == 0

    simple = (EXAMPLES / "bees-simple.txt").read_text()
    for model in (slow, quick):
        assert foveal.compare(BEES, simple, model).first_is_harder > 0.5
    assert "already holds a model" in cli("train", "fast", *shared, "-o", quick).err
