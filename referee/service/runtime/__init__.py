"""Scheduling, background tasks and worker processes. Nothing here knows the game."""
