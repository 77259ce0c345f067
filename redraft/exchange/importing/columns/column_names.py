"""Recognises the column names that are clear enough to be mapped automatically."""

import re
from functools import lru_cache

from redraft.exchange.importing.mapping import slug

PASS_COLUMNS = (
    "pass passed passes is_pass pass_fail approved is_approved accepted is_accepted acceptable "
    "correct is_correct success verdict critic_verdict judge_verdict judgement judgment"
)
_NAMES = {
    "id": "run run_id record_id item_id task_id example_id sample_id case_id conversation_id uid uuid",
    "task": "prompt instruction instructions question query input request brief user_input user_prompt",
    "source": "sources source_text context contexts retrieved_contexts retrieval_context "
    "document documents source_documents passage article",
    "round": "round_number round_no iteration iter attempt",
    "draft": "draft_text first_draft initial_draft original_draft output response completion generation "
    "candidate answer model_output model_response initial_response init_response actual_output",
    "critique": "critique_text criticism feedback critic_feedback critic_response critic_comment "
    "comment comments reasoning rationale explanation",
    "verdict": PASS_COLUMNS,
    "score": "rating critic_score judge_score quality quality_score overall_score",
    "revision": "revised revised_draft revised_text revised_response revision_response revised_output "
    "rewrite rewritten correction final_draft",
    "stop_reason": "",
    "group": "",
    "label": "human_verdict human_label reviewer_verdict",
    "reviewer": "annotator labeller labeler rater",
    "messages": "conversation conversations contents chat dialog dialogue turns transcript",
    "time": "timestamp created_at created date datetime start_time started_at",
    "title": "",
    "critic": "",
    "batch": "",
}
_FIELD_OF = {name: field for field, names in _NAMES.items() for name in (field, *names.split())}
del _FIELD_OF["label"]  # It could be a person's or a critic's, so it must be mapped by hand.
_NUMBERED = re.compile(r"(?:(?:round|v|r)_?(\d{1,3})_(.+))|(?:(.+?)(?:_v|_round_?|_)?(\d{1,3}))")
_SCORE_COLUMN = re.compile(
    r"(?!.*(human|annotat|rater|reviewer|user|gold))((score|rating)_\D\w*|\w+_(score|rating))"
)
_QUALITIES = frozenset(
    {
        "accuracy",
        "clarity",
        "coherence",
        "completeness",
        "conciseness",
        "consistency",
        "correctness",
        "factuality",
        "faithfulness",
        "fluency",
        "groundedness",
        "hallucination",
        "helpfulness",
        "readability",
        "relevance",
        "relevancy",
        "safety",
        "toxicity",
        "answer_relevancy",
    }
)
RIVAL_VERDICT = re.compile(r"(\w+_)?(label|result|outcome|decision|grade)|judge|eval|evaluation")
"""Names that could hold the verdict better than `success`, which often says only that the call worked."""
GUESSED = ("messages", "time", "critic", "batch")
"""The fields that a column of that name gives only if its values look the part."""
PER_ROUND = ("draft", "critique", "verdict", "score", "revision")
MAYBE_VERDICT = re.compile(r"(has|is)_\w+|label|status|result|outcome|decision|failed|flagged|ok")
HIGHER_IS_WORSE = re.compile(
    r"error|halluc|toxic|harm|fail|defect|violat|risk|bias|severity|loss|penalt|pii|noise|malicious"
)
"""Words in a score's name which suggest that a higher score is worse."""


def normalise_column(name: str) -> str:
    """Return the name as a slug, without any unit or hint in brackets."""
    return slug(re.sub(r"\(.*?\)|\[.*?\]", "", name[:200]))


@lru_cache(maxsize=4096)
def field_of(name: str) -> tuple[str, int | None] | None:
    """Return the field that a column's name stands for, and its number if it has one."""
    plain = normalise_column(name)
    if plain in _FIELD_OF:
        return _FIELD_OF[plain], None
    if found := _NUMBERED.fullmatch(plain):
        field = _FIELD_OF.get(found[2] or found[3])
        if field and field in (*PER_ROUND, "source"):
            return field, int(found[1] or found[4])
    return None


@lru_cache(maxsize=4096)
def is_score_column(name: str) -> bool:
    """Return whether the name is that of a critic's score for one quality, such as `tone_score`."""
    plain = normalise_column(name)
    return plain in _QUALITIES or bool(_SCORE_COLUMN.fullmatch(plain))


def true_is_pass(name: str) -> bool:
    """Return whether the column's name makes it clear that true means pass."""
    plain = re.sub(r"_?\d+$|^(round|v|r)_?\d+_", "", normalise_column(name.rpartition(".")[2]))
    return plain in (*PASS_COLUMNS.split(), *_NAMES["label"].split(), "ok")
