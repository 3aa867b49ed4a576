"""How slow work tells its caller how far it is."""

from collections.abc import Callable
from contextlib import AbstractContextManager

# The step's name, the amount done and the total.
OnProgress = Callable[[str, int, int], None]
# Entered only when the slow part begins, so that a refusal draws no bars.
ProgressDisplay = Callable[[], AbstractContextManager[OnProgress]]
# A line that a person should see while the work goes on.
OnNotice = Callable[[str], None]
