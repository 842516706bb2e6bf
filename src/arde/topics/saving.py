"""Writing topics as a file for a person to edit."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from arde.core.files import write_text
from arde.topics.topic_set import TopicSet

TOPICS_SUFFIXES = (".toml",)
_HEADING = """\
# Give this file as --topics, and each run is sorted the same way, so that figures compare.
# Rename a topic by changing its name, and merge two by joining their lists. To leave one out of
# the insights, add its name to `ignore` under [options]. The examples are customers' own words.
"""


def _string(text: str) -> str:
    """Return a TOML string. It is JSON's, except that DEL must be escaped."""
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def _lists(lists: Mapping[str, Sequence[str]]) -> list[str]:
    return [
        f"{_string(name)} = [\n" + "".join(f"    {_string(item)},\n" for item in items) + "]\n"
        for name, items in lists.items()
    ]


def write_topics(path: Path, topics: TopicSet) -> None:
    """Write the topics as TOML, which `read_topics` reads back unchanged."""
    options = {"ignore": topics.ignore, "general": topics.general, "subjects": topics.subjects}
    lines = [_HEADING, *_lists(topics.examples), "[options]"]
    lines += [f"{key} = [{', '.join(map(_string, names))}]" for key, names in options.items()]
    lines.append(f"names_count = {json.dumps(topics.names_count)}")
    if topics.threshold is not None:
        lines.append(f"threshold = {topics.threshold}")
    lines += ["", "# Each problem stays with the topic that its examples belong to.", "[problems]"]
    write_text(path, "\n".join([*lines, *_lists(topics.problems)]))
