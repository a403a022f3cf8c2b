"""Streams of updates to players, spectators and platforms."""
