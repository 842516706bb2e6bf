"""Only the customer's own words count. In a case, «» enclose what is to be left out."""

import csv
import logging
import re
from contextlib import closing
from functools import partial

import pytest

import arde
from arde.analysis.boilerplate import SentenceCounts, boilerplate
from arde.analysis.journal import Journal
from arde.results import RESULT_SUFFIXES, StoredResults
from arde.tables.answers import denies_faults, is_answer
from arde.text.own_words import find_left_out, own_words, tidied

INTRO = "On Mon, 4 May 2026 at 10:02, Fernhill Help <care@fernhill.example> wrote:"
HEADERS = (
    "From: Fernhill <care@fernhill.example>\nSent: 4 May 2026 10:02\nTo: Ada\nSubject: Re: Lid"
)
CASES = {
    "quoted": [
        f"It works now.\n\n«{INTRO}\n> Sorry for the fault.\n>\n> Fernhill»",
        f"«{INTRO}\n> Is it broken?»\nYes, it leaks.\n«> Anything else?»\nIt is loud.",
        f"On the whole it is poor\n«{INTRO}\nSorry for the fault.»",
        "Fine.\n«On Mon, 4 May 2026 at 10:02, Fernhill Help\n<care@fernhill.example> wrote:\n> No»",
        f"It works now. «{INTRO} > Sorry for the fault.»",
        f"Fine.\n\n«-----Original Message-----\n{HEADERS}\n\nSorry for the fault.»",
        f"Fine.\n«{'_' * 32}\n{HEADERS}\n\nSorry for the fault.»",
        f"Problem: it leaks\n«{HEADERS}\n\nSorry for the fault.»",
        f"FYI\n«---------- Forwarded message ---------\n{HEADERS}»\n\nProblem: it leaks.",
        "«From: ada@post.example\nSubject:» Broken lid\n\nIt leaks.",
        "Danke.\n\n«Am 04.05.2026 um 10:02 schrieb Fernhill:\n> Es tut uns leid.»",
        "Grazie.\n\n«Il 04/05/26 10:02, Fernhill ha scritto:\n> Ci dispiace»",
        "Fine.\n\n«##- Please type your reply above this line -##\nSorry for the fault.»",
        "<p>Fine.</p>«<blockquote>Sorry for the fault.</blockquote>»",
    ],
    "signature": [
        "It leaks.\n\n«Kind regards,\nAda Quill\nHead of Complaints\nTel: 020 7946 0000»",
        "It leaks.\n«Thanks,\nAda»\n\nP.S. The box was torn.",
        "It leaks.\n«Regards, Ada»\nThe box was torn too.",
        "It leaks.\n«-- \nAda Quill | Fraud and Losses»",
        "It leaks.\n\n«Ada Quill\nDamage Assessor\nada@post.example»",
        "It leaks. «Sent from my iPhone, so excuse the bad spelling.»",
        "«Sent from my iPhone»\nIt leaks.",
    ],
    "footer": [
        "Good.\n\n«DISCLAIMER: This email and any files are\nconfidential. Do not copy it.\n\n"
        "We accept no liability for viruses.»",
        "Good. «If you are not the intended recipient, say so. Copying is prohibited.» It leaks.",
        "«CAUTION: This email originated from outside the company.»\nIt leaks.",
        "Good.\n\n«Unauthorised disclosure of messages is prohibited. Errors may occur.»",
    ],
    "agent": [
        "«Bot: Sorry, that failed.\nTry again.\nCustomer:» It leaks.\nOrder number: 5\nIt is loud.",
        "«[10:02] Sam (Support): Bad news.\n[10:03] Ada Quill:» It leaks.",
        "«Chat started at 10:02\n(10:02:11) Sam: Hi, how can I help?\n(10:02:30) Ada:» It leaks.",
        "«Visitor 52:» It leaks.\n«Sam: That is bad.\nVisitor 52:» Yes.\n«Sam: Awful.»",
        "«Agent: That is bad. Customer:» It leaks. «Agent: Awful.»",
        "«Sam: That is bad news.\nCustomer:» It leaks.",
        "«Bot: Invalid choice.\nAda:» It leaks.\n«Agent Sam: Bad.\nAda:» Yes.\n«Bot: Failed.»",
        "«[Agent] That is bad.\n[User]» It leaks.",
        "It leaks.\n\n«Response from the owner: We are sorry to hear of the fault.»",
    ],
    None: [
        "Staff: rude\nSupport: slow\nCustomer service: none",
        "Staff: rude\nFood: cold\nOn the way back\nStaff: worse\nFood: none",
        "Staff: rude to us all day.\nGuest rooms: they were dirty.",
        "System: Windows 11\nUser: admin\nIt crashes.",
        "Awful.\nMe: where is it?\nAgent: no idea\nNever again.",
        "From: Leeds\nTo: Faro\nDate: 4 May 2026\nThe seat was broken.",
        "On the receipt the waiter wrote:\nno tip, no service",
        "Cons:\n> It is heavy.\n> It is loud.\n> It leaks.",
        f"It was good.\n{'_' * 32}\nUpdate: it broke.",
        "Lovely.\nThanks\nGreat Service",
        "It leaks.\nThanks,\nbut no thanks.\nRegards to nobody.",
        "Photos sent from my phone never arrive.",
        "Bad.\n\nYour email was unauthorised, had a virus and disclosed confidential data.",
        "This email is confidential and you sent it to my boss.",
    ],
}


