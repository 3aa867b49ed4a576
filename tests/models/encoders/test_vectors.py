import gzip
import pickle

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.vectors import Vectors

from protestwire.errors import ProtestwireError
from protestwire.models.encoders import vectors, vectors_sources
from protestwire.models.encoders.base import Parts
from protestwire.models.encoders.vectors import VectorsEncoder
from protestwire.models.quantise import dequantise, quantise

WORDS = ["the", ".", "India", "strike", "sit-in", "U.S.", "didn't", "grève", "india", "rare"]
TABLE = np.random.default_rng(0).normal(size=(len(WORDS), 4)).astype(np.float32)
SENTENCE = "The U.S. STRIKE didn’t stop India's sit-in, a rare grève."
EXPECTED = ["the", "U.S.", "strike", "didn't", "India", "sit-in", "rare", "grève"]
HEADER = b"%d %d\n" % TABLE.shape
PAIRS = list(zip(WORDS, TABLE, strict=True))
BINARY = HEADER + b"".join(word.encode() + b" " + row.tobytes() + b"\n" for word, row in PAIRS)
ROWS = "".join(f"{word} {' '.join(map(str, row))} \n" for word, row in PAIRS).encode()


def vectors_of(*words):
    return TABLE[[WORDS.index(word) for word in words]]


def from_file(folder, name="vectors.bin", content=BINARY, sentences=(SENTENCE,)):
    (folder / name).write_bytes(content)
    return VectorsEncoder.prepare(str(folder / name), 35, sentences)


def write_pipeline(folder):
    """As in en_core_web_lg, the keys go by frequency and the rows do not."""
    pipeline = spacy.blank("xx")
    pipeline.vocab.vectors = Vectors(strings=pipeline.vocab.strings, data=TABLE[::-1].copy())
    for rank, word in enumerate(WORDS):
        pipeline.vocab.vectors.add(pipeline.vocab.strings.add(word), row=len(WORDS) - 1 - rank)
    folder.parent.mkdir(parents=True, exist_ok=True)
    pipeline.to_disk(folder)
    return str(folder)


def assert_reads_the_sentence(encoder):
    ((window,),) = encoder.encode([SENTENCE])
    assert encoder.token_shape == (4,)
    assert window.dtype == np.float32
    assert np.array_equal(window, vectors_of(*EXPECTED))


FILES = {
    "vectors.bin": BINARY,
    "vectors.bin.gz": gzip.compress(BINARY),
    "text-named.bin": HEADER + ROWS,
    "vectors.vec.gz": gzip.compress(HEADER + ROWS),
    "glove.txt": ROWS,
    "notepad.txt": b"\xef\xbb\xbf" + (HEADER + ROWS).replace(b"\n", b"\r\n"),
    "repeated.txt": ROWS + b"the 1 2 3 4\n",
}


@pytest.mark.parametrize("name", FILES)
def test_word2vec_files_are_read(tmp_path, name):
    assert_reads_the_sentence(from_file(tmp_path, name, FILES[name]))


def test_a_spacy_folder_is_read(tmp_path):
    assert_reads_the_sentence(VectorsEncoder.prepare(write_pipeline(tmp_path / "tiny"), 35, []))


def test_an_installed_package_is_read_without_running_it(tmp_path, monkeypatch):
    write_pipeline(tmp_path / "xx_tiny" / "xx_tiny-1.0")
    (tmp_path / "xx_tiny" / "__init__.py").write_text("raise RuntimeError")
    monkeypatch.syspath_prepend(tmp_path)

    assert_reads_the_sentence(VectorsEncoder.prepare("xx_tiny", 35, []))


def test_the_default_is_taken_from_the_download_cache(tmp_path, monkeypatch):
    name = vectors_sources.DEFAULT_SOURCE
    release = f"{name}-{vectors_sources.DEFAULT_VERSION}"
    write_pipeline(tmp_path / release / "site-packages" / name / release)
    (tmp_path / release / ".complete").touch()
    monkeypatch.setenv("PROTESTWIRE_CACHE", str(tmp_path))

    assert_reads_the_sentence(VectorsEncoder.prepare(name, 35, []))


