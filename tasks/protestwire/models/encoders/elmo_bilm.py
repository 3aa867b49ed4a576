"""ELMo's bidirectional language model in Keras, on AllenAI's weights as they are stored."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, Self

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from protestwire.models.encoders.base import Parts
from protestwire.models.encoders.elmo_files import Options, lstm_group
from protestwire.models.network.backend import keras
from protestwire.models.quantise import Weights

ops = keras.ops

WEIGHTS_FILE = "elmo.safetensors"
LENGTH_STEP = 4
# Beyond any byte, so that no text can spell them.
SENTENCE_START, SENTENCE_END, WORD_START, WORD_END, FILLER = range(256, 261)


def steps_for(words: Sequence[bytes]) -> int:
    """With the two sentence marks, rounded up: JAX compiles once for each length."""
    return -(-(len(words) + 2) // LENGTH_STEP) * LENGTH_STEP


class BiLM:
    FORMAT = "allenai"

    def __init__(self, options: Options, weights: Weights) -> None:
        self.options = options
        self.token_shape = (options.lstm_layers + 1, 2 * options.projection_width)
        self.network = _Network(options, weights)
        # XLA would compile again for every shape. A TensorFlow graph serves them all.
        if keras.backend.backend() == "tensorflow":
            self.network.jit_compile = False

    @classmethod
    def restore(cls, parts: Parts) -> Self:
        weights = safetensors.numpy.load(parts.files[WEIGHTS_FILE])
        return cls(Options(**parts.config["options"]), weights)

    def parts(self) -> Parts:
        # As a file they stay exact. Rounding to 8 bits would compound from word to word.
        weights = {name: ops.convert_to_numpy(array) for name, array in self.network.arrays.items()}
        config = {"format": self.FORMAT, "options": asdict(self.options)}
        return Parts(config, {WEIGHTS_FILE: safetensors.numpy.save(weights)})

    def layers(self, sentences: Sequence[Sequence[bytes]]) -> NDArray[np.float32]:
        """Shaped (sentence, word, layer, width), and meaningless past a sentence's end."""
        return self.run(sentences, self.zero_state(len(sentences)))[0]

    def zero_state(self, sentences: int) -> NDArray[np.float32]:
        """Shaped (sentence, direction, layer, cell and projection)."""
        width = self.options.cell_width + self.options.projection_width
        return np.zeros((sentences, 2, self.options.lstm_layers, width), np.float32)

    def run(
        self, sentences: Sequence[Sequence[bytes]], state: NDArray[np.float32]
    ) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """The layers, starting from `state`, and the state at each sentence's end."""
        steps = max(map(steps_for, sentences))
        longest = self.options.word_length - 2
        characters = np.full((len(sentences), steps, longest + 2), FILLER, np.int32)
        for row, words in zip(characters, sentences, strict=True):
            for slot, word in zip(row, [[SENTENCE_START], *words, [SENTENCE_END]], strict=False):
                spelling = [WORD_START, *word[:longest], WORD_END]
                slot[: len(spelling)] = spelling
        mask = np.arange(steps) < np.array([[len(words) + 2] for words in sentences])
        layers, state = self.network.predict_on_batch((characters, mask, state))
        return layers[:, 1:-1], state


class _Network(keras.Model):  # type: ignore[misc]
    def __init__(self, options: Options, weights: Weights) -> None:
        super().__init__(name="bilm")
        self.options = options
        self.arrays = {
            name: keras.Variable(array, trainable=False) for name, array in weights.items()
        }
        self.lstms = [
            [self._lstm(direction, layer) for layer in range(options.lstm_layers)]
            for direction in (0, 1)
        ]
        self.built = True

    def _lstm(self, direction: int, layer: int) -> Any:
        group = lstm_group(direction, layer)
        cell = _Cell(self.options, *(self.arrays[f"{group}/{n}"] for n in ("W_0", "B", "W_P_0")))
        lstm = keras.layers.RNN(
            cell,
            return_sequences=True,
            return_state=True,
            go_backwards=direction == 1,
            zero_output_for_mask=True,  # or JAX takes the memory for the previous output
        )
        lstm.build((None, None, self.options.projection_width))
        return lstm

    def call(self, inputs: tuple[Any, Any, Any]) -> tuple[Any, Any]:
        characters, mask, state = inputs
        words = self._words(characters)
        cell_width = self.options.cell_width
        directions, final_states = [], []
        for direction, lstms in enumerate(self.lstms):
            layers, states = [words], []
            for layer, lstm in enumerate(lstms):
                initial = ops.split(state[:, direction, layer], [cell_width], axis=-1)
                output, *final = lstm(layers[-1], initial_state=initial, mask=mask)
                if lstm.go_backwards:
                    output = ops.flip(output, axis=1)
                if layer and self.options.has_residuals:
                    output += layers[-1]
                layers.append(output)
                states.append(ops.concatenate(final, axis=-1))
            directions.append(ops.stack(layers, axis=2))
            final_states.append(ops.stack(states, axis=1))
        return ops.concatenate(directions, axis=-1), ops.stack(final_states, axis=1)

    def _words(self, characters: Any) -> Any:
        """A vector for each word from its spelling alone: convolutions, highways, a projection."""
        arrays = self.arrays
        embedded = ops.take(arrays["char_embed"], characters, axis=0)
        # A kernel is one word high, so it never sees a neighbour.
        strongest = [
            ops.max(ops.conv(embedded, arrays[f"CNN/W_cnn_{i}"], data_format="channels_last"), 2)
            + arrays[f"CNN/b_cnn_{i}"]
            for i in range(len(self.options.filters))
        ]
        features = keras.activations.get(self.options.activation)(ops.concatenate(strongest, -1))
        for index in range(self.options.highways):
            gate = ops.sigmoid(self._dense(features, f"CNN_high_{index}", "carry"))
            changed = ops.relu(self._dense(features, f"CNN_high_{index}", "transform"))
            features = gate * changed + (1 - gate) * features
        return self._dense(features, "CNN_proj", "proj")

    def _dense(self, inputs: Any, group: str, name: str) -> Any:
        kernel, bias = self.arrays[f"{group}/W_{name}"], self.arrays[f"{group}/b_{name}"]
        return ops.matmul(inputs, kernel) + bias


class _Cell(keras.layers.Layer):  # type: ignore[misc]
    """TensorFlow 1's LSTMCell, which Keras lacks: projected, clipped, with its order of gates."""

    def __init__(self, options: Options, kernel: Any, bias: Any, projection: Any) -> None:
        super().__init__(name="cell")
        self.options = options
        self.kernel, self.bias, self.projection = kernel, bias, projection
        self.state_size = [options.cell_width, options.projection_width]
        self.output_size = options.projection_width
        self.built = True

    def call(self, inputs: Any, states: Sequence[Any]) -> tuple[Any, list[Any]]:
        memory, output = states
        gates = ops.matmul(ops.concatenate([inputs, output], axis=-1), self.kernel) + self.bias
        admit, candidate, forget, emit = ops.split(gates, 4, axis=-1)
        # The forget gate's bias of 1 is not in the stored weights.
        memory = ops.sigmoid(forget + 1) * memory + ops.sigmoid(admit) * ops.tanh(candidate)
        memory = _clip(memory, self.options.cell_clip)
        output = ops.matmul(ops.sigmoid(emit) * ops.tanh(memory), self.projection)
        output = _clip(output, self.options.projection_clip)
        return output, [memory, output]


def _clip(values: Any, limit: float | None) -> Any:
    return ops.clip(values, -limit, limit) if limit else values
