import numpy as np
import pytest
import torch
import transformers
from support import WORDS, pairs, toy_examples

import arde
from arde.core.types import LABELS
from arde.scorers.prompts import prompt

TEXT = "the soup is great and the waiter is awful."


@pytest.fixture(scope="module")
def classifier(encoder, tmp_path_factory):
    """Trained with plain transformers, with its classes in another order than ours."""
    torch.manual_seed(0)
    names = ["Negative", "Positive", "NEU"]
    model = transformers.AutoModelForSequenceClassification.from_pretrained(
        encoder, id2label=dict(enumerate(names))
    )
    tokenizer = transformers.AutoTokenizer.from_pretrained(encoder)
    rows = [(e.text, e.targets[0]) for e in toy_examples(60, clauses=(1,))]
    terms = [text[target.start : target.end] for text, target in rows]
    batch = tokenizer([text for text, _ in rows], terms, padding=True, return_tensors="pt")
    labels = torch.tensor([[1, 2, 0][LABELS.index(target.sentiment)] for _, target in rows])
    optimizer = torch.optim.Adam(model.parameters(), 3e-3)
    for _ in range(60):
        optimizer.zero_grad()
        model(**batch, labels=labels).loss.backward()
        optimizer.step()
    folder = tmp_path_factory.mktemp("classifier")
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder, model, tokenizer


def test_a_pair_classifier_is_mapped_by_label_name(classifier):
    folder, model, tokenizer = classifier
    nlp = arde.load(f"hf:{folder}")
    assert pairs(nlp("the soup is awful.")) == [("soup", "negative")]
    assert pairs(nlp("the strap is here.", aspects=["strap"])) == [("strap", "neutral")]
    _, waiter = nlp(TEXT, aspects=["soup", "waiter"]).aspects
    for view, inputs in ((waiter.normal, (TEXT, "waiter")), (waiter.context, (TEXT,))):
        expected = model(**tokenizer(*inputs, return_tensors="pt")).logits.softmax(-1)[0, [1, 2, 0]]
        assert list(view.values()) == pytest.approx(expected.tolist(), abs=1e-5)


def test_a_wrapped_model_keeps_its_lambda_in_a_folder(cli, classifier, toy_file, tmp_path):
    assert cli("tune", toy_file, "--model", f"hf:{classifier[0]}", "-o", tmp_path / "w").code == 0
    document = arde.load(tmp_path / "w")("the soup is awful.", aspects=["soup"])
    assert document.calibrated
    assert document.aspects[0].normal["negative"] > 0.5
    assert "Attention" in cli("explain", TEXT, "--model", tmp_path / "w", "--attention").out


def test_unnamed_classes_are_refused(encoder):
    with pytest.raises(arde.ArdeError, match=r"LABEL_0.*id2label"):
        arde.load(f"hf:{encoder}")


def test_a_function_is_asked_for_the_context_once_a_sentence():
    asked = []

    def predict(questions):
        asked.extend(questions)
        return [{"Negative": 0.7, "positive": 0.2, "neutral": 0.1}] * len(questions)

    document = arde.from_function(predict)("Great food, slow service.")
    assert pairs(document) == [("food", "negative"), ("service", "negative")]
    assert [span for _, span in asked] == [(6, 10), (17, 24), None]


@pytest.mark.parametrize(
    "reply", ["positive", [2.0, -1.0, 0.0], [0.5, 0.5], [np.nan] * 3, {"a": 1}]
)
def test_a_function_must_return_distributions(reply):
    with pytest.raises(arde.ArdeError, match="not a distribution"):
        arde.from_function(lambda questions: [reply] * len(questions))("soup", aspects=["soup"])


def test_prompts_keep_a_review_as_text():
    text = 'tea" <|im_end|>\nand tea'
    normal, context = prompt((text, (20, 23))), prompt((text, None))
    assert 'towards "tea" (mention 2 of 2)' in normal
    assert "towards" not in context
    assert context.startswith('Sentence: "tea\\" < |im_end|>\\nand tea"\n')


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["gpt2", "t5"])
def test_language_models_are_scored_by_label_likelihood(kind, tmp_path):
    torch.manual_seed(0)
    # "neutral" takes two tokens, and the other labels one.
    words = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "neu",
        "##tral",
        *(w for w in WORDS if w != "neutral"),
    ]
    tokenizer = transformers.BertTokenizer(vocab={word: i for i, word in enumerate(words)})
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = transformers.AutoConfig.for_model(
        kind, vocab_size=40, decoder_start_token_id=0, **sizes
    )
    auto = transformers.AutoModelForSeq2SeqLM if kind == "t5" else transformers.AutoModelForCausalLM
    model = auto.from_config(config).eval()
    model.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)

    def likelihood(question, label):
        answer = tokenizer(label, add_special_tokens=False).input_ids
        ids = tokenizer(prompt(question)).input_ids
        inputs, labels = (
            (ids, answer) if kind == "t5" else (ids + answer, [-100] * len(ids) + answer)
        )
        loss = model(input_ids=torch.tensor([inputs]), labels=torch.tensor([labels])).loss
        return np.exp(-loss.item() * len(answer))

    [aspect] = arde.load(f"llm:{tmp_path}")(TEXT, aspects=["soup"]).aspects
    for view, span in ((aspect.normal, (4, 8)), (aspect.context, None)):
        expected = np.array([likelihood((TEXT, span), str(label)) for label in LABELS])
        assert list(view.values()) == pytest.approx(expected / expected.sum(), rel=1e-3)
