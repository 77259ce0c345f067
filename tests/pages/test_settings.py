"""The Settings page's models, prices and errors."""

import pytest

from redraft.records.provider_presets import PROVIDERS
from services import model_settings
from services.workspace import current
from tests.pages.driving import Page
from tests.stub_server import StubServer

INPUT, OUTPUT = "Input, for the default model", "Output, for the default model"


def submit(page, typed, button="Save"):
    for label, value in typed.items():
        page.widgets(label)[0].set_value(value)
    return page.click(button)


def prices():
    return {name: (each.input, each.currency) for name, each in model_settings.load_prices(current()).items()}


def test_prices_go_to_the_model_that_is_typed_with_them_and_stay_with_it():
    page = submit(Page("settings"), {"Default model": "a", INPUT: "0.5", OUTPUT: "2", "Currency": "EUR"})
    assert prices() == {"a": (0.5, "EUR")}
    submit(page, {"Default model": "b", INPUT: "3"})
    assert prices() == {"a": (0.5, "EUR"), "b": (3, "EUR")}
    submit(page, {"Default model": "c", "Input, for a": "", "Output, for a": ""})
    assert prices() == {"b": (3, "EUR")}


def test_prices_that_were_saved_with_no_currency_are_not_given_one():
    model_settings.save(current(), {"prices": {"a": {"input": 1, "output": 1}}})
    Page("settings").click("Save")
    assert prices() == {"a": (1, "")}


@pytest.mark.parametrize(
    ("typed", "button", "says"),
    [
        ({"Base URL": "127.0.0.1"}, "Save", "Base URL: should look like"),
        ({"Default model": "a", INPUT: "1"}, "Save", "Prices, “a”, Output: is empty."),
        ({INPUT: "$1", OUTPUT: "1"}, "Save", "Input: should be a number"),
        ({"Input, for another": "1"}, "Save", "name the model"),
        ({}, "Save and test", "nothing to test yet"),
        ({"Its model": "b"}, "Use it", "Its address: should look like"),
        ({}, "Use it", "Name the model"),
    ],
)
def test_an_error_is_in_the_forms_words_and_removes_nothing(typed, button, says):
    page = submit(Page("settings"), typed, button)
    assert says in page.text
    assert all(page.widgets(label) for label in ("Save", "Invite", "Create token", "Set the webhook"))
    assert {label: page.widgets(label)[0].value for label in typed} == typed


@pytest.mark.parametrize("name", PROVIDERS)
def test_a_provider_fills_in_its_address_and_what_suits_it(name):
    page = Page("settings").set("Connect to", name)
    url, _, *fitting = PROVIDERS[name]
    filled = [page.widgets(each)[0].value for each in ("Base URL", "Runs at a time", "Seconds for a call")]
    assert filled == [url, *fitting]


def test_testing_the_connection_lists_the_endpoints_models():
    with StubServer(models=["large", "small"]) as stub:
        page = submit(
            Page("settings"), {"Base URL": stub.base_url, "Default model": "small"}, "Save and test"
        )
    assert "A short critique took" in page.text and "large, small" in page.text
