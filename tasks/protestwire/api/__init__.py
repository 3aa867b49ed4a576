"""The names that `import protestwire` offers. They never print, exit or change the environment."""

import logging
import warnings

# Or Python would print the library's warnings for a caller who has not set logging up.
logging.getLogger("protestwire").addHandler(logging.NullHandler())
# Our libraries import tqdm, which says so in a notebook that has no ipywidgets.
warnings.filterwarnings("ignore", "IProgress not found")
