"""What the common emoji mean. The default model's tokenizer has a token for each."""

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
