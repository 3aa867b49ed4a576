"""GeoJSON (RFC 7946), one feature to a line."""

import json
from datetime import date
from typing import Any, BinaryIO

from protestwire.schema.tables import Table


def write(table: Table, file: BinaryIO) -> None:
    names = table.names
    file.write(b'{"type": "FeatureCollection", "features": [')
    for number, row in enumerate(table.rows):
        properties = dict(zip(names, row, strict=True))
        position = [properties["longitude"], properties["latitude"]]
        is_placed = None not in position and not _is_only_a_country(properties)
        geometry = {"type": "Point", "coordinates": position} if is_placed else None
        feature = {"type": "Feature", "geometry": geometry, "properties": properties}
        file.write(b",\n" if number else b"\n")
        file.write(json.dumps(feature, ensure_ascii=False, default=date.isoformat).encode())
    file.write(b"\n]}\n")


def _is_only_a_country(row: dict[str, Any]) -> bool:
    """A map would show its centre as a place where something happened."""
    # ACLED's layout has one precision for a region and a country.
    is_so_for_acled = row.get("geo_precision") == 3 and not row.get("admin1")
    return is_so_for_acled or row.get("place_precision") == "country"
