"""Building HTML in which a plain string is always text."""

from html import escape


class Markup(str):
    """What `tag` made, and so the only kind of string that it does not escape."""


def tag(name: str, /, *children: str, **attributes: object) -> Markup:
    """`name` may carry classes, as in "p.hint". An underscore in an attribute's name is a hyphen."""
    name, *classes = name.split(".")
    attributes = {"class": " ".join(classes) or None, **attributes}
    written = "".join(
        f' {key.replace("_", "-")}="{_value(value)}"'
        for key, value in attributes.items()
        if value is not None
    )
    inside = "".join(child if isinstance(child, Markup) else escape(child) for child in children)
    return Markup(f"<{name}{written}>{inside}</{name}>")


def _value(value: object) -> str:
    return f"{value:.2f}" if isinstance(value, float) else escape(str(value))
