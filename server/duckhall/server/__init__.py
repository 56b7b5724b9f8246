"""The server, in layers: `transport`, `lobby`, `rooms`, `storage`. `app` builds and connects them."""
