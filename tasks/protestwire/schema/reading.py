"""What each reading option means, for the commands' help and the DAGs' forms."""

import re

COLUMN_OPTIONS = {
    "text_column": "Column that holds the body.",
    "title_column": "Column that holds the headline.",
    "date_column": "Column that holds the day of publication.",
    "url_column": "Column that holds the address.",
    "id_column": "Column that holds the article's own id.",
    "source_column": "Column that holds the outlet.",
}
READING_OPTIONS = COLUMN_OPTIONS | {
    "source": "The outlet, for records that name none.",
    "date_order": "How to read 03/04/2021, when the file does not settle it: dmy or mdy.",
    "encoding": "Of files that are not Unicode, such as cp1250. By default it is detected.",
}
_FORM_FIELDS = {f"--{name.replace('_', '-')}": name for name in READING_OPTIONS} | {
    "--from": "from_date",
    "--to": "to_date",
    "--model": "model",
}


def in_form_terms(message: str) -> str:
    """Messages name an option as the command line spells it, which Airflow's form does not."""

    def respelt(flag: re.Match[str]) -> str:
        return f"`{_FORM_FIELDS[flag[0]]}`" if flag[0] in _FORM_FIELDS else flag[0]

    return re.sub(r"(?<!\S)--[a-z][a-z-]*\b", respelt, message)
