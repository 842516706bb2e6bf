"""Cutting a BERT model down, and teaching what is left to imitate the whole."""

import copy
import random
from dataclasses import replace

import torch
from frozen_products import quicken_frozen
from torch.nn import functional

from arde.models.building import assemble, empty_network
from arde.models.network import make_batch
from arde.training.batches import make_batches, make_items

_BATCH_SIZE = 32
_RATE = 6e-4
_WARM_UP = 0.05


def _states(model, items):
    """Return the real tokens' states after each layer: (layers + 1) tensors of (tokens, width)."""
    batch = make_batch([item.tokens for item in items], [], model.network.device)
    output = model.network.encoder(
        input_ids=batch.ids, attention_mask=batch.mask.long(), output_hidden_states=True
    )
    return [states[batch.mask] for states in output.hidden_states]


def _narrow(layer, activations, width):
    """Keep the feed-forward units whose output varies most. The bias takes the others' mean."""
    first, second = layer.intermediate.dense, layer.output.dense
    kept = (activations.std(dim=0) * second.weight.norm(dim=0)).topk(width).indices
    second.bias += second.weight @ activations.mean(dim=0).index_fill(0, kept, 0)
    first.weight.data, first.bias.data = first.weight[kept], first.bias[kept]
    second.weight.data = second.weight[:, kept]


@torch.no_grad()
def pruned(model, layers, width, examples):
    """Return a model of these layers, with feed-forward blocks of this width."""
    whole, seen = copy.deepcopy(model.network), {index: [] for index in layers}
    blocks = whole.encoder.encoder.layer
    for index, found in seen.items():
        blocks[index].intermediate.register_forward_hook(
            lambda _, __, output, found=found: found.append(output[0])
        )
    for item in make_items(model, examples, tagging=True):
        _states(replace(model, network=whole), [item])
    for index, found in seen.items():
        _narrow(blocks[index], torch.cat(found), width)
    whole.encoder.encoder.layer = torch.nn.ModuleList(blocks[index] for index in layers)
    about = model.manifest.encoder
    config = about["config"] | {"num_hidden_layers": len(layers), "intermediate_size": width}
    manifest = replace(model.manifest, encoder=about | {"config": config})
    network = empty_network(manifest)
    network.load_state_dict(whole.state_dict())
    return assemble(network, model.inputs.tokenizer, manifest)


def imitate(student, teacher, examples, progress=lambda done, loss: None):
    """Train each of the student's layers to reach the states of the layers that it stands for."""
    teacher = replace(teacher, network=copy.deepcopy(teacher.network))
    quicken_frozen(teacher.network.encoder)
    weights = list(student.network.encoder.encoder.parameters())
    optimizer = torch.optim.AdamW(weights, _RATE, betas=(0.9, 0.98), fused=True)
    student.network.encoder.embeddings.requires_grad_(False)
    items = list(make_items(student, examples, tagging=True))
    batches = make_batches(items, _BATCH_SIZE, random.Random(1))
    for step, batch in enumerate(batches):
        done = (step + 0.5) / len(batches)
        with torch.no_grad():
            wanted = _states(teacher, batch)
        reached = _states(student, batch)
        stride = (len(wanted) - 1) // (len(reached) - 1)
        *early, last = (
            functional.mse_loss(own, other) / other.var(dim=0).mean()
            for own, other in zip(reached[1:], wanted[stride::stride], strict=True)
        )
        # The early layers only show the way, and must in the end be free to find a shorter one.
        (last + (1 - done) * sum(early) / len(early)).backward()
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimizer.param_groups[0]["lr"] = _RATE * min(done / _WARM_UP, 1 - done / 2)
        optimizer.step()
        optimizer.zero_grad()
        progress(done, last.item())
    student.network.requires_grad_(True)
