"""The failure that a user can mend."""


class Refusal(ValueError):
    """Its message names the cause, and is shown without a traceback."""


def printable(line: str) -> str:
    """For a terminal, which would obey any escape code in a user's words."""
    return "".join(letter if letter.isprintable() else "?" for letter in line)


def cause_of(error: Exception) -> str:
    if not isinstance(error, OSError):
        return str(error)
    # NumPy reports a short write by its byte counts alone.
    hint = "" if error.errno else ". The disk may be full, or a file-size limit reached."
    return f"could not read or write: {error}{hint}"
