"""The terminal game of `referee play`."""
