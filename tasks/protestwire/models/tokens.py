"""Sentences to token ids."""

from collections.abc import Sequence

from tokenizers import Tokenizer


class Tokeniser:
    def __init__(self, definition: str, max_tokens: int) -> None:
        self.definition = definition
        self.max_tokens = max_tokens
        self._compiled = Tokenizer.from_str(definition).compile()

    def windows(self, sentences: Sequence[str]) -> list[list[list[int]]]:
        """Each sentence as one window of ids, or as overlapping ones if it is too long."""
        # encode_special_tokens: "[SEP]" in an article is text, not an instruction to the model.
        encodings = self._compiled.encode_batch(
            list(sentences), padding=None, truncation=None, encode_special_tokens=True
        )
        return [self._cut(list(encoding.ids)) for encoding in encodings]

    def _cut(self, ids: list[int]) -> list[list[int]]:
        opening, *words, closing = ids
        width = self.max_tokens - 2
        overlap = width // 4
        starts = range(0, max(len(words) - overlap, 1), width - overlap)
        return [[opening, *words[start : start + width], closing] for start in starts]
