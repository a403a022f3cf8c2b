"""Reports as one page that needs no network: the verdict, the findings and a table to step through."""

from referee.replay.html.page import render

__all__ = ["render"]
