"""GeoJSON (RFC 7946), one feature to a line."""

import json
from datetime import date
from typing import BinaryIO

from protestwire.schema.tables import Table


def write(table: Table, file: BinaryIO) -> None:
    names = table.names
    file.write(b'{"type": "FeatureCollection", "features": [')
    for number, row in enumerate(table.rows):
        properties = dict(zip(names, row, strict=True))
        position = [properties["longitude"], properties["latitude"]]
        geometry = None if None in position else {"type": "Point", "coordinates": position}
        feature = {"type": "Feature", "geometry": geometry, "properties": properties}
        file.write(b",\n" if number else b"\n")
        file.write(json.dumps(feature, ensure_ascii=False, default=date.isoformat).encode())
    file.write(b"\n]}\n")
