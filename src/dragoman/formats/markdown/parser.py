"""markdown-it, made to remember the source of each bit of inline syntax."""

from collections.abc import Callable
from functools import cache

import regex
from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

from dragoman.text.marks import MAX_DEPTH
from dragoman.text.placeholders import TEMPLATE_CODE

Rule = Callable[[StateInline, bool], bool]

_NESTED_BRACKETS = 20  # Deeper ones are read as text. Each level costs the parser another pass.
_LONGEST_PENDING = 1000  # Characters.

# Syntax that CommonMark leaves to the tools built on it: maths, templates, wiki links, bare addresses.
_EXTENSION = regex.compile(
    r"(?P<point>\[\^[^\[\]\s]++\]|^\[[ xX]\](?= )|^\[![A-Za-z]++\]|^(?:!!!|\?\?\?\+?) ?[\w-]*+"
    r"|\{ ?[#:.][^{}]*+\}$|\{/\*[^{}]*\*/\})"
    r"|\$\$[^$]++\$\$|\$(?![\s\d])[^$\n]++(?<!\s)\$(?!\d)|!?\[\[[^\[\]]++\]\](?![(\[])"
    # LaTeX's \(x\) and \[x\], unless they are escaped brackets around words.
    r"|\\[(\[](?![^\\=^_]*?\p{L}{3}[^\\=^_]*+\\[)\]])(?:[^\\]|\\[^()\[\]])++\\[)\]]"
    rf"|{TEMPLATE_CODE}|(?<!\w):[a-z][a-z\d_+-]++:(?!\w)"
)
_ATTRIBUTES = regex.compile(r"\{:? ?(?:[#.]|[\w-]++=)[^{}\n]*+\}")  # After a link or picture: {width=50%}
# Whole lines of such syntax. Of them all, only the title of a container is text.
_EXTENSION_BLOCK = regex.compile(
    r"""(?: :::++ \ ?[A-Za-z]++ (?: \ ++(?P<title>[^\s{].*?) | \[(?P<title>.+)\] (?:\{.*\})? ) | :::.*
      | \{%-?\ *+(?P<tag>highlight|comment|codeblock)\b (?: (?!\{%-?\ *+(?:end)?\g<tag>)[\s\S] )*+
            \{%-?\ *+end[^{}]*+\}
      | \{\{<\ *+highlight\b (?: (?!\{\{<\ *+/?highlight)[\s\S] )*+ \{\{<\ *+/highlight\ *+>\}\}
      | \{%[^{}]*+(?<=%)\} | \{\{[<%][^{}]*+\}\}
      | (?: import\ (?: [\w*\ ,]{0,100}(?:\{[^{}]*+\}\ )?from\ )?['"]  # MDX's JavaScript, and its elements.
          | export\ (?: (?:const|let|var)\ \w+\ ?= | (?:default|function)\ (?=.*[({;]) | \{ )
        ) .*+ (?:\n.++)*+
      | <[A-Z][\w.]*+ [^<>{}]*+ (?: \{ (?: [^{}]++ | \{ (?:[^{}]++|\{[^{}]*+\})*+ \} )*+ \} [^<>{}]*+ )++ >
    ) [ \t]*+ $""",
    regex.VERBOSE | regex.MULTILINE,
)


def _dialect(max_nesting: int) -> MarkdownIt:
    return MarkdownIt("commonmark", {"maxNesting": max_nesting}).enable(["table", "strikethrough"])


@cache
def block_parser(indents_code: bool) -> MarkdownIt:
    markdown = _dialect(MAX_DEPTH).disable(["inline", "text_join"] + ([] if indents_code else ["code"]))
    markdown.block.ruler.after("fence", "extension", _extension_block, {"alt": ["paragraph", "blockquote"]})
    return markdown


@cache
def inline_parser() -> MarkdownIt:
    markdown = _dialect(_NESTED_BRACKETS)
    markdown.inline.ruler.before("text", "flush", _flush)
    markdown.inline.ruler.before("escape", "extension", _extension)
    for name in ("backticks", "link", "image", "autolink", "newline", "escape", "html_inline"):
        markdown.inline.ruler.at(name, _recording(getattr(rules_inline, name.removesuffix("s"))))
    return markdown


def _recording(rule: Rule) -> Rule:
    """Make a rule note the source of what it matched, which the parser's tokens do not keep."""

    def recorded(state: StateInline, silent: bool) -> bool:
        start = state.pos
        if not rule(state, silent):
            return False
        if not silent and not state.pending and state.tokens and "source" not in state.tokens[-1].meta:
            meta = state.tokens[-1].meta
            if state.src[state.pos - 1] in ")]`" and (
                more := _ATTRIBUTES.match(state.src, state.pos, state.posMax)
            ):
                state.pos = more.end()
            meta["source"] = state.src[start : state.pos]
            if rule in (rules_inline.link, rules_inline.image):
                bracket = state.src.index("[", start)
                meta["label_end"] = state.md.helpers.parseLinkLabel(state, bracket, False) - start
        return True

    return recorded


def _flush(state: StateInline, silent: bool) -> bool:
    """The parser copies its pending text at each sign that proves to be no syntax, so it is kept short."""
    if not silent and len(state.pending) > _LONGEST_PENDING and not state.pending.endswith(" "):
        state.pushPending()
    return False


def _extension_block(state: StateBlock, line: int, _: int, silent: bool) -> bool:
    match = _EXTENSION_BLOCK.match(state.src, state.bMarks[line] + state.tShift[line])
    if match and not silent:
        state.line = line + 1 + match[0].count("\n")
        if match["title"]:
            state.push("title", "h6", 0)
            token = state.push("inline", "", 0)
            token.content, token.map = match["title"], [line, state.line]
    return match is not None


def _extension(state: StateInline, silent: bool) -> bool:
    if silent or not (match := _EXTENSION.match(state.src, state.pos, state.posMax)):
        return False
    token = state.push("point" if match["point"] else "atom", "", 0)
    token.content = token.meta["source"] = match[0]
    state.pos = match.end()
    return True
