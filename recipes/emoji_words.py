"""What the common emoji mean, and a token for each in a vocabulary that has none."""

import json
import unicodedata

import torch
from tokenizers import Regex, Tokenizer, pre_tokenizers

PRAISE = {
    "good": "👍👌✅✔🆗🙂😊☺😀😃😄😁😌",
    "love": "😍🥰😘❤💕💖💗💙💚💛💜🧡💞🫶😻🤗",
    "excellent": "👏🙌💯🔥🤩🥳🎉⭐🌟✨🏆🥇💪😎",
    "delicious": "😋🤤",
}
COMPLAINT = {
    "bad": "👎❌🚫⛔💩🗑🤡",
    "angry": "😡😠🤬😤😾👿🖕",
    "disappointing": "😞😔😟😕🙁☹😣😖😩😫😢😥💔",
    "annoying": "🙄😒😑🤦",
    "disgusting": "🤢🤮",
    "slow": "🐌🐢",
    "boring": "🥱",
}
_MEANINGS = {emoji: word for word, some in (PRAISE | COMPLAINT).items() for emoji in some}
# The commonest blocks first, as the vocabulary has room for under a thousand.
_BLOCKS = ((0x1F600, 0x1F650), (0x1F910, 0x1F930), (0x1F300, 0x1F530), (0x1F680, 0x1F6C6))
_SYMBOL = r"[\x{1F000}-\x{1FAFF}\x{2600}-\x{27BF}\x{2B00}-\x{2BFF}]"


@torch.no_grad()
def add_emoji(model):
    """Fill BERT's unused tokens with emoji, each embedded as its meaning and a mark.

    Without the mark, "No refund 😡" is "no refund angry", whose "no" seems to deny the anger.
    """
    old = model.inputs.tokenizer
    content = json.loads(old.to_str())
    vocabulary = content["model"]["vocab"]
    unused = [token for token in vocabulary if token.startswith("[unused")]
    others = (chr(code) for block in _BLOCKS for code in range(*block))
    wanted = [emoji for emoji in dict.fromkeys([*_MEANINGS, *others]) if emoji not in vocabulary]
    table = model.network.encoder.get_input_embeddings().weight
    for token, emoji in zip(unused, wanted, strict=False):
        words = _MEANINGS.get(emoji) or unicodedata.name(emoji)
        rows = table[old.encode(words, add_special_tokens=False).ids]
        vector = rows.mean(0) + 0.7 * table[vocabulary["★"]]
        vocabulary[emoji] = vocabulary.pop(token)
        table[vocabulary[emoji]] = vector * rows.norm(dim=1).mean() / vector.norm()
    new = Tokenizer.from_str(json.dumps(content))
    apart = pre_tokenizers.Split(Regex(_SYMBOL), "isolated")
    new.pre_tokenizer = pre_tokenizers.Sequence([old.pre_tokenizer, apart])
    new.encode_special_tokens = old.encode_special_tokens
    model.inputs.tokenizer = new
