"""Has a model propose, from a style guide, the rules that code can check."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Literal, NamedTuple, get_args

from pydantic import BaseModel, Field, ValidationError

from redraft.critics.json_request import ask_for_json
from redraft.critics.reply_schema import parse_reply
from redraft.models import ChatModel, Request
from redraft.models.prompting import build_conversation
from redraft.models.protocol import ask_directly
from redraft.models.schemas import array_of, object_of, one_of
from redraft.records import Constraints
from redraft.records.rubric import StyleGuide
from redraft.text.anchor import locate

_Limit = Literal["max_words", "min_words", "max_sentence_words", "max_title_characters"]
_LIMITS = {
    "max_words": "At most {:,} words",
    "min_words": "At least {:,} words",
    "max_sentence_words": "At most {:,} words in a sentence",
    "max_title_characters": "At most {:,} characters in the title",
}
_MOST_OF_A_KIND = 100


class ProposedRule(NamedTuple):
    label: str
    constraints: Constraints
    quote: str
    """The guide's own words that call for it."""


class _Banned(BaseModel):
    rule: str
    term: str


class _HouseTerm(BaseModel):
    rule: str
    avoid: str
    use: str


class _Limited(BaseModel):
    rule: str
    limit: _Limit
    value: int


class _Reply(BaseModel):
    banned_terms: list[_Banned] = Field(max_length=_MOST_OF_A_KIND)
    house_terms: list[_HouseTerm] = Field(max_length=_MOST_OF_A_KIND)
    limits: list[_Limited] = Field(max_length=_MOST_OF_A_KIND)


def propose_rules(guide: StyleGuide, model: ChatModel) -> list[ProposedRule]:
    """Return the model's proposals, but only those whose words stand in a sentence of the guide."""
    text = {"type": "string"}
    kinds = {
        "banned_terms": object_of(rule=text, term=text),
        "house_terms": object_of(rule=text, avoid=text, use=text),
        "limits": object_of(rule=text, limit=one_of(get_args(_Limit)), value={"type": "integer"}),
    }
    schema = object_of(
        **{name: array_of(each) | {"maxItems": _MOST_OF_A_KIND} for name, each in kinds.items()}
    )
    messages = build_conversation("style_rules", [("style guide", guide.text)])
    request = Request(role="critic", messages=messages, reply_schema=schema, temperature=0)
    reply = ask_for_json(model, request, partial(parse_reply, _Reply, data=[guide.text]), ask_directly)
    return list({each.label: each for each in _verify(reply, guide.text)}.values())


def _verify(reply: _Reply, guide: str) -> Iterator[ProposedRule]:
    def verified(rule: str, words: Iterable[str], label: str, **fields: object) -> list[ProposedRule]:
        quote = guide[slice(*span)] if (span := locate(rule, guide)) else ""
        if not all(locate(each, quote.replace(",", "") if each.isdigit() else quote) for each in words):
            return []
        try:
            return [ProposedRule(label, Constraints.model_validate(fields), quote)]
        except ValidationError:
            return []

    for banned in reply.banned_terms:
        yield from verified(banned.rule, [banned.term], f"Never “{banned.term}”", banned_terms=[banned.term])
    for house in (each for each in reply.house_terms if each.avoid != each.use):
        label = f"“{house.use}”, not “{house.avoid}”"
        yield from verified(house.rule, [house.use], label, terminology={house.avoid: house.use})
    for limited in reply.limits:
        label = _LIMITS[limited.limit].format(limited.value)
        yield from verified(limited.rule, [str(limited.value)], label, **{limited.limit: limited.value})


def add_rules(constraints: Constraints, rules: Iterable[ProposedRule]) -> Constraints:
    """Return the constraints with the rules added. A rule's limit takes the place of the one that was set."""
    for own in (each.constraints for each in rules):
        limits = {name: value for name in _LIMITS if (value := getattr(own, name)) is not None}
        constraints = own.under(constraints).model_copy(
            update={name: getattr(constraints, name) for name in _LIMITS} | limits
        )
    return constraints
