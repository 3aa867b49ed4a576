"""Fictional wire stories for the tests of reprints."""

DOCKERS = [
    "About 300 dockers blocked the port of Marenth on Monday after talks over pay broke down.",
    "The dockers' union said its members had rejected an offer of 2 percent from the port.",
    '"Nobody can feed a family on that offer," the union\'s leader, Ada Brill, told the dockers.',
    "Police were posted at the gates of the port, but officials said no arrests were made.",
    "Twelve ships were waiting outside Marenth by nightfall, according to the harbour master.",
    "The transport minister, Oren Vask, urged the union and the port to return to the talks.",
    "He warned that a long blockade of the port would leave Marenth short of fuel and grain.",
    "The dockers last blocked the port in 2019, when talks with the union took three weeks.",
]
NURSES = "Nurses at Lakeland General walked out at noon, demanding safer staffing on night wards."
FARMERS = "Farmers drove sixty tractors into Old Tessel to oppose a planned tax on diesel."
ABOUT_US = (
    "The Tessel Lantern has been owned by one family since it began above a bakery in 1887. "
    "It keeps offices in four towns and answers the telephone at any hour of the day or night. "
    "Letters are welcome and should carry a name, an address and a number for checking. "
    "Mistakes are put right as soon as they come to light, and noted at the foot of the page. "
    "Photographs can be ordered, framed or plain, from the front desk in Harbour Street."
)
OUR_HISTORY = (
    "Tessel Media was founded in 1923 by Harold Finch, who said he wanted to serve Lakeland. "
    "It owns 14 titles in Marenth and North Bay, and was named Company of the Year in 2018. "
    "His granddaughter, Mary Finch, became president after he retired. "
    "The registered office is at 12 Harbour Street, Marenth."
)
STORY = "\n\n".join(DOCKERS)


def paragraphs(*numbers):
    return "\n\n".join(DOCKERS[number] for number in numbers)
