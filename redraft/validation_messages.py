"""Words pydantic's validation errors for a user: which field is wrong, and how."""

from pydantic import ValidationError


def field_problems(error: ValidationError) -> list[str]:
    """Return each validation fault as `path.to[0].field: what is wrong`."""
    problems = []
    for fault in error.errors(include_url=False):
        path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in fault["loc"])
        message = fault["msg"].removeprefix("Value error, ")
        if fault["type"] == "string_too_long":
            most, length = fault["ctx"]["max_length"], len(fault["input"])
            message = f"may have {most:,} characters, and has {length:,}. Shorten or split it"
        problems.append(f"{path.lstrip('.')}: {message}" if path else message)
    return problems
