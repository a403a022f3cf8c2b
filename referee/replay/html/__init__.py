"""Reports as one page that needs no network: the verdict, the findings and a table to step through."""

from referee.replay.html.page import page_of, render

__all__ = ["page_of", "render"]
