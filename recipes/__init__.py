"""The scripts that build the bundled weights."""
