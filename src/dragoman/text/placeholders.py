"""The grammar of placeholders: the parts of a message that a program fills in, such as %s and {name}.

In prose a placeholder must be unmistakable, since "5% off" has none. In a message from a catalogue,
whatever a program could take for one is one. The patterns work with `re.VERBOSE` and without.
"""

import re

_WIDTH = r"(?:\d{1,9}|\*(?:\d{1,2}\$)?)"


def _printf(conversions: str, flags: str = "") -> str:
    """%[argument][flags][width][.precision][length]conversion, as in %s, %2$d, %(name)s and %-5.1lf."""
    return (
        rf"%(?:\d{{1,2}}\$|\([^()\n]{{0,60}}\))?[-+#0'{flags}]{{0,5}}{_WIDTH}?(?:\.{_WIDTH}?)?"
        rf"(?:<PRI\w+>|(?:hh|ll|[hlLqjzt])?{conversions})"
    )


TEMPLATE_CODE = r"\{\{[^{}]*+\}\}|\{%[^{}]*+(?<=%)\}"  # Jinja, Liquid and their kin, in a page.
NAMED = r"%[a-zA-Z][\w-]*\w|(?<!\w)[@!][a-z][\w-]*\w"  # Drupal's %user and @count, among others.
CODE = r"``[^\n]{1,500}?``|`[^`\n]{1,500}`|<(?:code|kbd|samp|var)>[^<\n]{1,500}+</(?:code|kbd|samp|var)>"
BLOCK_TAG = r"</?(?:blockquote|d[dlt]|div|h[1-6r]|li|[ou]l|p|table|t[dhr])(?:[ ][^<>=\n]++=[^<>\n]*+)?/?>"
# The answers that a prompt takes: [y/N]
ANSWERS = r"(?i:[\[(](?:[a-z](?:[/|,][a-z?]){1,15}|(?:y|yes)(?:[/|][a-z?]{1,8}){1,8}|y[ ]or[ ]n)[\])])"
LISP = r"~(?:[\d,vV#+-]|'.){0,20}+[:@]{0,2}(?:/[\w:-]++/|[^\s\d])"  # Its format directives: ~A, ~5,2F, ~{
_SHELL = r"\$[A-Za-z_]\w*+"

IN_PROSE = "|".join(
    [
        r"[$#%]?\{\{[^{}\n]{0,200}\}\}\}?|\{%[^{}\n]{0,200}%\}",  # Template code, of a bounded length.
        r"[$#%]?\{[^{}\s]{0,100}\}|\{[ ]?[\w.$]{1,60}(?:,[ ]?\w{1,20}){0,2}[ ]?\}",  # {name}, {n, number}
        # After a digit or before a full stop, % is a percentage.
        r"(?<!\d)(?!%\.[^\d*])" + _printf("[diouxXeEfFgGcspr@]") + r"(?![A-Z_]{2,40}%)",
        r"(?<!\d)%[A-Za-z_]\w{1,60}%|(?<![\d%])%(?:\d{1,2}|[A-Za-z])\b|%%",  # %PATH%, %1, %Y
        rf"(?<!\w){_SHELL}|\$\([\w .-]{{1,60}}\)",
        r"(?<![\w/~])~[ADSads]\b",  # Lisp's commonest
    ]
)

_BESIDES_PRINTF = "|".join(
    [
        r"%[<{]\w+[>}](?:[-\d.]*[sdf]\b)?",  # Ruby's %<name>s and %{name}
        r"%L?\d+",  # Qt's %1
        rf"\$\{{\w+\}}|{_SHELL}",
        r"\{\{[ ]?[\w.]+[ ]?\}\}",
        r"&\#?\w+;",  # An entity is no placeholder, but must be kept like one.
        r"\{[\w.\[\]]*+(?:![rsa])?(?:[:,](?:[^{}]|\{[^{}]*+\})*+)?\}",  # {0}, {name!r:>{width}}
    ]
)
IN_MESSAGE = f"{_printf('[a-zA-Z@]')}|{_BESIDES_PRINTF}"
IN_CATALOGUE = "|".join(
    [
        r"<xliff:g\b[^>]*+>[^<]*+</xliff:g>",  # Android
        r"\{\{[^{}]*+\}\}\}?|\$t\([^()]*+\)",  # i18next
        r"\$\w++\$|\$\d",  # Browser extensions
        r"@(?:\.\w++)?:[\w.]*\w",  # Vue's links to other messages
        r"%\#@\w++@",  # Apple's plurals
        r"(?<![\w:]):[a-z_]{2,}+\b(?!:)",  # Laravel
        r"%Ln|%[a-zA-Z_]{2,}+%",  # Qt and Symfony
        IN_MESSAGE,
    ]
)
IN_PRINTF_MESSAGE = f"{_printf('[a-zA-Z@]', flags=' ')}|{_BESIDES_PRINTF}"  # There even "% d" is one.


def is_positional(placeholder: str) -> bool:
    """Whether nothing but its order says which argument it shows: true of %s and {}, but not of %1$s."""
    return bool(re.match(r"%(?!\d+\$|[({]|<(?!PRI)|L?\d+$|m$|.*%$)|\{[}:!]|~[^%&]", placeholder))


def is_numeric(placeholder: str) -> bool:
    """Whether it is likely to show a number of some sort, by its conversion or by its name."""
    return bool(
        re.search(r"^%.*[diuf]$|^~D$|:[\d.,]*[df]\}|(?i:count|total|num(?:ber)?|\bn)\W*$", placeholder)
    )


def is_count(placeholder: str) -> bool:
    """Whether it can be the whole number on which a message's plural form depends."""
    counts = r"%(?:\d+\$|\(\w+\))?'?[hlzj]*[diu]|%\((?:count|num|n)\)s|%?\{(?:count|num|n)\}"
    counts += r"|\{\{ ?count ?\}\}|%L?n"
    return bool(re.fullmatch(counts, placeholder))
