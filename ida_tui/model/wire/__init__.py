"""The service's replies as pydantic models: the only code that knows its field names.

pydantic is slow to load, so nothing that the first frame needs may import this package.
"""
