"""A report's hands, step by step: for a terminal, as a typed record, or as a page."""
