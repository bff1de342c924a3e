"""The failures that are shown without a traceback."""


class Refusal(ValueError):
    """Its message names the cause, and is shown without a traceback."""


class SolverError(ArithmeticError):
    """No method found an answer that meets the optimality conditions."""


# Each has a message that says all that a user needs.
EXPLAINED = (Refusal, OSError, SolverError)


def printable(line: str) -> str:
    """For a terminal, which would obey any escape code in a user's words."""
    return "".join(letter if letter.isprintable() else "?" for letter in line)


def cause_of(error: Exception) -> str:
    if isinstance(error, SolverError):
        return (
            f"no result was written, because one fit could not be proved optimal ({error}). "
            "Try a larger alpha, or leave out columns that nearly repeat others."
        )
    if not isinstance(error, OSError):
        return str(error)
    # NumPy reports a short write by its byte counts alone.
    hint = "" if error.errno else ". The disk may be full, or a file-size limit reached."
    return f"could not read or write: {error}{hint}"
