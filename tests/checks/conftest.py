import pytest

from redraft.critics import Pipeline
from redraft.records import Source, Task
from redraft.rubrics import load_rubric


@pytest.fixture
def assess():
    def run(draft, *sources, prompt=None, rubric=None, **constraints):
        task = Task(prompt=prompt, sources=[Source(text=each) for each in sources], constraints=constraints)
        found = Pipeline(rubric or load_rubric("grounded")).assess(task, draft)
        for finding in found.findings:
            assert finding.fix
            assert finding.span is None or draft[finding.start : finding.end] == finding.quote
        return found

    return run
