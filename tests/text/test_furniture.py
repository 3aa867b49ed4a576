import pytest

from protestwire import lang
from protestwire.text.furniture import story_sentences

STORY = ["The port of Marenth handled more ships in May than ever before.", "Fees rose."]


def sentences_of(text):
    (spans,) = story_sentences([text], lang.default())
    return [text[start:end] for start, end in spans]


@pytest.mark.parametrize("gap", ["\n\n", "\n"])
def test_lines_above_the_story_are_in_no_sentence(gap):
    above = ["By Pat Example, Labour Editor", "Image credit: Harbour Pictures", "3 min read"]
    above += ["(Photo by P. Example/Harbour)", "Published: 3 May 2021 10:00", "Save for later"]
    buttons = ["Share this article", "Facebook | Twitter | Email", "Share via WhatsApp"]
    lines = ["Port has a record month", *above, *buttons, *STORY]
    assert sentences_of(gap.join(lines)) == ["Port has a record month", *STORY]


@pytest.mark.parametrize("gap", ["\n\n", "\n", " "])
@pytest.mark.parametrize(
    "caption",
    [
        "Dockers picket the gate. (File photo: Harbour Pictures)",
        "Dockers picket the gate [File: Pat Example/Harbour Pictures]",
        "FILE - Dockers picket the gate. They won. (HP Photo/Pat Example, File)",
        "FILE PHOTO: Dockers picket the gate in Marenth. HP/Pat Example/File Photo",
        "In this May 5, 2011, file photo, dockers picket the gate.",
        "Dockers picket the gate. (Representational image)",
        "Dockers picket the gate. They want more pay. (Image: Harbour Archive)",
        "Dockers picket the gate in this May 5, 2011 file photo.",
        "File: Dockers picket the gate.",
    ],
)
def test_a_file_photos_caption_is_in_no_sentence(caption, gap):
    assert sentences_of(caption + gap + " ".join(STORY)) == STORY


@pytest.mark.parametrize(
    "text",
    [
        "Dockers picket the gate.\n\n(File photo)\n\n{}\n\nFees rose.",
        "[File photo] Dockers picket the gate.\n\n{}\n\nFees rose.",
        "(File photo) {}\n\nFees rose.",
        "{}\n\n(File photo)\n\nFees rose.",
        "{} Dockers picket the gate. Harbour file photo\n\nFees rose.",
        "File photo: dockers picket the gate. {}\n\nFees rose.",
    ],
)
def test_a_lead_beside_a_caption_is_kept(text):
    assert sentences_of(text.format(STORY[0])) == STORY


@pytest.mark.parametrize(
    "text",
    [
        "By Monday\nevening the dockers had gone home.",
        "Dockers picket the gate on Monday. (Photo: Harbour Pictures)\n\nFees rose.",
        "Share prices fell.\n\nPolice will file photos of the march (and files) as evidence.",
        "Dockers picket the gate. (File photo)",
        "BY MONDAY EVENING THE DOCKERS HAD MARCHED\nON THE PORT. FEES ROSE.",
        "Pictures: dockers marched on Monday\n\nFees rose.",
        "Mothers marched with portraits (archive photos of the lost) in Marenth. Fees rose.",
        "This week mothers marched with a file photo of the victim.\n\nFees rose.",
    ],
)
def test_the_story_itself_is_kept(text):
    assert "".join("".join(sentences_of(text)).split()) == "".join(text.split())
