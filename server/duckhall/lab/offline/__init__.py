"""What the arena, tournaments and comparisons share."""
