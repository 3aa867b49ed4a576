"""What English pages set around a story."""

from protestwire.lang.words import Furniture

_NAME = r"[A-ZÀ-Þ][\w.'’-]{0,30}"
_NETWORK = (
    r"(?:facebook|twitter|x|whatsapp|linkedin|reddit|pinterest|telegram|messenger|instagram|threads"
    r"|bluesky|flipboard|tumblr|google(?:\+| news| plus)?|e-?mail|sms)"
)
_BUTTON = (
    r"(?:(?:click to )?(?:share|send|post|follow us|follow)(?: this)?"
    r"(?: (?:article|story|page|post))?"
    rf"(?: (?:on|to|by|via|with) {_NETWORK})?(?: \(opens in (?:a )?new window\))?|{_NETWORK}"
    r"|(?:print|save|e-?mail|tweet|bookmark|gift|listen to)(?: this)?(?: (?:article|story|page))?"
    r"|copy (?:link|url)|link copied|(?:\d+ )?(?:comments?|shares|views)|\d+[- ]min(?:ute)?s? read"
    r"|advertisement|subscribe|sign (?:in|up)|log ?in|listen|like|close|menu|home|text size"
    r"|skip to (?:main )?content|hide caption|getty images|loading|for later"
    r"|this(?: article| story)?"
    r"|read more|view comments|add to \w+|(?:with|to) (?:a )?friends?|(?:for|to) our newsletters?)"
)
_PICTURE = r"(?:photo(?:graph)?|picture|pic|image)s?"
_FILE = (
    rf"(?:(?:file|archive|stock|library|illustrative|representati(?:ve|onal)) {_PICTURE}"
    rf"|{_PICTURE} (?:used )?for (?:representation|illustrati)\w*(?: purposes?)?(?: only)?)"
)
_INSIDE = r"[^()\[\]\n]{0,80}"
# A bracket that a sentence runs on from is the story's.
_CLOSED = r"[)\]](?! ?(?-i:[a-z,;]))"
_CREDIT = r"(?:[^.]|(?<=\b\w)\.){0,80}"
_THIS_FILE = rf"this (?:(?-i:[A-Z\d])[\w.,]* |undated |handout ){{0,6}}(?:file|archive) {_PICTURE}"
_LABEL = rf"{_PICTURE}(?: credits?| source)? ?[:,]"
# "BY MONDAY EVENING" opens a telex.
_TIME = r"(?i:\w+day|(?:mid|late|early|next|last|the|then)|noon|dawn|dusk|\w*night\w*|\w+ning)\b"
_NAMES = (
    rf"(?!{_TIME})(?:our |the )?{_NAME}(?:(?:(?:,| \|)? | ?/ ?)"
    rf"(?:{_NAME}|and|in|for|via|de|van|von|correspondent|reporter|editor)){{0,12}}"
)
_STAMP = (
    r"(?=\D*\d)(?:(?:[\d:]++(?:st|nd|rd|th)?|(?i:at|on|[ap]\.?m)|[A-Z][A-Za-z]{2,8})\b\W*+){2,9}"
)

FURNITURE = Furniture(
    header_line=(
        rf"(?i:(?:{_BUTTON}\b\W{{0,3}}+){{1,20}}+|@\w+|home(?: [>›»/] [\w ]+)+"
        r"|(?:\w+ ){1,2}(?:reporter|writer|correspondent))"
        rf"|\(?(?:©|(?i:{_LABEL}|credit:|{_PICTURE} (?:by|courtesy(?: of)?):?)) ?"
        rf"(?:{_NAMES}|(?:the )?\w+)\)?"
        rf"|(?i:(?:written |words |story |reporting )?by|author):? {_NAMES}(?<!\.)"
        rf"(?:\W{{1,3}}{_STAMP})?"
        rf"|(?i:(?:first |last )?(?:published|posted|updated)):? {_STAMP}"
    ),
    file_caption_start=(
        rf"(?:FILES?|File) ?[-–—:] |FILES?[-–—:]|\(FILES?\)|FILE PHOTO\b|"
        rf"(?i:[(\[]?{_FILE}[)\]]?(?: ?[-–—:]| of | shows )"
        rf"|(?:in )?{_THIS_FILE}|an? {_FILE} (?:of|shows|showing|from)\b)"
    ),
    file_caption_end=(
        rf"(?i:[(\[]{_INSIDE}(?:{_FILE}{_INSIDE}|(?<=[(\[/])(?:file|archive)s?(?: ?[:/|]{_INSIDE})?"
        rf"|, file|{_LABEL}{_INSIDE}\b(?:file|archive)s?){_CLOSED}"
        rf"|(?:(?<=[.,|/–—-])|^) ?(?:(?:{_FILE}|file(?= ?\||$))(?:(?: ?[:|/,–—-]| by ){_CREDIT})?"
        rf"|(?:{_LABEL} ?)?(?:(?-i:[A-Z])\w*[ /]){{0,3}}{_FILE}(?: by [^.]{{0,80}})?"
        rf"|{_LABEL}[^.]{{0,60}}\b(?:file|archive)s?(?:/[^.]{{0,60}})?)\.?$"
        rf"|/file {_PICTURE}|\bin {_THIS_FILE}[^.]{{0,80}}\.?)"
    ),
    credit=rf"[(\[]{_INSIDE}(?i:{_PICTURE}|/){_INSIDE}{_CLOSED}",
    news=r"(?i:\b(?:\w{3,}ed|is|are|was|were|ha[dsv]e?|said|took|went|held|began|met|will|\w+day)\b)",
)
