"""Holds other languages' words for units, currencies, large numbers and hedges."""

_UNITS = """
    concentr-percent length-kilometer length-meter length-centimeter length-millimeter area-hectare
    area-square-meter area-square-kilometer mass-kilogram mass-gram mass-tonne volume-liter duration-year
    duration-month duration-week duration-day duration-hour duration-minute duration-second
"""
_CURRENCIES = ("EUR", "USD", "GBP", "JPY", "CHF")
_SCALES = {3: "thousand", 6: "million", 9: "billion", 12: "trillion"}
# Everyday words that the CLDR lacks.
_AFTER = {
    "de": {"jahren": "year", "monaten": "month", "tagen": "day", "metern": "meter", "kilometern": "km"}
    | {"dollar": "USD", "franken": "CHF", "cent": "cent", "prozentpunkte": "pp", "grad": "°"},
    "fr": {
        "dollars": "USD",
        "années": "year",
        "degrés": "°",
        "mds": "billion",
        "points de pourcentage": "pp",
    },
    "es": {"dólares": "USD", "grados": "°", "puntos porcentuales": "pp"},
    "zh": {"元": "CNY", "吨": "tonne", "千米": "km", "公斤": "kg", "个百分点": "pp"},
    "ja": {"ドル": "USD", "ヶ月": "month", "カ月": "month", "キロ": "km", "年間": "year", "日間": "day"},
}
_SCALED_EUROS = {"k€": "thousand €", "m€": "million €", "md€": "billion €", "mds€": "billion €"}
HEDGES = {
    "de": {"about": "rund|etwa|circa|ca\\.|ungefähr|gut", "nearly": "fast|knapp|nahezu"}
    | {"over": "über|mehr als|mindestens", "under": "unter|weniger als|bis zu|höchstens"},
    "fr": {"about": "environ|quelque|autour de", "nearly": "près de|presque"}
    | {"over": "plus de|au moins", "under": "moins de|jusqu['’]à"},
    "es": {"about": "un[oa]s|alrededor de|cerca de|aproximadamente|en torno a", "nearly": "casi"}
    | {"over": "más de|al menos", "under": "menos de|hasta"},
    "zh": {"about": "大?约", "nearly": "[将接]?近", "over": "超过?|逾|至少", "under": "不到|不足|最多"},
    "ja": {"about": "約|およそ|ほぼ", "under": "最大"},
}


def words_after_numbers(language: str) -> dict[str, str]:
    """Return the English for each unit, currency and large number, by its name in small letters."""
    from babel.numbers import format_compact_decimal, get_currency_name
    from babel.units import format_unit

    words = {}
    for count in (1, 2):
        for unit in _UNITS.split():
            english = unit.partition("-")[2].replace("-", " ")
            words[format_unit(count, unit, "long", locale=language)] = english
        words |= {get_currency_name(code, count, language): code for code in _CURRENCIES}
        for power, name in _SCALES.items() if language not in ("zh", "ja") else ():
            for width in ("long", "short"):
                written = format_compact_decimal(count * 10**power, format_type=width, locale=language)
                words |= {written: name} if len(written) > 3 and not written[1].isdigit() else {}
    named = {" ".join(name.lstrip("12").split()).lower(): english for name, english in words.items()}
    return {name: english for name, english in named.items() if name} | _AFTER[language] | _SCALED_EUROS
