"""What `refine` returns."""

import json

from redraft.exchange.run_format import RunEntry, format_run
from redraft.records import Assessment, Call, Finding, Round, Run, Stop


class Result:
    """A finished run. Its draft, verdict, score and findings are those of the last draft that was kept."""

    def __init__(self, run: Run, stop: Stop) -> None:
        self._run = run.model_copy(update={"stop": stop})
        self._stop = stop
        self._assessment = (run.final and run.final.assessment) or Assessment()

    @property
    def draft(self) -> str | None:
        """The final draft, or None if the run stopped before anything was written."""
        return self._run.final.draft if self._run.final else None

    @property
    def verdict(self) -> str:
        return self._assessment.verdict or "unknown"

    @property
    def score(self) -> float | None:
        return self._assessment.score

    @property
    def unresolved(self) -> tuple[Finding, ...]:
        """The final draft's verified findings, minor ones too."""
        return tuple(each for each in self._assessment.findings if not (each.unverified or each.stale))

    @property
    def stop_reason(self) -> str:
        return self._stop.reason

    @property
    def stop_detail(self) -> str | None:
        return self._stop.detail

    @property
    def rounds(self) -> tuple[Round, ...]:
        return self._run.rounds

    @property
    def calls(self) -> tuple[Call, ...]:
        return tuple(self._run.calls)

    @property
    def warnings(self) -> tuple[str, ...]:
        return self._run.setup.warnings if self._run.setup else ()

    def to_json(self) -> str:
        """Return the run as one line of the run format, which `redraft import` reads."""
        return json.dumps(format_run(RunEntry(self._run), set()))

    def __repr__(self) -> str:
        return f"<Result {self.verdict}: {self.stop_reason}, {len(self.unresolved)} unresolved>"
