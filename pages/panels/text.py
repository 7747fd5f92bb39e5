"""Users' text inside Streamlit's Markdown."""

import re

# Streamlit finds these after it has resolved escapes: emoji codes, addresses, and arrows such as "->".
REWRITTEN = re.compile(r":(?=[\w+/-]+:|//)|(?i:www)(?=\.)|@(?=\w)|(?<!\S)[-<>~](?=(?:[-=>]|->)(?!\S))")


def md(text: object) -> str:
    """Escape text for anything that Streamlit reads as Markdown: messages, captions, labels and help.

    A word joiner, which shows as nothing, breaks up what no escape can protect.
    """
    broken_up = REWRITTEN.sub("\\g<0>\u2060", " ".join(str(text).split()))
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", broken_up)
