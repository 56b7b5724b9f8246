"""The board of a game that installs none."""
