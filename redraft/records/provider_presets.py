"""The providers that Settings offers, each with its OpenAI-compatible address and what suits it."""

from typing import NamedTuple


class Provider(NamedTuple):
    url: str
    advice: str
    concurrency: int = 8
    timeout: int = 120


PROVIDERS = {
    "OpenAI": Provider("https://api.openai.com/v1", "Give an API key."),
    "Azure OpenAI": Provider(
        "https://YOUR-RESOURCE.openai.azure.com/openai/v1",
        "Put your resource's name in the address. A model's name is that of your deployment.",
    ),
    "Anthropic": Provider("https://api.anthropic.com/v1", "Give an API key and a model's name.", 4),
    "Gemini": Provider(
        "https://generativelanguage.googleapis.com/v1beta/openai", "Give an API key and a model's name.", 4
    ),
    "OpenRouter": Provider(
        "https://openrouter.ai/api/v1", "Give an API key. A model's name starts with its maker's."
    ),
    "Ollama": Provider(
        "http://localhost:11434/v1",
        (
            "It needs no key. Its context may be only 4,096 tokens, so "
            "raise OLLAMA_CONTEXT_LENGTH for long sources."
        ),
        1,
        600,
    ),
    "Another compatible server": Provider("", "Give its address, which usually ends in /v1.", 2, 300),
}
