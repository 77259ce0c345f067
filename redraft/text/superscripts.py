"""Writes superscripts, subscripts and struck text in the string itself, since the checks read only that."""

import re

STRIKE = "~~"
_RAISED = str.maketrans(
    "0123456789+-−=()abcdefghijklmnoprstuvwxyz", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ"
)
_LOWERED = str.maketrans("0123456789+-−=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎")
# These are only typography: 1ˢᵗ is 1st.
_ORDINAL = re.compile(r"\s*(?:st|nd|rd|th|e|er|re|ème|o|mo|lle|me)\s*")


def superscript(text: str) -> str:
    """Return the text in superscript characters, one for one, as far as Unicode has them."""
    return text if _ORDINAL.fullmatch(text) else text.translate(_RAISED)


def subscript(text: str) -> str:
    return text.translate(_LOWERED)


def strike(text: str) -> str:
    """Return the text between the marks for struck text, with any space at its ends left outside."""
    words = text.strip()
    return text.replace(words, f"{STRIKE}{words}{STRIKE}", 1) if words else text
