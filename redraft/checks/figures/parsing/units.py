"""Currencies and units of measure, with what is needed to convert between them."""

from typing import NamedTuple


class Unit(NamedTuple):
    """A unit of measure, with the factor and offset that convert it to its dimension's base unit."""

    dimension: str
    """What it measures. Units convert only within one, and each currency has its own, as rates change."""
    factor: float = 1
    offset: float = 0

    @property
    def family(self) -> str:
        return self.dimension.partition(":")[0]


def _build_units(dimension: str, factors: dict[str, float]) -> dict[str, Unit]:
    """Return a dimension's units by spelling. Commas separate names, and a final * is an optional s."""
    return {
        spelling: Unit(dimension, factor)
        for names, factor in factors.items()
        for name in names.split(",")
        for spelling in (name.rstrip("*"), name.replace("*", "s"))
    }


PERCENT = Unit("share:percent")
DOLLAR = Unit("money:dollar")
POUND = Unit("money:pound")
POUND_WEIGHT = Unit("mass", 453.592)
DEGREE = Unit("temperature:any")
_DAY = 86_400

CURRENCIES = {
    **_build_units(DOLLAR.dimension, {"$,us$,usd": 1}),
    **_build_units(POUND.dimension, {"£,gbp": 1}),
    **_build_units("money:euro", {"€,eur": 1}),
    **_build_units("money:yen", {"¥,jpy,cny,rmb": 1}),
    **_build_units("money:rupee", {"₹,inr,rs,rs.": 1}),
    **_build_units("money:franc", {"chf": 1}),
    **_build_units("money:won", {"₩,krw": 1}),
    **_build_units("money:canadian", {"c$,ca$,cad": 1}),
    **_build_units("money:australian", {"a$,au$,aud": 1}),
}
"""The currency signs and codes that may stand before a number."""

UNITS = {
    **CURRENCIES,
    **_build_units(DOLLAR.dimension, {"dollar*,us dollar*,buck*": 1, "cent*,¢": 0.01}),
    **_build_units(POUND.dimension, {"pound*,pounds sterling": 1, "pence,p": 0.01}),
    **_build_units("money:euro", {"euro*": 1}),
    **_build_units("money:yen", {"yen,yuan": 1}),
    **_build_units("money:rupee", {"rupee*": 1}),
    **_build_units("money:franc", {"franc*": 1}),
    **_build_units(PERCENT.dimension, {"%,％,percent,per cent,pct": 1}),
    **_build_units("share:points", {"percentage point*,pp": 1, "basis point*,bps": 0.01}),
    **_build_units(
        "length", {"nm": 1e-9, "mm,millimetre*,millimeter*": 1e-3, "cm,centimetre*,centimeter*": 0.01}
    ),
    **_build_units("length", {"m,metre*,meter*": 1, "km*,kilometre*,kilometer*": 1e3, "mi,mile*": 1609.344}),
    **_build_units("length", {"inch,inches": 0.0254, "ft,foot,feet": 0.3048, "yd,yard*": 0.9144}),
    **_build_units(
        "area", {"m²,sq m,square metre*,square meter*": 1, "sq ft,square foot,square feet": 0.092903}
    ),
    **_build_units("area", {"km²,sq km,square kilometre*,square kilometer*": 1e6, "square mile*": 2_589_988}),
    **_build_units("area", {"acre*": 4046.86, "ha,hectare*": 1e4}),
    **_build_units("mass", {"mcg,µg,μg,microgram*": 1e-6, "mg,milligram*": 1e-3, "g,gram*": 1}),
    **_build_units("mass", {"kg*,kilo*,kilogram*": 1e3, "ton*,tonne*": 1e6}),
    **_build_units("mass", {"oz,ounce*": 28.3495, "lb*": POUND_WEIGHT.factor}),
    **_build_units("volume", {"ml,millilitre*,milliliter*": 1e-3, "l,litre*,liter*": 1, "gallon*": 3.78541}),
    **_build_units("volume", {"tsp,teaspoon*": 0.005, "tbsp,tablespoon*": 0.015, "cup*": 0.24}),
    **_build_units(
        "duration", {"ms,millisecond*": 1e-3, "sec*,second*": 1, "min*,minute*": 60, "h,hr*,hour*": 3600}
    ),
    **_build_units(
        "duration", {"day*": _DAY, "week*": 7 * _DAY, "fortnight*": 14 * _DAY, "month*": 30 * _DAY}
    ),
    **_build_units("duration", {"yr*,year*": 360 * _DAY, "decade*": 3600 * _DAY}),
    **_build_units("speed", {"mph,miles per hour,miles an hour": 1.609344, "knot*": 1.852}),
    **_build_units("speed", {"km/h,kph,kilometres per hour,kilometers per hour": 1}),
    **_build_units(
        "data", {"kb,kilobyte*": 1e3, "mb,megabyte*": 1e6, "gb,gigabyte*": 1e9, "tb,terabyte*": 1e12}
    ),
    **_build_units("bandwidth", {"kbps": 1e3, "mbps": 1e6, "gbps": 1e9}),
    **_build_units("frequency", {"hz": 1, "khz": 1e3, "mhz": 1e6, "ghz": 1e9}),
    **_build_units("power", {"w,watt*": 1, "kw,kilowatt*": 1e3, "mw,megawatt*": 1e6, "gw,gigawatt*": 1e9}),
    **_build_units("energy", {"wh": 1, "kwh": 1e3, "mwh": 1e6, "gwh": 1e9}),
    **_build_units("charge", {"mah": 1}),
    **_build_units("voltage", {"v,volt*": 1}),
    **_build_units("loudness", {"db,decibel*": 1}),
    **_build_units("multiple", {"x,×,times,fold": 1}),
    **_build_units(DEGREE.dimension, {"°,º,degree*": 1}),
}
"""The units that may follow a number, by their names in lower case."""

for _letter, _name, _unit in (
    ("c", "celsius", Unit("temperature")),
    ("f", "fahrenheit", Unit("temperature", 5 / 9, -160 / 9)),
):
    UNITS |= {
        sign + scale: _unit
        for sign in ("", "°", "° ", "º", "degrees ", "degree ")
        for scale in (_letter, _name)
    }


def convert_unit(value: float, unit: Unit, into: Unit) -> float | None:
    """Return the value in the other unit, or None where the two do not measure the same thing."""
    if unit.family == into.family and DEGREE in (unit, into):
        return value
    # "Pounds" may be weight, and a plain dollar sign may be any country's.
    if POUND in (unit, into) and "mass" in (unit.dimension, into.dimension):
        unit, into = (POUND_WEIGHT if each == POUND else each for each in (unit, into))
    if {unit.dimension, into.dimension} - {"money:canadian", "money:australian"} == {DOLLAR.dimension}:
        unit = unit._replace(dimension=into.dimension)
    if unit.dimension != into.dimension:
        return None
    return (value * unit.factor + unit.offset - into.offset) / into.factor
