"""Hands as Trickster Cards exports them (PBN or PTN), perhaps pasted into a message."""
