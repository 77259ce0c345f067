"""Draws the comparison of two critics, the forms that add one, and the improvement of a prompt."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.uploaded_file_manager import UploadedFile

from components.common.escaping import escape_markdown
from components.critic.mistakes import Guard, draw_cases
from components.critic.rate_format import CHANCE_NOTE, format_number, stats_table
from components.rubrics.version_views import marked_changes
from redraft.analysis.critic.mistakes import CriticComparison, describe_cost, describe_gain
from redraft.analysis.statistics.intervals import percent
from redraft.exchange.importing.mapping import Mapping, parse_scale
from redraft.records.critics import MAX_PROMPT, AddedCritic
from redraft.records.job import Progress
from redraft.records.versions import PairedAgreement
from redraft.records.wording import format_count
from redraft.tuning.wording import describe_improvement

_PLACEHOLDERS = "Use {draft} where the text goes, and {task}, {sources} and {context} if you like."
_WAYS = ("Your prompt", "A rubric", "The checks", "A file of verdicts")


class NewCritic(NamedTuple):
    name: str
    prompt: str | None = None
    model: str | None = None
    rubric: str | None = None
    judged_by: str | None = None
    file: UploadedFile | None = None
    mapping: Mapping | None = None
    only_labelled: bool = False


def comparison_section(found: CriticComparison, heading: DeltaGenerator, guard: Guard) -> None:
    """Draw the comparison. Its answer goes in `heading`, which is above the choice of critic."""
    answer, detail = describe_gain(found.result, *found.names)
    marked = f" {found.model_labelled:,} of the drafts are model-labelled." * bool(found.model_labelled)
    heading.subheader(escape_markdown(answer), anchor=False)
    paired = found.result.paired or PairedAgreement()
    sides = list(
        zip(
            found.names,
            (paired.a, paired.b),
            (found.result.current, found.result.candidate),
            found.costs,
            strict=True,
        )
    )
    stats_table(
        ("Critic", "Agrees with reviewers", "Fails the bad drafts", "Passes the good ones"),
        (
            (
                name,
                percent(side.accuracy),
                *(percent(each.value if each else None) for each in (own.fails_found, own.passes_found)),
            )
            for name, side, own, _ in sides
        ),
    )
    st.caption(f"On the {format_count(paired.n, 'labelled draft')} that both judged.")
    with st.expander("Counts, interval and cost"):
        st.markdown(escape_markdown(f"{detail}{marked} This counts every label, blind or not."))
        stats_table(
            ("Critic", "Beyond chance", "Cost"),
            ((name, format_number(side.kappa), describe_cost(cost)) for name, side, _, cost in sides),
        )
        st.caption(CHANCE_NOTE)
    lists = {f"Fixed ({len(found.fixed):,})": found.fixed, f"Broken ({len(found.broken):,})": found.broken}
    chosen = st.segmented_control(
        "Drafts", list(lists), default=next(iter(lists)), required=True, label_visibility="collapsed"
    )
    draw_cases(lists[chosen], found.names, guard, f"compared_{chosen}")


def new_critic_form(rubrics: Sequence[str], rubric: str) -> NewCritic | None:
    """Draw the form, and return the critic once it is complete."""
    way = st.segmented_control("What judges", _WAYS, default=_WAYS[0], required=True, key="critic_way")
    name = st.text_input("Name of the critic", placeholder="judge-v2", width=320).strip()
    if way == "A file of verdicts":
        file = st.file_uploader(
            "A row for each draft, with its run's id, a verdict or a score, and any critique"
        )
        with st.container(horizontal=True):
            columns = {
                field: (typed,)
                for field in ("id", "verdict", "score", "critique")
                if (typed := st.text_input(f"Column of the {field}", placeholder="Go by its name").strip())
            }
            scale = st.text_input("Scale", placeholder="0-1").strip()
            truth = st.selectbox("True means", ("pass", "fail"), None)
        told = {
            "columns": columns,
            "scale": parse_scale(scale) if scale else None,
            "verdicts": {"true": truth} if truth else {},
        }
        return NewCritic(name, file=file, mapping=Mapping.model_validate(told)) if name and file else None
    if way == "Your prompt":
        prompt = st.text_area("Prompt", height=180, max_chars=MAX_PROMPT, placeholder=_PLACEHOLDERS)
        new = NewCritic(
            name, prompt, st.text_input("Model", placeholder="The critic's, from Settings", width=320)
        )
    else:
        chosen = st.selectbox("Rubric", rubrics, rubrics.index(rubric), width=320)
        new = NewCritic(name, rubric=chosen, judged_by="model" if way == "A rubric" else "checks")
    only_labelled = st.checkbox("Judge only the drafts that have labels")
    return new._replace(only_labelled=only_labelled) if name and (new.prompt or new.rubric) else None


def priced_button(label: str, price: str, act: Callable[[], object], key: str | None = None) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        pressed = st.button(label, type="primary", key=key)
        st.caption(escape_markdown(price))
    if pressed:
        act()
        st.session_state["critic_job_awaited"] = True
        st.rerun()


def job_outcome(ended: Progress) -> None:
    """Say how the job that this person started has ended."""
    if st.session_state.get("critic_job_awaited") and (ended.error or ended.note):
        (st.error if ended.error else st.info)(escape_markdown(ended.error or ended.note or ""))


def prompt_form(critic: str, known: str | None, default: int, most: int) -> tuple[str, int]:
    """Draw the prompt to start from, and return it with the number of attempts."""
    prompt = st.text_area(
        "The prompt to start from",
        known or "",
        160,
        MAX_PROMPT,
        f"prompt_{critic}",
        placeholder=_PLACEHOLDERS,
    )
    return prompt, st.number_input("Attempts", 1, most, default, width=160)


def improvement_section(critic: AddedCritic) -> None:
    if not (critic.improvement and critic.prompt):
        return
    answer, *details = describe_improvement(critic.name, critic.improvement)
    st.subheader(escape_markdown(answer), anchor=False)
    if (paired := critic.improvement.result.paired) and paired.n:
        with st.container(horizontal=True):
            for name, side in (("before", paired.a), ("after", paired.b)):
                st.metric(f"Agreement {name}", percent(side.accuracy), border=True, width=210)
        st.caption(f"On {format_count(paired.n, 'labelled draft')} kept back for this test.")
    with st.expander("How it was tested"):
        st.markdown("  \n".join(map(escape_markdown, details)))
    change, whole = st.tabs(["What changed", "The whole prompt"])
    with change:
        marked_changes(critic.improvement.base_prompt, critic.prompt)
    whole.code(critic.prompt, language=None, wrap_lines=True)
    st.download_button(
        "Download the prompt", critic.prompt, "prompt.txt", icon=":material/download:", on_click="ignore"
    )
