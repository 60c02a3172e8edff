"""Errors that a user can cause. Each message is one line that names the place and the cure."""


class SentreeError(Exception):
    """The base of every error that bad input or a bad option can cause."""


class InputError(SentreeError, ValueError):
    """A text, file or option that cannot be used as it is."""


class InputTypeError(SentreeError, TypeError):
    """An argument of the wrong type, such as bytes where a string belongs."""


class ModelFileError(SentreeError):
    """A model file that is missing, damaged, foreign or too new."""


class TrainingError(SentreeError):
    """Training that cannot go on."""


class MissingExtraError(SentreeError, ImportError):
    """An optional dependency that is not installed."""
