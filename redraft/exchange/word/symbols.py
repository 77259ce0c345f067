"""Reads Word's symbol fonts and equations as ordinary characters."""

from redraft.exchange.word.elements import Element, attribute, child, name_of
from redraft.text.superscripts import subscript, superscript

UNKNOWN = "\ufffd"
# From the space onward, in the encoding of the font Symbol.
_LOW = " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼"
_HIGH = "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑"
_FONTS = {
    "Symbol": dict(enumerate(_LOW, 0x20)) | dict(enumerate(_HIGH, 0xA0)) | {0xF2: "∫"},
    "Wingdings": {0x4A: "☺", 0x4C: "☹", 0x6C: "●", 0x6E: "■", 0x6F: "□", 0x9F: "•", 0xA7: "▪", 0xA8: "☐"}
    | {0xDF: "←", 0xE0: "→", 0xE8: "→", 0xFB: "✗", 0xFC: "✓", 0xFD: "☒", 0xFE: "☑"},
}
_PRIVATE = range(0xF000, 0xF100)


def read_symbol(node: Element) -> str:
    """Return the character of a `sym` or `symEx` element, or `UNKNOWN`."""
    try:
        code = int(attribute(node, "char") or "", 16)
    except ValueError:
        return UNKNOWN
    if name_of(node) == "symEx" or (code > 0xFF and code not in _PRIVATE):
        return chr(code) if 0x20 <= code < 0x110000 and not 0xD800 <= code < 0xE000 else UNKNOWN
    return _FONTS.get(attribute(node, "font") or "", {}).get(code & 0xFF, UNKNOWN)


def read_in_font(text: str, font: str | None) -> str:
    """Return a run's text, one character for each, as a symbol font draws it."""
    if (table := _FONTS.get(font or "")) is None:
        return text
    return "".join(
        table.get(ord(each) & 0xFF, UNKNOWN) if ord(each) in _PRIVATE or " " < each <= "\xff" else each
        for each in text
    )


def read_equation(node: Element | None) -> str:
    """Return an equation on one line, such as (a+b)/2 or x²."""
    if node is None or (name := name_of(node)).endswith("Pr") or name in ("del", "moveFrom"):
        return ""

    def part(name: str) -> str:
        return read_equation(child(node, name))

    def sign(name: str, default: str) -> str:
        given = attribute(child(node, f"{name_of(node)}Pr", name))
        return default if given is None else given

    match name:
        case "t":
            return node.text or ""
        case "f":
            # The space keeps 1½ from reading as 11/2.
            gap = " " if read_equation(node.getprevious())[-1:].isdigit() else ""
            return f"{gap}{_bracket(part('num'))}/{_bracket(part('den'))}"
        case "sSup" | "sSub" | "sSubSup":
            return part("e") + _scripts(part("sub"), part("sup"))
        case "sPre":
            return _scripts(part("sub"), part("sup")) + part("e")
        case "nary":
            return f"{sign('chr', '∫')}{_scripts(part('sub'), part('sup'))} {part('e')}"
        case "rad":
            return f"{superscript(part('deg'))}√{_bracket(part('e'))}"
        case "limLow" | "limUpp":
            return f"{part('e')} ({part('lim')})"
        case "func":
            return f"{part('fName')} {part('e')}"
        case "d":
            inner = sign("sepChr", ",").join(read_equation(each) for each in node if name_of(each) == "e")
            return sign("begChr", "(") + inner + sign("endChr", ")")
    separator = {"m": "; ", "eqArr": "; ", "oMathPara": "; ", "mr": ", "}.get(name, "")
    return separator.join(filter(None, map(read_equation, node)))


def _bracket(term: str) -> str:
    return term if term.replace(".", "").isalnum() else f"({term})"


def _scripts(below: str, above: str) -> str:
    """Return the scripts in Unicode's small characters, or else after _ and ^."""
    return "".join(
        small if all(a != b for a, b in zip(small, text, strict=True)) else f"{sign}{_bracket(text)}"
        for text, small, sign in ((below, subscript(below), "_"), (above, superscript(above), "^"))
    )
