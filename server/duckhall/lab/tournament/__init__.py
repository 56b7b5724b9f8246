"""Ranking any number of bots."""

from .plan import Plan
from .report import Report
from .run import run
from .saved import saved_seed

__all__ = ["Plan", "Report", "run", "saved_seed"]
