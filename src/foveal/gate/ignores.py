"""Comments that take a file, or a part of it, out of the check."""

import re

from foveal.errors import InputError
from foveal.text.files import Prose

_DIRECTIVE = re.compile(r"foveal(?:: *(\S+)|[ -](off|on|ignore\S*))(?: *$| +--.*)", re.I | re.S)
_BLOCK = re.compile(r"\s*.*?(?:\n\n|\Z)", re.DOTALL)


def text_to_check(prose: Prose) -> str | None:
    """The prose with its ignored parts blanked, so that offsets hold. None to skip the file."""
    spans, off_since = [], None
    for offset, comment in prose.comments:
        directive = _DIRECTIVE.fullmatch(comment)
        if directive is None:
            continue
        action = (directive[1] or directive[2]).lower()
        if action == "ignore-file":
            return None
        if action == "ignore-next":
            spans += [block.span() for block in [_BLOCK.match(prose.text, offset)] if block]
        elif action == "off":
            off_since = offset if off_since is None else off_since
        elif action == "on":
            spans.append((offset if off_since is None else off_since, offset))
            off_since = None
        else:
            raise InputError(
                f"has the unknown comment {comment!r}; "
                "use foveal: off, on, ignore-next or ignore-file"
            )
    if off_since is not None:
        spans.append((off_since, len(prose.text)))
    pieces, end = [], 0
    for start, stop in sorted(spans):
        start, stop = max(start, end), max(stop, end)
        pieces += [prose.text[end:start], re.sub(r"\S", " ", prose.text[start:stop])]
        end = stop
    return "".join([*pieces, prose.text[end:]])
