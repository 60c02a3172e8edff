"""Tokens and sentences with offsets, and the vocabulary that turns tokens into rows."""
