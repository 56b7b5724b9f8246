"""Rooms. `state`, `seating`, `schedule` and `updates` are pure; the other modules do the I/O around them."""
