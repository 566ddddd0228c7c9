"""The one exception that users are meant to see."""


class CrcError(ValueError):
    """Something the user can mend. The message names the cause and the remedy."""
