"""The operator's work on the stored games."""
