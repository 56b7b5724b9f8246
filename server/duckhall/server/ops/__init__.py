"""What a host sets and watches: settings, limits, metrics, logs, and pruning."""
