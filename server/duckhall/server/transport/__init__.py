"""Bytes in and out: websockets, sessions and HTTP."""
