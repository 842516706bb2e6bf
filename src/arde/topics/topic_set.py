"""What a topics file or a coded table holds."""

from dataclasses import dataclass, field

UNCODED = ""  # the topic of a coded table's rows that have none


@dataclass(frozen=True, kw_only=True)
class TopicSet:
    examples: dict[str, list[str]]  # words, phrases or sentences, for each topic
    coded: bool = False  # the examples are whole reviews, each of which may have several topics
    general: list[str] = field(default_factory=list)  # topics about nothing in particular
    ignore: list[str] = field(default_factory=list)  # topics that insights leave out
    subjects: list[str] = field(default_factory=list)  # words for the thing reviewed, as a whole
    threshold: float | None = None
    names_count: bool = True  # as examples; not for saved themes, which renaming must not change
    problems: dict[str, list[str]] = field(default_factory=dict)

    @property
    def names(self) -> list[str]:
        return [name for name in self.examples if name != UNCODED]