def check(cases, find=find_left_out):
    """Return the reasons, having checked that exactly the unmarked words remain."""
    reasons = set()
    for case in cases:
        text = re.sub("[«»]", "", case)
        parts = find(text)
        expected = re.sub("«[^»]*»", " ", case)
        assert tidied(own_words(text, parts)).split() == tidied(expected).split()
        reasons |= {part.reason for part in parts}
    return reasons


@pytest.mark.parametrize("reason", CASES)
@pytest.mark.parametrize("gap", ["\n", "\r\n", "<br>"])
def test_what_is_left_out(reason, gap):
    assert check(case.replace("\n", gap) for case in CASES[reason]) == {reason} - {None}


OWN = [
    f"The {thing} is poor." for thing in re.findall(r"\w+", "lid box cord lamp app seat door fan")
]


@pytest.mark.parametrize(
    ("template", "rows"),
    [
        ("«[This review was collected as part of a promotion.]» {}", 3),
        ("{}\n«We are sorry for any delay. Replies are slow.»", 3),
        ("{}\n«Regards,\nAda\nFighting waste and failure since 1990.»", 3),
        ("{}\n\n«Faulty or damaged goods cannot be refunded once thirty days have gone by.»", 8),
        ("«What went wrong with the order?»\n{}", 8),
        ("{} The parcel came three days late and the box was badly damaged on the way.", 8),
        ("The parcel came three days late and the box was badly damaged on the way.\n{}", 8),
        ("{}\nI was charged twice for one order and nobody has paid the money back yet.", 8),
        ("{}\nPlease do not remove the dark mode.", 8),
        ("{} It only says:\nWe are sorry, something went wrong.", 8),
        ("{} We are sorry that we came.", 8),
        ("{} Email sent via the app never arrives.", 8),
        ("{} «Note: late or damaged goods may not be refunded.»", 8),
    ],
)
def test_boilerplate_is_not_a_complaint_that_many_word_alike(template, rows):
    cases = [template.format(own) for own in OWN[:rows]]
    with closing(SentenceCounts(("c", re.sub("[«»]", "", case)) for case in cases)) as counts:
        reasons = check(
            cases, partial(find_left_out, boilerplate=partial(boilerplate, counts, "c"))
        )
    assert ("boilerplate" in reasons) == ("«" in template)


def test_non_answers():
    declining = ["Difficult to judge, sorry", "No ideas at present", "Nope, thanks", "As before"]
    denying = ["There weren't any", "I wouldn't change anything", "No real downsides so far"]
    denying += ["Nothing it was all fine", "Carry on as you are"]
    answers = ["No parking", "Nothing was done", "Nothing has changed", "Could be better"]
    answers += ["They don't know anything", "Not enough staff", "Hard to find", "No, the noise"]
    answers += ["Nothing was good", "Nothing all fine except the noise"]
    every = declining + denying + answers
    assert [text for text in every if is_answer(text, asked=True)] == denying + answers
    assert [text for text in every if not denies_faults(text)] == answers
    assert is_answer("Can't comment") and not is_answer("Can't comment", asked=True)


def write_table(path, column, texts):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([("id", column), *enumerate(texts)])
    return path


@pytest.mark.weights
def test_a_non_answer_is_no_complaint_under_a_question(nlp, tmp_path):
    texts = ["Tough one. Hard to say, the noise was awful", "There aren't any", "No ideas, sorry"]
    arde.analyze_file(write_table(tmp_path / "a.csv", "Cons", texts), tmp_path / "b.jsonl", nlp=nlp)
    found = [
        [f.text for f in record.findings if f.sentiment == "negative"]
        for record in StoredResults(tmp_path / "b.jsonl")
    ]
    assert "noise" in found[0][-1] and "Hard to say" not in found[0]
    assert found[1:] == [[], []]


NOTICE = "We apologise for the terrible service."
TICKETS = [
    f"{INTRO}\n> The food was awful.\nThe staff were lovely.\n{NOTICE}",
    f"The room was great.\n{NOTICE}",
    NOTICE,
]


@pytest.mark.weights
@pytest.mark.parametrize("suffix", RESULT_SUFFIXES)
def test_a_run_records_and_tells_what_it_left_out(nlp, tmp_path, caplog, suffix):
    caplog.set_level(logging.INFO, "arde")
    output = tmp_path / f"out{suffix}"
    arde.analyze_file(write_table(tmp_path / "a.csv", "body", TICKETS), output, nlp=nlp)
    first, _, last = records = list(StoredResults(output))
    assert [record.text for record in records] == TICKETS
    assert [(part.reason, first.text[part.start : part.end]) for part in first.left_out] == [
        ("quoted", f"{INTRO}\n> The food was awful."),
        ("boilerplate", NOTICE),
    ]
    assert [first.text[f.start : f.end] for f in first.findings] == ["The staff were lovely"]
    assert (last.answered, last.findings) == (False, [])
    note = "own words: quoted messages in 1 row, repeated boilerplate in 3 rows."
    assert note in caplog.text
    assert any(note in line for line in arde.find_insights(output).notes)


def test_an_interrupted_run_goes_on_with_the_same_boilerplate(nlp, tmp_path, monkeypatch, caplog):
    caplog.set_level(logging.INFO, "arde")
    source, output, add = (
        write_table(tmp_path / "a.csv", "body", TICKETS),
        tmp_path / "b.jsonl",
        Journal.add,
    )

    def add_and_stop(journal, record):
        add(journal, record)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Journal, "add", add_and_stop)
        arde.analyze_file(source, output, nlp=nlp)
    arde.analyze_file(source, output, nlp=nlp)
    assert "Resuming after row 1" in caplog.text
    assert [record.left_out[-1].reason for record in StoredResults(output)] == ["boilerplate"] * 3
