"""Draws the models' prices and their currency, inside the form for model settings."""

from collections.abc import Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from components.common.escaping import escape_markdown
from redraft.errors import RedraftError
from redraft.records.cost import Price
from redraft.records.settings import PRICE_LABELS, ModelSettings

_CURRENCIES = ("USD", "EUR", "GBP", "AUD", "CAD", "CHF", "CNY", "INR", "JPY")
_WIDTHS = (1.6, 1, 1, 1, 1)
Row = dict[str, str]


class PriceForm:
    """The fields for prices. They are drawn before it is known which default model will be saved."""

    def __init__(self, saved: ModelSettings, default: str, in_use: Sequence[str]) -> None:
        self._default, self._saved = default, _as_row(saved.prices.get(default))
        st.caption(
            "Per million tokens. A price also applies to past calls that had none; a cost that was recorded "
            "never changes. With no price for the cache, that input costs as other input does."
        )
        self._currency = _choose_currency(saved)
        for cell, heading in zip(st.columns(_WIDTHS), ("Model", *PRICE_LABELS.values()), strict=True):
            cell.caption(heading)
        cells = st.columns(_WIDTHS, vertical_alignment="center")
        cells[0].markdown("The default model")
        self._own = _edit_row(cells, "the default model", self._saved)
        self._rows: dict[str, Row] = {}
        for name in dict.fromkeys([*in_use, *saved.prices]):
            if name != default:
                cells = st.columns(_WIDTHS, vertical_alignment="center")
                cells[0].text(name)
                self._rows[name] = _edit_row(cells, escape_markdown(name), _as_row(saved.prices.get(name)))
        cells = st.columns(_WIDTHS, vertical_alignment="center")
        self._other = cells[0].text_input(
            "Another model", placeholder="Another model", label_visibility="collapsed"
        )
        self._others = _edit_row(cells, "another model", {})

    def read(self, default: str) -> dict[str, Row]:
        """Return the prices by model, not yet validated, given the default model that is being saved."""
        rows = {self._default: self._saved} | self._rows
        # Prices that were left alone stay with the model that they were saved for.
        if self._own != self._saved:
            rows[default] = self._own
        if self._others:
            if not self._other.strip():
                raise RedraftError("Nothing was saved. Under Prices, name the model of the last row.")
            rows[self._other.strip()] = self._others
        currency = (self._currency or "").strip().upper()
        if currency and not (len(currency) == 3 and currency.isascii() and currency.isalpha()):
            raise RedraftError("Nothing was saved. Currency: give its code of three letters, such as USD.")
        return {name: row | {"currency": currency} for name, row in rows.items() if row}


def _choose_currency(saved: ModelSettings) -> str | None:
    # Prices that were saved with no currency are not taken for dollars.
    current = saved.currency if saved.prices else _CURRENCIES[0]
    offered = list(dict.fromkeys(filter(None, (*_CURRENCIES, current))))
    return st.selectbox(
        "Currency",
        offered,
        offered.index(current) if current else None,
        placeholder="Not stated",
        accept_new_options=True,
        width=180,
        help="Changing it converts nothing.",
    )


def _as_row(price: Price | None) -> Row:
    return {
        name: f"{value:.12g}" for name, value in price or () if name in PRICE_LABELS and value is not None
    }


def _edit_row(cells: Sequence[DeltaGenerator], model: str, start: Row) -> Row:
    """Draw a model's prices as text, since a number's field cannot be emptied once it has a value."""
    typed = {
        name: cell.text_input(
            f"{label}, for {model}", start.get(name, ""), label_visibility="collapsed"
        ).strip()
        for cell, (name, label) in zip(cells[1:], PRICE_LABELS.items(), strict=True)
    }
    return {name: text for name, text in typed.items() if text}
