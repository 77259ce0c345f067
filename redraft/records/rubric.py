"""Versioned criteria, checks and loop limits."""

from typing import Annotated, Literal, Self

from pydantic import Field, ValidationError, model_validator

from redraft.records.base import MAX_ROUNDS, HumanVerdict, Record, Score, Severity, Verdict, content_id
from redraft.records.strategy import Strategy
from redraft.records.task import Constraints

Role = Literal["writer", "critic", "reviser", "verifier", "judge"]
Edits = Literal["anywhere", "paragraph", "sentence"]
ReleaseMode = Literal["human_approval", "automatic"]
Name = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_-]*$", max_length=60)]
MAX_PANEL = 9
MAX_REPEATS = 9
TRUST_BAR = 0.85
MAX_EXAMPLES = 20
MAX_STYLE_GUIDE = 100_000
STYLE_CRITERION = "style"


class Criterion(Record):
    name: Name
    question: str = Field(min_length=1, max_length=2_000)
    weight: float = Field(default=1, gt=0, le=1_000)
    blocking: bool = False


class Limits(Record):
    max_revisions: int = Field(default=3, ge=0, le=MAX_ROUNDS - 1)
    patience: int = Field(default=2, ge=1)
    """The number of refusals in a row after which a finding is set aside."""
    top_k: int | None = Field(default=None, ge=1)
    """The number of findings that one revision is to mend. None for one, or several in a long draft."""
    min_severity: Severity = 3
    min_gain: Score = 0.01
    """The least that a revision must add to a model's score to be kept, unless it mends a finding."""
    epsilon: Score = 0.02
    """The gain under which two kept revisions in a row are a plateau."""
    max_tokens: int | None = Field(default=None, ge=1)
    max_cost: float | None = Field(default=None, gt=0)
    max_seconds: float | None = Field(default=None, gt=0)


class Scope(Record):
    """What a revision may change."""

    edits: Edits = "anywhere"
    max_change: Score = 1


class Policy(Record):
    """The rule for when a draft is worth a call to the model critic."""

    call: Literal["always", "high_stakes", "figures"] = "always"
    sample: Score = 0.1
    """Under `figures`, the share of the other drafts that go to the model too."""


class PanelMember(Record):
    """One critic on a panel."""

    name: Name
    focus: str = Field(default="", max_length=2_000)
    """The point of view from which it reads the draft."""
    model: str | None = Field(default=None, min_length=1)
    """Its own model, or None for the critic's."""

    @property
    def role(self) -> str:
        """The role whose model it uses."""
        return f"{self.name} critic" if self.model else "critic"


class Panel(Record):
    members: tuple[PanelMember, ...] = Field(min_length=2, max_length=MAX_PANEL)
    quorum: int | None = Field(default=None, ge=1)
    """The number of votes that a verdict needs. None for more than half of the members."""

    @model_validator(mode="after")
    def _check_members(self) -> Self:
        names = [member.name for member in self.members]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise ValueError(f"two members are named {twice}; rename one")
        if self.needed > len(names):
            raise ValueError(f"a quorum of {self.needed} is more than the {len(names)} members; lower it")
        return self

    @property
    def needed(self) -> int:
        return self.quorum or len(self.members) // 2 + 1


class Verification(Record):
    """The settings of the claim verifier."""

    criterion: Name = "support"
    """The criterion that the verifier answers, in the critic's place."""
    max_claims: int = Field(default=60, ge=1, le=5_000)
    passage_size: int = Field(default=2_000, ge=200, le=100_000)


class Gate(Record):
    """The gate's settings for choosing between two drafts with the same verdict."""

    by: Literal["score", "pairwise"] = "score"
    repeats: int = Field(default=1, ge=1, le=MAX_REPEATS)
    """The number of times that the model critic scores each draft."""


class Thresholds(Record):
    """The scores at which a draft passes and fails. Between them its verdict is unknown."""

    pass_at: Score
    fail_under: Score

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        if self.fail_under > self.pass_at:
            raise ValueError(f"fail_under ({self.fail_under}) is above pass_at ({self.pass_at}); lower it")
        return self

    def verdict(self, score: float) -> Verdict:
        return "pass" if score >= self.pass_at else "fail" if score < self.fail_under else "unknown"


class Example(Record):
    """A draft that has been judged, for the model critic to learn the standard from."""

    draft: str = Field(min_length=1, max_length=4_000)
    verdict: HumanVerdict
    why: str = Field(min_length=1, max_length=2_000)
    source: str = Field(default="", max_length=4_000)


class StyleGuide(Record):
    name: str = Field(default="Style guide", min_length=1, max_length=200)
    text: str = Field(min_length=1, max_length=MAX_STYLE_GUIDE)


