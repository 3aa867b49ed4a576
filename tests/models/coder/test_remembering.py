import numpy as np

from protestwire.models.coder.remembering import RememberedVectors
from protestwire.models.coder.words import read_sentences


def test_a_sentence_is_encoded_once_until_newer_ones_push_it_out():
    asked = []

    def encode(sentences):
        asked.extend(one.words[0] for one in sentences)
        return [np.array([len(word) for word in one.words]) for one in sentences]

    remembered = RememberedVectors(encode, most_words=4)

    def vectors(*texts):
        return [one.tolist() for one in remembered(read_sentences(None, texts))]

    assert vectors("Nurses marched", "It rained", "Nurses marched") == [[6, 7], [2, 6], [6, 7]]
    assert vectors("Nurses marched", "Dockers struck") == [[6, 7], [7, 6]]
    assert asked == ["Nurses", "It", "Dockers"]
    assert vectors("It rained", "Nurses marched", "Dockers struck") == [[2, 6], [6, 7], [7, 6]]
    assert asked == ["Nurses", "It", "Dockers", "It"]
