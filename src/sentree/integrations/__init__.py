"""sentree inside other tools. Each module needs its own tool installed."""
