"""What site generators add to Markdown and HTML, which those parsers would take for text."""

import re

# Front matter starts with a key or a comment, which tells it from prose between two rules.
FRONT_MATTER = re.compile(
    r"\A\s*(---|\+\+\+)[ \t]*\n(?=\s*(?:[\w\"'.-]+(?: \w+)?[ \t]*[:=]|\[)|#)"
    r"(?s:.*?)^(?:\1|\.\.\.)[ \t]*$",
    re.MULTILINE,
)
# A tag holds no HTML end tag: in "<code>{{</code> and <code>}}</code>" there is none.
TEMPLATE_TAG = re.compile(r"\{\{(?:(?!</\w)[^{}])*\}\}|\{([%#])(?:(?!</\w)[^{}])*\1\}")


def blank_out(text: str, *patterns: re.Pattern[str]) -> str:
    """`text` with each match overwritten by spaces, so that lines and columns hold."""
    for pattern in patterns:
        text = pattern.sub(lambda match: re.sub(".", " ", match[0]), text)
    return text
