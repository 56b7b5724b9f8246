"""Requests: signing in, and making, finding, entering and leaving rooms."""
