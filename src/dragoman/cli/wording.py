"""How the command line writes the options and actions that messages name."""

import re

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
# The other flags are their keywords, with hyphens.
_FLAGS = {
    "source_language": "--from",
    "target_language": "--to",
    "model": "-m",
    "models": "-m",
    "output": "-o",
    "settings": "--set",
}
_ACTIONS = {
    "train_model": "dragoman train CORPUS --from {} --to {} -o DIR",
    "show_corpus": "`dragoman corpus`",
}


def printable(message: str) -> str:
    """Spells out the control characters of a file's name or key, which a terminal would obey."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], message)


def on_the_command_line(name: str, value: str) -> str:
    if name in _ACTIONS:
        return _ACTIONS[name].format(*value.split())
    flag = _FLAGS.get(name, "--" + name.replace("_", "-"))
    return f"{flag} {value}" if value not in ("", "True") else flag
