"""What the user sets going from any screen: hides, notes, sharing, sync, sign-in and the cache."""
