"""Settling a disputed hand, from one of our logs, a typed record or a Trickster Cards export."""

from referee.audit.files import audit, audit_file
from referee.audit.finding import Finding, Verdict
from referee.audit.report import Report

__all__ = ["Finding", "Report", "Verdict", "audit", "audit_file"]
