import numpy as np
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer

from protestwire.errors import ProtestwireError
from protestwire.models.encoders.tfidf import FEWEST_SENTENCES, TfidfEncoder

# The number of sentences, of 100, that hold each word.
COUNTS = {"rare": 9, "Strike": 10, "grève": 11, "G20": 11, "march": 12, "common": 13}
COUNTS |= {"2019": 11, "250,000": 11}
SENTENCES = [
    " ".join(["The", *(word for word, count in COUNTS.items() if number < count)])
    for number in range(100)
]
NEW = ["A strike, a strike and a march.", "La GRÈVE du G20", "Nothing known", ""]


@pytest.fixture
def encoder():
    return TfidfEncoder.prepare("", 35, SENTENCES)


def test_the_vocabulary_has_the_thesis_limits_and_no_numerals(encoder):
    assert encoder.words == ["g20", "grève", "march", "strike"]
    assert encoder.token_shape == (4,)


def test_vectors_are_scikit_learns(encoder):
    expected = TfidfVectorizer(vocabulary=encoder.words).fit(SENTENCES).transform(NEW)

    vectors = encoder.sentence_vectors(NEW)

    assert sparse.issparse(vectors)
    np.testing.assert_allclose(vectors.toarray(), expected.toarray(), atol=1e-6)


def test_a_sentence_is_one_sparse_token_and_a_blank_is_none(encoder):
    (known,), (blank,), (unknown,) = encoder.encode([NEW[0], " \n", "Nothing known"])

    assert [known.shape, blank.shape, unknown.shape] == [(1, 4), (0, 4), (1, 4)]
    assert np.array_equal(known.toarray(), encoder.sentence_vectors(NEW[:1]).toarray())
    assert unknown.nnz == 0


def test_no_sentences_give_no_rows(encoder):
    assert encoder.encode([]) == []
    assert encoder.sentence_vectors([]).shape == (0, 4)


def test_a_restored_encoder_is_exact(encoder):
    parts = encoder.parts()

    restored = TfidfEncoder.restore(parts, 35)

    assert not parts.weights
    assert (restored.sentence_vectors(NEW) != encoder.sentence_vectors(NEW)).nnz == 0


@pytest.mark.parametrize("sentences", [[], SENTENCES[:20], ["All alike"] * 200, ["12 34"] * 200])
def test_too_little_data_is_explained(sentences):
    with pytest.raises(ProtestwireError, match=f"these {len(sentences)} sentences.*Add labels"):
        TfidfEncoder.prepare("", 35, sentences)


def test_the_stated_least_number_of_sentences_is_right():
    sentences = ["strike"] * 10 + ["the"] * (FEWEST_SENTENCES - 10)

    assert TfidfEncoder.prepare("", 35, sentences).words == ["strike"]
    with pytest.raises(ProtestwireError):
        TfidfEncoder.prepare("", 35, sentences[:-1])
