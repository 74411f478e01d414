"""What became of each file of a folder."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from dragoman.formats.provenance import Unsure

_MOST_NAMED = 5


@dataclass
class FolderReport:
    """Each path is that of a source file."""

    translated: list[Path] = field(default_factory=list)
    unchanged: list[Path] = field(default_factory=list)
    skipped: dict[Path, str] = field(default_factory=dict)
    """With the reason."""
    failed: dict[Path, str] = field(default_factory=dict)
    flagged: dict[Path, list[str]] = field(default_factory=dict)
    """With the warnings."""
    stale: dict[Path, list[str]] = field(default_factory=dict)
    """With a line for each stale translation. In a check, also for each that is missing or out of date."""
    copied: list[Path] = field(default_factory=list)
    least_certain: list[Unsure] = field(default_factory=list)

    def add_stale(self, path: Path, lines: list[str]) -> None:
        if lines:
            self.stale[path] = lines

    def summary(self) -> str:
        count = len(self.translated)
        lines = [f"Translated {count:,} file{'s' * (count != 1)}."]
        if self.unchanged:
            lines.append(f"Up to date: {len(self.unchanged):,}.")
        for reason in Counter(self.skipped.values()):
            lines.append(
                _line(f"Skipped, as {reason}", [at for at, why in self.skipped.items() if why == reason])
            )
        others = {"Copied": self.copied, "Stale": self.stale, "Flagged with warnings": self.flagged}
        for label, paths in (*others.items(), ("Failed", self.failed)):
            lines += [_line(label, list(paths))] if paths else []
        return "\n".join(lines)


def _line(label: str, paths: list[Path]) -> str:
    names = ", ".join(map(str, paths[:_MOST_NAMED])) + ", …" * (len(paths) > _MOST_NAMED)
    return f"{label}: {len(paths):,} ({names})."
