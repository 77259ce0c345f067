"""Reads other tools' logs. To add a format, write a `Format` in a module of its own, and list it here."""

from redraft.exchange.importing.other_tools.base import Format
from redraft.exchange.importing.other_tools.deepeval import DeepEval
from redraft.exchange.importing.other_tools.inspect_ai import Inspect
from redraft.exchange.importing.other_tools.label_studio import LabelStudio
from redraft.exchange.importing.other_tools.langfuse import Langfuse
from redraft.exchange.importing.other_tools.langsmith import LangSmith
from redraft.exchange.importing.other_tools.openai_batch import OpenAIBatch
from redraft.exchange.importing.other_tools.opentelemetry import OpenTelemetry
from redraft.exchange.importing.other_tools.promptfoo import Promptfoo
from redraft.exchange.importing.other_tools.ragas import Ragas

FORMATS: tuple[type[Format], ...] = (
    OpenTelemetry,
    LangSmith,
    Langfuse,
    Promptfoo,
    DeepEval,
    Ragas,
    Inspect,
    LabelStudio,
    OpenAIBatch,
)
