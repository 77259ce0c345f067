"""Loads and runs the entailment model.

This is the only module that imports torch and transformers, which take seconds.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
import transformers

from redraft.models import ModelError
from redraft.models.local.entailment import Entailment, Pair, labels_of

_MAX_TOKENS = 512
_BATCH_TOKENS = 1_024
_MAX_PADDING = 1.5


class Network:
    """A loaded entailment model and its tokenizer."""

    def __init__(self, name: str, folder: Path) -> None:
        self._name = name
        transformers.logging.disable_progress_bar()
        safe = {"trust_remote_code": False, "local_files_only": True}
        try:
            config = transformers.AutoConfig.from_pretrained(folder, **safe)
            self._labels = labels_of(name, config.id2label)
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **safe)
            # A config can name an attention kernel to fetch, so the plain one is asked for.
            self._model, loading = transformers.AutoModelForSequenceClassification.from_pretrained(
                folder,
                use_safetensors=True,
                attn_implementation="eager",
                dtype=torch.float32,
                output_loading_info=True,
                **safe,
            )
        except ModelError:
            raise
        except Exception as error:  # Each architecture and file format has errors of its own.
            raise self._make_error("could not be loaded", error) from None
        # transformers makes up what is missing, and the model would then answer at random.
        if loading["missing_keys"] or len(self._tokenizer) <= len(self._tokenizer.all_special_tokens):
            raise ModelError(f"The local model {name} lacks weights or its tokenizer. Choose a complete one.")
        self._limit = min(_MAX_TOKENS, self._tokenizer.model_max_length)

    def batches(self, pairs: Sequence[Pair]) -> Iterator[dict[Pair, Entailment]]:
        """Yield the results one batch at a time.

        Pairs of like length go together, since padding costs as much as text.
        """
        lengths = {pair: len(self._encode([pair])["input_ids"][0]) for pair in pairs}
        batch: list[Pair] = []
        for pair in sorted(lengths, key=lengths.__getitem__):
            full = (len(batch) + 1) * lengths[pair] > _BATCH_TOKENS
            if batch and (full or lengths[pair] > _MAX_PADDING * lengths[batch[0]]):
                yield self._read(batch)
                batch = []
            batch.append(pair)
        if batch:
            yield self._read(batch)

    def _read(self, batch: Sequence[Pair]) -> dict[Pair, Entailment]:
        try:
            with torch.inference_mode():
                rows = self._model(**self._encode(batch)).logits.double().softmax(-1).tolist()
        except (RuntimeError, ValueError, IndexError) as error:
            raise self._make_error("could not be run", error) from None
        return {pair: self._labels.reading(row) for pair, row in zip(batch, rows, strict=True)}

    def _encode(self, batch: Sequence[Pair]) -> transformers.BatchEncoding:
        passages, claims = ([pair[side] for pair in batch] for side in (0, 1))
        encoded: transformers.BatchEncoding = self._tokenizer(
            passages,
            claims,
            padding=True,
            truncation=True,
            max_length=self._limit,
            return_tensors="pt",
            split_special_tokens=True,  # "[SEP]" in a draft is text.
        )
        return encoded

    def _make_error(self, what: str, error: Exception) -> ModelError:
        cause = (str(error).strip().splitlines() or [type(error).__name__])[0].rstrip(".")
        return ModelError(
            f"The local model {self._name} {what}: {cause}. Choose one that needs no code of its own, "
            "or download this one again."
        )
