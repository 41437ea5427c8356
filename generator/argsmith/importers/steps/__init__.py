"""Carry the script's statements and functions over as `x-steps` and `x-functions`."""
