"""What every run needs, for a process that tasks are forked from."""

from importlib import import_module

from protestwire import lang
from protestwire.text.language import identify_language

# The stages import these late, so that the DAG files stay light.
_MODULES = ("stages.merge", "models.classifier")
_SENTENCE = "Nurses marched through the town on Monday."


def preload() -> None:
    """Not the models themselves: their threads and their GPU would not survive the fork."""
    for module in _MODULES:
        import_module(f"protestwire.{module}")
    identify_language(_SENTENCE, lang.DEFAULT)
    lang.default().pipeline.sentence_starts([_SENTENCE])
