"""The client for the IDA service."""

import sys

# httpx loads its own command line, and Rich and Pygments with it, unless that import fails.
sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
