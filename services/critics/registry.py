"""Names a batch's critics, and stores the verdicts of those that were added."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from redraft.errors import RedraftError
from redraft.records import Run
from redraft.records.critics import AddedCritic
from redraft.records.run import Replayed
from services.workspace import Batch

UNNAMED = "original"
"""What the critic that steered the loop is called, where the runs do not name it."""
MAX_NAME = 100


def steering_names(batch: Batch) -> list[str]:
    """Return the critics that gave the runs their own verdicts or scores, the commonest first."""
    judged = (
        run
        for run in list(batch.runs.values())
        if any(each.verdict or each.score is not None for each in run.rounds)
    )
    return [name for name, _ in Counter(run.critic or UNNAMED for run in judged).most_common()]


def added_critics(batch: Batch) -> dict[str, AddedCritic]:
    """Return the added critics. One that came with imported runs is known by its verdicts alone."""
    known = {
        name: AddedCritic.model_validate(each) for name, each in batch.critics.read().get("added", {}).items()
    }
    found = {each[:2] for run in list(batch.runs.values()) for round_ in run.rounds for each in round_.others}
    return known | {
        name: AddedCritic(name=name, kind="file", version=version)
        for name, version in sorted(found)
        if name not in known
    }


def list_names(batch: Batch) -> list[str]:
    return list(dict.fromkeys([*steering_names(batch), *added_critics(batch)]))


def require_critic(batch: Batch, name: str | None) -> str:
    """Return the name if the batch has that critic. With None, return its first."""
    names = list_names(batch)
    if not names:
        raise RedraftError(f'No critic has judged "{batch.name}". Add or run one first.')
    if name is not None and name not in names:
        known = ", ".join(f'"{each}"' for each in names)
        raise RedraftError(f'"{batch.name}" has no critic "{name}". Choose one of {known}.')
    return names[0] if name is None else name


def check_name(batch: Batch, critic: AddedCritic) -> None:
    """Raise unless the name is free, or is this very critic's."""
    name = critic.name
    if not 0 < len(name) <= MAX_NAME or name != name.strip() or not name.isprintable():
        raise RedraftError(
            f"A critic needs a name of 1 to {MAX_NAME} printable characters, such as judge-v2."
        )
    known = added_critics(batch).get(name)
    if name in steering_names(batch) or (known and known.version != critic.version):
        raise RedraftError(
            f'"{batch.name}" has another critic called "{name}". Give each version a name of its own.'
        )


def register(batch: Batch, critic: AddedCritic) -> None:
    with batch.critics.editing() as state:
        check_name(batch, critic)
        state.setdefault("added", {}).setdefault(critic.name, critic.plain())


def store_replays(batch: Batch, made: Mapping[tuple[str, int], Replayed]) -> None:
    """Store each assessment, by run and round, beside the one that steered the loop."""
    by_run: dict[str, dict[int, Replayed]] = defaultdict(dict)
    for (run_id, number), replay in made.items():
        by_run[run_id][number] = replay

    def add(run: Run) -> Run:
        new = by_run[run.id]
        rounds = (
            each.with_replays([new[each.number]]) if each.number in new else each for each in run.rounds
        )
        return run.model_copy(update={"rounds": tuple(rounds)})

    batch.update_many(dict.fromkeys(by_run, add))
