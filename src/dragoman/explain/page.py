"""Pages that are one file each: the explorer, and the frame that the evaluation report shares with it."""

import base64
import hashlib
import json
from collections.abc import Sequence
from html import escape
from importlib.resources import files
from typing import Any

from dragoman.explain import palette
from dragoman.explain.sentence import printable
from dragoman.text import languages

_EXPLORER_SCRIPTS = ("dom", "views", "sentences", "heat_map", "heads", "choices", "explorer")


def explorer_page(data: dict[str, Any]) -> str:
    source, target = data["source"], data["target"]
    carried = to_script(data | {"palette": {"light": palette.ON_LIGHT, "dark": palette.ON_DARK}})
    return page(
        name="Attention explorer",
        subject=printable(source["text"])[:80],
        facts=[data["model"], language_pair(source["language"], target["language"])],
        body=f'{asset("explorer.html")}<script type="application/json" id="data">{carried}</script>',
        style=asset("explorer.css"),
        script="\n".join(asset(f"{name}.js") for name in _EXPLORER_SCRIPTS),
    )


def page(name: str, subject: str, facts: Sequence[str], body: str, style: str, script: str = "") -> str:
    """`body` is markup; `name`, `subject` and `facts` are text. The browser runs no script but this one."""
    script = asset("theme.js") + script
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    html = asset("frame.html").format(
        policy=f"default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-{digest}'",
        name=escape(name),
        subject=escape(subject),
        facts="".join(f"<li><bdi>{escape(fact)}</bdi></li>" for fact in facts if fact),
        style=asset("theme.css") + style,
        body=body,
        script=script,
    )
    return html.encode(errors="replace").decode()  # The name of a file need not be valid Unicode.


def notebook_frame(html: str) -> str:
    """A frame keeps the page's styles and script apart from the notebook's, and from a second page's."""
    return (
        f'<iframe title="Attention explorer" sandbox="allow-scripts" srcdoc="{escape(html)}" '
        'style="width:100%;height:900px;border:1px solid #8884;border-radius:12px"></iframe>'
    )


def to_script(data: Any) -> str:
    """JSON in which no text can close the element that holds it."""
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")


def language_pair(source: str | None, target: str | None) -> str:
    return f"{languages.name(source)} → {languages.name(target)}" if source and target else ""


def asset(name: str, package: str = "dragoman.explain") -> str:
    return (files(package) / "assets" / name).read_text(encoding="utf-8")
