"""A stand-in IDA server with example history."""
