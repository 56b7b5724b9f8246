"""Whether one bot is stronger than another."""

from .duel import Comparison, Duel, compare

__all__ = ["Comparison", "Duel", "compare"]
