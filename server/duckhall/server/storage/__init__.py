"""Redis: the connection, the keys and scripts, the stored format of a step, and the private Redis."""