def test_only_the_most_frequent_words_are_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(vectors, "MOST_FREQUENT", 4)
    from_spacy = VectorsEncoder.prepare(write_pipeline(tmp_path / "tiny"), 35, [])

    for encoder in (from_file(tmp_path), from_spacy):
        assert np.array_equal(
            encoder.encode([SENTENCE])[0][0], vectors_of("the", "strike", "India")
        )


def test_blanks_and_unknown_words_have_no_tokens(tmp_path):
    encoder, sentences = from_file(tmp_path), ["", " \n", "Wholly unknown words."]

    assert [window.shape for (window,) in encoder.encode(sentences)] == [(0, 4)] * 3
    assert not encoder.sentence_vectors(sentences).any()


@given(st.integers(1, 120), st.integers(1, 40))
def test_windows_hold_every_word_in_order_and_the_average_counts_each_once(length, max_tokens):
    words = [f"w{number}" for number in range(length)]
    encoder = VectorsEncoder(words, np.arange(length).reshape(-1, 1), max_tokens)

    (windows,) = encoder.encode([" ".join(words)])

    assert max(map(len, windows)) <= max_tokens
    assert (len(windows) == 1) == (length <= max_tokens)
    assert list(dict.fromkeys(np.concatenate(windows).ravel())) == list(range(length))
    assert encoder.sentence_vectors([" ".join(words)]).item() == pytest.approx((length - 1) / 2)


def test_a_saved_encoder_needs_no_source(tmp_path):
    parts = from_file(tmp_path).parts()
    (tmp_path / "vectors.bin").unlink()

    assert_reads_the_sentence(VectorsEncoder.restore(parts, 35))


def test_a_large_table_is_stored_in_8_bits_with_a_scale_for_each_word():
    table = np.random.default_rng(0).normal(size=(400, 300))
    table[0] /= 1000
    parts = VectorsEncoder([f"w{number}" for number in range(400)], table, 35).parts()
    stored = quantise(parts.weights)

    restored = VectorsEncoder.restore(Parts(parts.config, parts.files, dequantise(stored)), 35)

    assert stored[vectors.TABLE].dtype == np.int8
    np.testing.assert_allclose(restored.encode(["w0"])[0][0], table[:1], atol=2e-5)


BAD_FILES = {
    "empty.bin": (b"", "not in word2vec's format"),
    "gensim.kv": (pickle.dumps(WORDS), "not in word2vec's format"),
    "labels.csv": (b"sentence,label\nA strike began,1\n", "not in word2vec's format"),
    "gzipped.bin": (gzip.compress(BINARY, mtime=0), "named .gz if gzipped"),
    "cut.bin": (BINARY[:-20], "unexpected end"),
    "cut.bin.gz": (gzip.compress(BINARY)[:-30], "Cannot read"),
    "ragged.txt": (ROWS + b"short 1 2\n", "Cannot read"),
    "nan.txt": (b"strike nan 1 2 3\n", "not numbers"),
    "none.txt": (b"0 4\n", "no word vectors"),
    "turkish.txt": (b"grev 1 2 3 4\n", "no word of the training sentences"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_bad_files_are_explained(tmp_path, name):
    content, message = BAD_FILES[name]

    with pytest.raises(ProtestwireError, match=message) as raised:
        from_file(tmp_path, name, content)
    assert name in str(raised.value)


def test_bad_folders_and_names_are_explained(tmp_path):
    (tmp_path / "empty").mkdir()
    spacy.blank("xx").to_disk(tmp_path / "small")
    write_pipeline(tmp_path / "tiny")

    for source, message in {
        tmp_path / "empty": "no spaCy vocabulary",
        tmp_path / "small": "no word vectors",
        tmp_path: "several spaCy pipelines",
        tmp_path / "missing.bin": "no such file",
        "xx_not_installed": "no such file, folder or package",
    }.items():
        with pytest.raises(ProtestwireError, match=message):
            VectorsEncoder.prepare(str(source), 35, [])
