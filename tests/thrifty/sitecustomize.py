"""This runs in pytest and in every Python that a test starts.

Most are short, and would spend a quarter of their time looking for garbage among their imports.
"""

import atexit
import gc

gc.set_threshold(50_000)
atexit.register(gc.freeze)
