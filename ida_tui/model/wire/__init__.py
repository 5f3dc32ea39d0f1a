"""The service's replies as pydantic models: the only code that knows its field names.

pydantic is slow to load, so nothing that the first frame needs may import this package.
"""

import os

# A plugin would be shown every reply, and looking for one reads the metadata of each installed package.
os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