class Rubric(Record):
    """The criteria, checks and loop limits that a run is held to."""

    name: str = Field(min_length=1, max_length=100)
    description: str = ""
    criteria: tuple[Criterion, ...] = Field(min_length=1, max_length=50)
    checks: tuple[str, ...] = ()
    """The names of built-in checks. Each answers the criterion of the same name."""
    outside_checks: tuple[Name, ...] = ()
    """Names from the operator's own file. Each answers the criterion of the same name."""
    constraints: Constraints = Constraints()
    """Constraints for every task, besides its own."""
    needs_sources: bool = False
    release: ReleaseMode = "human_approval"
    trust_bar: float = Field(default=TRUST_BAR, ge=0.5, lt=1)
    """The agreement with people that the critic must show to be trusted."""
    models: dict[Role, str] = Field(default_factory=dict)
    limits: Limits = Limits()
    scope: Scope = Scope()
    policy: Policy = Policy()
    strategy: Strategy = Strategy()
    panel: Panel | None = None
    verification: Verification | None = None
    gate: Gate = Gate()
    thresholds: Thresholds | None = None
    examples: tuple[Example, ...] = Field(default=(), max_length=MAX_EXAMPLES)
    style_guide: StyleGuide | None = None

    @model_validator(mode="after")
    def _check_criteria(self) -> Self:
        names = [criterion.name for criterion in self.criteria]
        for position, name in enumerate(names):
            if name in names[:position]:
                raise ValueError(f"criteria[{position}].name: {name} is used twice; rename one")
        answered = self._list_answered()
        for position, (field, name) in enumerate(answered):
            if name not in names:
                raise ValueError(f"{field}: no criterion is named {name}; add one")
            if rival := next((other for other, same in answered[:position] if same == name), None):
                raise ValueError(f"{field}: {rival} already answers {name}; name another criterion")
        return self

    def _list_answered(self) -> list[tuple[str, str]]:
        """Return each field that takes a criterion from the model critic, with that criterion's name."""
        return [
            *((f"checks[{at}]", name) for at, name in enumerate(self.checks)),
            *((f"outside_checks[{at}]", name) for at, name in enumerate(self.outside_checks)),
            *([("verification.criterion", self.verification.criterion)] if self.verification else []),
        ]

    @property
    def critic_criteria(self) -> tuple[Criterion, ...]:
        """The criteria that are left to the model critic."""
        answered = {name for _, name in self._list_answered()}
        return tuple(each for each in self.criteria if each.name not in answered)

    @property
    def version(self) -> str:
        return content_id(self.plain())

    def changed(self, **fields: object) -> Self:
        """Return a copy with these fields replaced. Raise `ValidationError` if it is not a valid rubric."""
        return self.model_validate(dict(self) | fields)

    def with_verification(self) -> Self:
        """Return the rubric with the claim verifier on, and a criterion for it if there is none."""
        if self.verification:
            return self
        question = "Is every claim stated in the sources, or plainly implied by them?"
        return self.changed(criteria=self._criteria_with("support", question), verification=Verification())

    def with_style_guide(self, guide: StyleGuide) -> Self:
        """Return the rubric with this guide, and a criterion for it if there is none."""
        question = "Does the draft keep to the style guide?"
        criteria = self._criteria_with(STYLE_CRITERION, question, weight=1, blocking=False)
        return self.changed(criteria=criteria, style_guide=guide)

    def with_constraints(self, constraints: Constraints) -> Self:
        """Return the rubric with these constraints, and with any check that the new ones need."""
        rubric = self.changed(constraints=constraints)
        for field in (
            name for name, value in constraints if value and value != getattr(self.constraints, name)
        ):
            check = "length" if field in ("min_words", "max_words") else "constraints"
            if check not in rubric.checks:
                criteria = rubric._criteria_with(check, f"Does the draft pass the {check} check?", weight=1)
                rubric = rubric.changed(criteria=criteria, checks=(*rubric.checks, check))
        return rubric

    def with_outside_check(self, name: str) -> Self:
        if name in self.outside_checks:
            return self
        criteria = self._criteria_with(name, f"Does the draft pass the {name} check?")
        return self.changed(criteria=criteria, outside_checks=(*self.outside_checks, name))

    def _criteria_with(
        self, name: str, question: str, weight: float = 3, blocking: bool = True
    ) -> tuple[Criterion, ...]:
        if any(criterion.name == name for criterion in self.criteria):
            return self.criteria
        return (*self.criteria, Criterion(name=name, question=question, weight=weight, blocking=blocking))

    def with_limits(self, **changes: float | None) -> Self:
        """Return a copy with these limits changed. Raise `ValueError`, naming any that is not valid."""
        try:
            limits = Limits.model_validate({**self.limits.model_dump(), **changes})
        except ValidationError as error:
            fault = error.errors()[0]
            raise ValueError(f"limits.{fault['loc'][0]}: {fault['msg']}") from None
        return self.model_copy(update={"limits": limits})
