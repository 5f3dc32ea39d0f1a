"""The durable copy of what the service said. It may be the only one, so it is migrated and repaired, never dropped."""
