"""What the user does, once for both front ends."""
