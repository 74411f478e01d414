"""What the pages of a folder link to, so that the links still work in their translations."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import quote, unquote

import regex

from dragoman.documents.reading import read_file
from dragoman.errors import DragomanError
from dragoman.formats.registry import SUFFIXES

# In bytes, since the syntax is ASCII. It matches a relative path, without its #fragment or ?query.
_LINK = regex.compile(
    rb"""(?: ^[ \t]*+ (?P<fence>`{3,}+(?!.*`)|~{3,}+) (?s:.*?) (?:^[ \t]*+(?P=fence)|\Z)  # Code has no links.
           | `[^`\n]++` ) (*SKIP)(*FAIL)
       | (?: (?: \]\(\s*+ | ^\ {0,3}\[[^\]\n]++\]:[ \t]*+ ) (?P<enclosed><)?
           | (?: \b(?:href|src|poster)= | \burl\( | @import\  ) (?P<enclosed>["'])?
           | \bsrcset=["']? | \d[wx],\s*+ )
         (?![/\#])
         (?P<path> (?(enclosed) [^\n\#?<>"':]++ | (?: [^\s\#?()<>"':,]++ | \([^\s()]*+\) )++ ) )
         (?!:) (?=(?:\#(?P<fragment>[^\s()<>"']++))?)""",
    regex.VERBOSE | regex.MULTILINE,
)


class Links:
    def __init__(self, paths: Iterable[Path]) -> None:
        self.anchors: dict[Path, set[str]] = {}
        """For each page, the fragments of the links in the pages that name it."""
        self.targets: set[Path] = set()
        """The files that pages and their style sheets link to. These paths are all absolute."""
        waiting = [absolute(path) for path in paths if is_page(path)]
        while waiting:
            self._read(waiting.pop(), waiting)

    def _read(self, page: Path, waiting: list[Path]) -> None:
        try:
            data = read_file(page) if page.is_file() else b""
        except DragomanError:  # It is reported when its turn comes.
            return
        for link in _LINK.finditer(data):
            target = _target(link, page)
            if target.suffix == ".css" and target not in self.targets:
                waiting.append(target)
            self.targets.add(target)
            for one in _pages_for(target) if link["fragment"] else ():
                self.anchors.setdefault(one, set()).add(unquote(link["fragment"].decode(errors="replace")))


def is_page(path: Path) -> bool:
    return SUFFIXES.get(path.suffix.lower()) in ("markdown", "html")


def absolute(path: Path) -> Path:
    """With no "..", which a browser also takes away without following links."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def with_links_from(data: bytes, page: Path, folder: Path, translation: Path) -> bytes:
    """The page, in which a link to a file outside its `folder` leads there from its `translation`."""
    page, folder, translation = map(absolute, (page, folder, translation))

    def redirected(link: regex.Match[bytes]) -> bytes:
        target = _target(link, page)
        is_right = target.is_relative_to(folder) or target == _target(link, translation)
        if is_right or not os.path.lexists(target):
            return link[0]
        path = quote(Path(os.path.relpath(target, translation.parent)).as_posix())
        path += "/" * link[0].endswith(b"/")
        return link[0][: link.start("path") - link.start()] + path.encode()

    return _LINK.sub(redirected, data)


def _target(link: regex.Match[bytes], page: Path) -> Path:
    return absolute(page.parent / unquote(link["path"].decode(errors="replace")).replace("\0", ""))


def _pages_for(target: Path) -> Iterator[Path]:
    """A site's generator lets a link leave out the suffix, or name the HTML that it will make."""
    yield target
    if target.name:
        yield from (target.with_suffix(suffix) for suffix in (".md", ".mdx"))
    yield from (target / name for name in ("index.md", "README.md"))
