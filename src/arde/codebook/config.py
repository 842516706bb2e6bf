"""The settings of grouping. `benchmarks/problems.py --choosing` and its like chose them."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Config:
    """Those that assign are part of the codebook's format: a change would change stored figures."""

    # Assigning. Similarities are cosines.
    join_problem: float = 0.67  # between a finding and a problem's centre
    join_described: float = 0.55  # the same, for a problem with a definition
    doubt: float = 0.4  # taken off that cosine for a clause that surely states no fault
    follow_pin: float = 0.96
    general: float = 0.5  # the least chance of being a verdict on the whole
    join_own_theme: float = 0.25
    join_found_theme: float = 0.33
    term_weight: float = 0.5  # people write topics as words, so the aspect as a word counts again

    # Proposing.
    states_fault: float = 0.5  # the least chance, for a finding to help form a problem
    same_problem: float = 0.6  # the least mean cosine between the two halves of a problem
    same_centre: float = 0.8  # or between their centres, as wordings can be far apart one by one
    problem_examples: int = 6
    most_themes: int = 26
    theme_examples: int = 12
    same_theme: float = 0.8  # two clusters whose centres have a higher cosine are one theme
    same_subject: float = 0.42  # or whose members' mean cosine is, as small ones have noisy centres
    theme_cohesion: float = 0.2  # the least mean cosine in a theme that is suggested
    parent_theme: float = 0.25  # between a new problem's findings and a theme that may hold it
    parent_old_theme: float = 0.45

    # Naming.
    name_chance: float = 0.66  # at which a name proves true of two thirds of a problem's findings
    least_chance: float = 0.45  # for a group whose findings all say much the same
    tight: float = 0.75  # their least mean cosine
    thing_share: float = 0.6  # of the findings, that must mention what a modest name says
    name_share: float = 2 / 3  # of the findings, that must mention a brand in the name
    split: float = 0.12  # added to each cosine above, to split a group


DEFAULT = Config()
