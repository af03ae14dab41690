"""Which files a check reads, and why it leaves the others out."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from pathspec import GitIgnoreSpec

from foveal.errors import InputError
from foveal.gate.settings import Settings, absolute
from foveal.text.files import decode
from foveal.text.files.folders import is_folder, walk

# Other people's files, and lists that only have the suffix of a text.
_DEFAULT_EXCLUDES = [
    "node_modules/",
    "site-packages/",
    "*.egg-info/",
    ".*_cache/",
    "requirements*.txt",
    "constraints*.txt",
    "CMakeLists.txt",
    "robots.txt",
]


class Selection:
    """Applies `exclude` to every file, and `.gitignore` to those that are found in folders."""

    def __init__(self, settings: Settings) -> None:
        self._root = settings.root
        self._exclude = _patterns(list(settings.exclude), "exclude")
        self._defaults = _patterns(_DEFAULT_EXCLUDES, "foveal")
        self._gitignore = cache(_read_gitignore)

    def expand(self, path: Path) -> Iterator[tuple[Path, str | None]]:
        """Each document at or under `path`, or folder of them, with any reason to skip it."""
        if not is_folder(path):
            excluded = path.exists() and self._is_excluded(path, self._root)
            yield path, "excluded" if excluded else None
            return
        start = absolute(path)
        top = self._repository(start)
        if self._is_ignored(start, top):
            top = start  # asked for by name, so only the .gitignore files inside it count
        skipped: list[tuple[Path, str]] = []

        def leave_out(child: Path) -> bool:
            if child.name == ".git":
                return True
            reason = self._why_skipped(child, start, top)
            if reason and (not is_folder(child) or any(walk(child, lambda _: False))):
                skipped.append((child, reason))
            return reason is not None

        yield from ((file, None) for file in walk(path, leave_out))
        yield from skipped

    def _why_skipped(self, path: Path, start: Path, top: Path) -> str | None:
        if self._is_excluded(path, start):
            return "excluded"
        if self._is_ignored(absolute(path), top):
            return "in .gitignore"
        if self._defaults.match_file(_relative(absolute(path), start)):
            return "excluded by default"
        return None

    def _is_excluded(self, path: Path, start: Path) -> bool:
        path = absolute(path)
        base = next((b for b in (self._root, start) if path.is_relative_to(b)), path.parent)
        return path != base and self._exclude.match_file(_relative(path, base))

    def _is_ignored(self, path: Path, top: Path) -> bool:
        """As in Git, the nearest .gitignore that speaks of a path decides."""
        for folder in path.parents:
            if not folder.is_relative_to(top):
                break
            verdict = self._gitignore(folder).check_file(_relative(path, folder)).include
            if verdict is not None:
                return verdict
        return False

    def _repository(self, folder: Path) -> Path:
        """The highest folder whose .gitignore counts."""
        tops = [each for each in (folder, *folder.parents) if (each / ".git").exists()]
        return tops[0] if tops else self._root if folder.is_relative_to(self._root) else folder


def _relative(path: Path, base: Path) -> str:
    return path.relative_to(base).as_posix() + "/" * is_folder(path)


def _patterns(lines: list[str], origin: object) -> GitIgnoreSpec:
    try:
        return GitIgnoreSpec.from_lines(lines)
    except ValueError as error:
        raise InputError(f"{origin}: {error}") from None


def _read_gitignore(folder: Path) -> GitIgnoreSpec:
    file = folder / ".gitignore"
    return _patterns(decode(file.read_bytes()).splitlines() if file.is_file() else [], file)
