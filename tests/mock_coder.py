"""Replies for the mock endpoint, from a model that codes by keyword."""

import re

from arde.coding.prompting import CHECK_WORD

FAULTS = {  # name: kind, theme, pattern
    "charged twice": ("PROBLEM", "billing", "twice|two times"),
    "late delivery": ("PROBLEM", "delivery", "late"),
    "app crashes": ("PROBLEM", "app", "crash"),
    "dark mode": ("REQUEST", "app", "dark mode"),
    "rude staff": ("PROBLEM", "staff", "(?i:rude)"),
}


def prompt_of(request):
    return request["messages"][0]["content"]


def reviews_in(prompt):
    return re.findall(r"^([a-z]{4}): (\[1\].*)", prompt, re.MULTILINE)


def said(text):
    return 200, {"choices": [{"message": {"content": text}}]}


def answer(prompt):
    listed = {name: id for id, name in re.findall(r"^(P\d+) ([a-z ]*[a-z])", prompt, re.MULTILINE)}
    lines = []
    for tag, text in reviews_in(prompt):
        pairs = [
            f"{number}={listed.get(name, 'NEW')}"
            for number, clause in re.findall(r"\[(\d+)\] ([^\[]*)", text)
            for name, (_, _, pattern) in FAULTS.items()
            if re.search(pattern, clause)
        ]
        lines.append(f"{tag}: {' '.join(pairs) or '-'}")
    complaints = prompt.partition("\nCUSTOMERS\n")[2].partition("END OF")[0]
    for name, (kind, theme, pattern) in FAULTS.items():
        if name not in listed and re.search(pattern, complaints):
            lines += [f"THEME | {theme} | About {theme}. | {theme}"]
            lines += [f"{kind} | {theme} | {name} | The customer says: {name}."]
    return "\n".join([CHECK_WORD, *(lines or ["NONE"])])


def sound(request):
    return said(answer(prompt_of(request)))
