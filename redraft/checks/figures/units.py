"""Currencies and units of measure, with what is needed to convert between them."""

from typing import NamedTuple


class Unit(NamedTuple):
    dimension: str
    """Units convert only within a dimension. Each currency is its own, since rates change."""
    factor: float = 1
    offset: float = 0

    @property
    def family(self) -> str:
        return self.dimension.partition(":")[0]


def _table(dimension: str, factors: dict[str, float]) -> dict[str, Unit]:
    """Names are separated by commas, and a final * stands for an optional s."""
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
    **_table(DOLLAR.dimension, {"$,us$,usd": 1}),
    **_table(POUND.dimension, {"£,gbp": 1}),
    **_table("money:euro", {"€,eur": 1}),
    **_table("money:yen", {"¥,jpy,cny,rmb": 1}),
    **_table("money:rupee", {"₹,inr,rs,rs.": 1}),
    **_table("money:franc", {"chf": 1}),
    **_table("money:won", {"₩,krw": 1}),
    **_table("money:canadian", {"c$,ca$,cad": 1}),
    **_table("money:australian", {"a$,au$,aud": 1}),
}
"""What may stand before a number."""

UNITS = {
    **CURRENCIES,
    **_table(DOLLAR.dimension, {"dollar*,us dollar*,buck*": 1, "cent*,¢": 0.01}),
    **_table(POUND.dimension, {"pound*,pounds sterling": 1, "pence,p": 0.01}),
    **_table("money:euro", {"euro*": 1}),
    **_table("money:yen", {"yen,yuan": 1}),
    **_table("money:rupee", {"rupee*": 1}),
    **_table("money:franc", {"franc*": 1}),
    **_table(PERCENT.dimension, {"%,％,percent,per cent,pct": 1}),
    **_table("share:points", {"percentage point*,pp": 1, "basis point*,bps": 0.01}),
    **_table("length", {"nm": 1e-9, "mm,millimetre*,millimeter*": 1e-3, "cm,centimetre*,centimeter*": 0.01}),
    **_table("length", {"m,metre*,meter*": 1, "km*,kilometre*,kilometer*": 1e3, "mi,mile*": 1609.344}),
    **_table("length", {"inch,inches": 0.0254, "ft,foot,feet": 0.3048, "yd,yard*": 0.9144}),
    **_table("area", {"m²,sq m,square metre*,square meter*": 1, "sq ft,square foot,square feet": 0.092903}),
    **_table("area", {"km²,sq km,square kilometre*,square kilometer*": 1e6, "square mile*": 2_589_988}),
    **_table("area", {"acre*": 4046.86, "ha,hectare*": 1e4}),
    **_table("mass", {"mcg,µg,μg,microgram*": 1e-6, "mg,milligram*": 1e-3, "g,gram*": 1}),
    **_table("mass", {"kg*,kilo*,kilogram*": 1e3, "ton*,tonne*": 1e6}),
    **_table("mass", {"oz,ounce*": 28.3495, "lb*": POUND_WEIGHT.factor}),
    **_table("volume", {"ml,millilitre*,milliliter*": 1e-3, "l,litre*,liter*": 1, "gallon*": 3.78541}),
    **_table("volume", {"tsp,teaspoon*": 0.005, "tbsp,tablespoon*": 0.015, "cup*": 0.24}),
    **_table(
        "duration", {"ms,millisecond*": 1e-3, "sec*,second*": 1, "min*,minute*": 60, "h,hr*,hour*": 3600}
    ),
    **_table("duration", {"day*": _DAY, "week*": 7 * _DAY, "fortnight*": 14 * _DAY, "month*": 30 * _DAY}),
    **_table("duration", {"yr*,year*": 360 * _DAY, "decade*": 3600 * _DAY}),
    **_table("speed", {"mph,miles per hour,miles an hour": 1.609344, "knot*": 1.852}),
    **_table("speed", {"km/h,kph,kilometres per hour,kilometers per hour": 1}),
    **_table("data", {"kb,kilobyte*": 1e3, "mb,megabyte*": 1e6, "gb,gigabyte*": 1e9, "tb,terabyte*": 1e12}),
    **_table("bandwidth", {"kbps": 1e3, "mbps": 1e6, "gbps": 1e9}),
    **_table("frequency", {"hz": 1, "khz": 1e3, "mhz": 1e6, "ghz": 1e9}),
    **_table("power", {"w,watt*": 1, "kw,kilowatt*": 1e3, "mw,megawatt*": 1e6, "gw,gigawatt*": 1e9}),
    **_table("energy", {"wh": 1, "kwh": 1e3, "mwh": 1e6, "gwh": 1e9}),
    **_table("charge", {"mah": 1}),
    **_table("voltage", {"v,volt*": 1}),
    **_table("loudness", {"db,decibel*": 1}),
    **_table("multiple", {"x,×,times,fold": 1}),
    **_table(DEGREE.dimension, {"°,º,degree*": 1}),
}
"""What may follow a number, in small letters."""

for _letter, _name, _unit in (
    ("c", "celsius", Unit("temperature")),
    ("f", "fahrenheit", Unit("temperature", 5 / 9, -160 / 9)),
):
    UNITS |= {
        sign + scale: _unit
        for sign in ("", "°", "° ", "º", "degrees ", "degree ")
        for scale in (_letter, _name)
    }


def converted(value: float, unit: Unit, into: Unit) -> float | None:
    """The value in the other unit, or None where the two do not measure the same thing."""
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
