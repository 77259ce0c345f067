"""The local critic with its real model, which the first run downloads."""

import json
import shutil

import pytest

import redraft
from redraft.models import ModelError
from redraft.models.local import files, model
from tests.local.stand_in import GOOD, SOURCE

pytestmark = [pytest.mark.models, pytest.mark.timeout(1200)]

SMALL = "cross-encoder/nli-deberta-v3-small"
PAIRS = [
    ("The pool reopens in May, after a long winter of repairs to its roof.", "The pool will open again."),
    ("The pool reopens.", "The pool is closed for ever."),
]


def test_a_paraphrase_passes():
    draft = "Repairs to the harbour wall will cost the council £20 million. The work begins in spring."
    source = SOURCE.replace("on the harbour", "on repairs to the harbour")
    assert redraft.refine(draft=draft, sources=source, critic="local").stop_reason == "verified_success"


def test_a_contradiction_with_no_figure_is_flagged_and_left_for_a_person():
    draft = f"{GOOD} The mayor angrily condemned the decision."
    result = redraft.refine(draft=draft, sources=SOURCE, critic="local")
    assert result.rounds[0].assessment.findings[0].evidence == "The mayor welcomed the decision."
    assert (result.draft, result.stop_reason) == (draft, "needs_human")


@pytest.mark.parametrize(
    ("source", "true", "false"),
    [
        (
            "Der Stadtrat hat den Bau der Brücke abgelehnt. Die Bürgermeisterin bedauerte das.",
            "Der Bau der Brücke wurde vom Stadtrat abgelehnt.",
            "Der Stadtrat hat den Bau der Brücke genehmigt.",
        ),
        (
            "La piscine restera fermée tout l'hiver à cause de travaux sur le toit.",
            "The pool will stay closed all winter.",
            "The pool will be open all winter.",
        ),
        (
            "図書館は改修工事のため、来月から休館します。",
            "図書館は来月から休館する。",
            "図書館は来月も通常どおり開館する。",
        ),
    ],
)
def test_other_languages_go_to_the_multilingual_model(source, true, false):
    good, bad = (redraft.refine(draft=each, sources=source, critic="local") for each in (true, false))
    assert (good.verdict, bad.verdict, bad.draft) == ("pass", "fail", false)


def test_a_record_is_read():
    record = json.dumps({"name": "Quay Café", "OutdoorSeating": False, "city": "Leith"})
    drafts = ["Quay Café is in Leith.", "Guests at Quay Café can sit outside."]
    good, bad = (
        redraft.refine(draft=each, sources=record, critic="local", max_revisions=0) for each in drafts
    )
    assert good.verdict == "pass" and bad.verdict != "pass"
    assert "contradict" in bad.rounds[0].assessment.findings[0].problem


def test_a_model_with_another_label_order_is_read_rightly_and_only_once(monkeypatch):
    agrees, differs = readings = model.LocalModel(SMALL).read(PAIRS)
    assert agrees.supports > 0.9 and differs.contradicts > 0.9
    monkeypatch.setattr("redraft.models.local.inference.Network", None)
    assert model.LocalModel(SMALL).read(PAIRS) == readings


def test_a_download_reports_its_megabytes(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    assert files.find_downloaded(model.DEFAULT_MODEL) is None
    said = []
    folder = files.download(model.DEFAULT_MODEL, said.append)
    assert files.find_downloaded(model.DEFAULT_MODEL) == folder
    assert len({line for line in said if line.endswith(" MB")}) > 1
    shutil.rmtree(tmp_path / "hub")


def test_a_models_own_code_is_never_run(tmp_path):
    config = {"model_type": "homemade", "auto_map": {"AutoConfig": "own.Config"}}
    (tmp_path / "config.json").write_text(json.dumps(config))
    (tmp_path / "model.safetensors").touch()
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(ModelError, match="could not be loaded"):
        model.LocalModel(str(tmp_path)).read(PAIRS)
    assert not (tmp_path / "ran").exists()
