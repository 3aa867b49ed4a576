"""Checking releases' files, and comparing two. It needs no database."""

from dataclasses import dataclass
from pathlib import Path

from protestwire.errors import ProtestwireError
from protestwire.exports.release.manifest import Manifest
from protestwire.text.display import count, printable


@dataclass(frozen=True, repr=False)
class Verified:
    # Of each release's manifest, which has those of its other files.
    checksums: tuple[str, ...]
    # From the first release to the second.
    differences: tuple[str, ...]
    lines: tuple[str, ...]

    def __repr__(self) -> str:
        return printable("\n".join(self.lines))


def whole(folder: Path) -> Manifest:
    manifest = Manifest.read(folder)
    if faults := manifest.faults():
        raise ProtestwireError(f"{folder} is not as it was released: {'; '.join(faults)}.")
    return manifest


def verify(folder: Path, other: Path | None = None) -> Verified:
    manifests = [whole(one) for one in (folder, other) if one]
    lines = []
    for one in manifests:
        made = f"made on {str(one.fields.get('created_at'))[:10]}"
        lines += [
            f"{one.folder} is whole: {count(len(one.files) + 1, 'file')}, {made} by protestwire "
            f"{one.fields['protestwire_version']}.",
            f"  SHA-256 of its manifest: {one.checksum}",
        ]
        if strangers := one.strangers():
            lines.append(f"  No part of it, and not checked: {', '.join(strangers)}")
    found = []
    if other:
        from protestwire.exports.release.differences import differences

        found = differences(*manifests)
        lines += ["", f"From {folder} to {other}:" if found else "Nothing differs."]
        lines += [f"  {line}" for line in found]
    return Verified(tuple(one.checksum for one in manifests), tuple(found), tuple(lines))
