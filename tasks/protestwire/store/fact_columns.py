"""The columns that events, reports, checks and pins share."""

FACT_COLUMNS = """kind, event_date, date_precision, country_code, region, place, geoname_id,
    latitude, longitude, place_precision, size_text, size_low, size_high, organisations,
    participants, confidence"""


def facts_in(table: str) -> str:
    return ", ".join(f"{table}.{name.strip()}" for name in FACT_COLUMNS.split(","))
