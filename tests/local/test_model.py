import subprocess
import sys

import pytest

from redraft.errors import RedraftError
from redraft.models import ModelError
from redraft.models.local import files
from redraft.models.local.cache import Cache
from redraft.models.local.entailment import Entailment, labels_of

PAIR = ("A private passage.", "A private claim.")


@pytest.mark.parametrize(
    ("labels", "reading"),
    [
        (["entailment", "neutral", "contradiction"], (0.7, 0.1)),
        (["CONTRADICTION", "ENTAILMENT", "NEUTRAL"], (0.2, 0.7)),
        (["not_entailment", "entailment"], (0.2, 0.0)),
    ],
)
def test_the_label_order_comes_from_the_config(labels, reading):
    assert labels_of("a/b", dict(enumerate(labels))).reading([0.7, 0.2, 0.1]) == reading


def test_unnamed_labels_are_not_guessed():
    with pytest.raises(ModelError, match="LABEL_0, LABEL_1"):
        labels_of("a/b", {0: "LABEL_0", 1: "LABEL_1"})


def test_readings_outlast_the_process_for_one_model_and_keep_no_text(tmp_path):
    file = tmp_path / "readings"
    Cache(file, "one").put({PAIR: Entailment(0.9, 0.01)})
    assert Cache(file, "one").get([PAIR, PAIR[::-1]]) == {PAIR: (0.9, 0.01)}
    assert Cache(file, "other").get([PAIR]) == {}
    assert b"private" not in file.read_bytes()


def test_a_damaged_cache_falls_back_on_memory(tmp_path):
    (tmp_path / "readings").write_text("not a database" * 100)
    cache = Cache(tmp_path / "readings", "one")
    assert cache.get([PAIR]) == {}
    cache.put({PAIR: Entailment(0.9, 0.01)})
    assert cache.get([PAIR]) == {PAIR: (0.9, 0.01)}


def test_a_folder_needs_safetensors_and_new_weights_are_a_new_model(tmp_path):
    (tmp_path / "config.json").write_text("{}")
    (tmp_path / "pytorch_model.bin").write_text("pickled")
    with pytest.raises(RedraftError, match="safetensors"):
        files.check_name(str(tmp_path))
    (tmp_path / "model.safetensors").write_text("one")
    files.check_name(str(tmp_path))
    before = files.fingerprint(tmp_path)
    (tmp_path / "model.safetensors").write_text("another")
    assert files.fingerprint(tmp_path) != before


def test_importing_redraft_loads_no_model_library():
    heavy = {"torch", "transformers", "huggingface_hub"}
    code = f"import sys, redraft.api, cli.run; print({heavy} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
