"""What training adds to a network for its daily use. It is saved with the head."""

from dataclasses import asdict, dataclass, replace

from protestwire.models.calibration import Calibration
from protestwire.models.encoders.base import Parts
from protestwire.models.fast.screen import Screen

SCREEN = "screen.json"


@dataclass(frozen=True)
class Serving:
    # Whether the 8-bit graph was found to agree with the network.
    has_graph: bool = False
    calibration: Calibration | None = None
    screen: Screen | None = None

    @classmethod
    def of(cls, head: Parts) -> "Serving":
        line = head.config.get("calibration")
        return cls(
            head.config.get("has_graph", False),
            Calibration(**line) if line else None,
            Screen.from_bytes(head.files[SCREEN]) if SCREEN in head.files else None,
        )

    def added_to(self, head: Parts) -> Parts:
        line = asdict(self.calibration) if self.calibration else None
        files = {SCREEN: self.screen.to_bytes()} if self.screen else {}
        return replace(head, config={"has_graph": self.has_graph, "calibration": line}, files=files)
