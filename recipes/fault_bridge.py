"""Fit the small network that lets problems cross languages.

The multilingual encoder reads a clause much as it reads its translation, so most of what the
network learns from is English. M-ABSA's translations teach it the differences that remain.
"""

import random

import torch
from fault_data import trades
from parallel_sentences import LANGUAGES, read_lines
from topic_bridge import save_maps
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits, cosine_similarity, dropout

from arde.codebook.bridge import build_bridge
from arde.codebook.encoder import WIDTH, Graph
from arde.codebook.names import FOLDER
from arde.codebook.segments import phrase_of_text

WORDINGS, OTHERS, TRANSLATED = 4, 700, 500  # of each fault, of each source, in each language
MAX_WORDS = 12
HIDDEN, EPOCHS, BATCH, NOISE = 768, 25, 256, 0.015


def pairs():
    """Return texts in any language, each with the same in English."""
    rng, english = random.Random(1), []
    for trade in trades()[0]:
        english += [text for fault in trade.faults for text in fault.wordings[:WORDINGS]]
        english += [fault.name for fault in trade.faults[:8]]
        english += [text for text, _ in trade.others[: 4 if trade.written else OTHERS]]
    made = [(text, text) for text in dict.fromkeys(english) if len(text.split()) <= MAX_WORDS]
    source = read_lines("en", "train")
    short = [i for i, line in enumerate(source) if 0 < len(line.text.split()) <= MAX_WORDS]
    for language in LANGUAGES[1:]:
        lines = read_lines(language, "train")
        made += [(lines[i].text, source[i].text) for i in rng.sample(short, TRANSLATED)]
    return made


def outputs(folder, texts):
    return list(map(torch.tensor, Graph(folder).run(list(map(phrase_of_text, texts)))))


def fit(read, faults, judgements):
    torch.manual_seed(1)
    scale = WIDTH**0.5  # of a unit vector's entries, to about one
    hidden, last = nn.Linear(WIDTH, HIDDEN), nn.Linear(WIDTH + HIDDEN, WIDTH + 3)
    optimiser = torch.optim.AdamW([*hidden.parameters(), *last.parameters()], weight_decay=0.1)
    steps = EPOCHS * -(-len(read) // BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, total_steps=steps)
    for _ in range(EPOCHS):
        for rows in torch.randperm(len(read)).split(BATCH):
            # The noise stands for the gap between a clause and its translation.
            given = scale * (read[rows] + NOISE * torch.randn(len(rows), WIDTH))
            made = last(torch.cat([given, dropout(hidden(given).relu(), 0.1)], dim=1))
            loss = 1 - cosine_similarity(made[:, :WIDTH], faults[rows]).mean()
            loss += 0.3 * binary_cross_entropy_with_logits(made[:, WIDTH:], judgements[rows])
            loss.backward()
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
    first, second = (torch.vstack([own.weight.T, own.bias]).detach() for own in (hidden, last))
    first[:WIDTH] *= scale
    second[:WIDTH] *= scale
    return first.numpy(), second[:, :WIDTH].numpy(), second[:, WIDTH:].numpy()


if __name__ == "__main__":
    given, english = zip(*pairs(), strict=True)
    maps = fit(*outputs(build_bridge(), given), *outputs(FOLDER, english)[1:])
    save_maps(**dict(zip(("hidden", "fault", "judgements"), maps, strict=True)))
