"""How well a language model codes problems through arde's own prompts.

    python benchmarks/coder.py RESULTS REPLIES [--sets video seats]

RESULTS is a folder with NAME.jsonl for each coded set, which is made where it is missing. An
endpoint on loopback answers each prompt with REPLIES/HASH.txt. A prompt with no reply yet is
written to REPLIES/pending/HASH.txt, and waits for one. Have a model that has seen neither the codes
nor the codebooks write them. Each set is coded twice: whole, and with a budget of a third.
"""

import argparse
import hashlib
import json
import os
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from huggingface_hub import hf_hub_download
from problems import places, records_of
from problems_data import CODED, coded_set, scores
from tokenizers import Tokenizer

from arde.coding.settings import CoderSettings
from arde.core.files import write_text
from arde.insights.settings import Settings
from arde.scorers.chat import Server
from arde.workflow.coding import coded_study, plan_coding

CONTEXT = 48_000
SETTLED_SECONDS = 2  # a reply's file that is newer may still be growing


class Replay(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        prompt = request["messages"][0]["content"]
        reply = self.reply_to(prompt)
        self.server.exchanges.append((request["model"], prompt, reply))
        body = json.dumps({"choices": [{"message": {"content": reply}}]}).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def reply_to(self, prompt):
        name = f"{hashlib.sha256(prompt.encode()).hexdigest()[:12]}.txt"
        reply, pending = self.server.folder / name, self.server.folder / "pending" / name
        if not reply.exists():
            write_text(pending, prompt)
        while not (reply.exists() and time.time() - reply.stat().st_mtime > SETTLED_SECONDS):
            time.sleep(1)
        pending.unlink(missing_ok=True)
        return reply.read_text(encoding="utf-8")

    def log_message(self, *arguments):
        pass


class ReplayServer(ThreadingHTTPServer):
    request_queue_size = 256


def measure(name, coded, records, budget, server, tokenizer):
    """Return a line of the table. With a budget, it scores the reviews that were not sent."""
    model, settings = f"{name}-{budget}", Settings(threads=1)
    url = f"http://127.0.0.1:{server.server_port}/v1"
    coder = CoderSettings.of(
        f"openai:{model}", budget=budget, context=CONTEXT, concurrency=64, server=Server(url)
    )
    plan = plan_coding(records, settings, coder)
    study = coded_study(records, settings, replace(coder, timeout=24 * 3600))
    feedback, answers = study.feedback, study.answers
    scored = places(record.row for record in records)
    if plan.past_budget:
        keyed = zip(feedback.texts, feedback.keys, strict=True)
        sent = [text.review for text, key in keyed if key in feedback.decisions.readings]
        scored -= places(feedback.rows[sent].tolist())
    coded = coded._replace(problems={id: own & scored for id, own in coded.problems.items()})
    problems = [places(p.complaint_rows) & scored for t in answers.themes for p in t.problems]
    requests = [places(request.rows) & scored for request in answers.requests]
    found = scores(problems, coded) | {"with requests": scores(problems + requests, coded)["F1"]}
    exchanges = [texts for asker, *texts in server.exchanges if asker == model]
    used = [sum(len(tokenizer.encode(own[side]).ids) for own in exchanges) for side in (0, 1)]
    agreement = answers.coder.agreement
    cells = [name, plan.reviews, len(scored), *(f"{100 * score:.0f}" for score in found.values())]
    cells += ["" if agreement is None else f"{100 * agreement:.0f}", answers.coder.failed]
    cells += [f"{round(1000 * count / plan.reviews, -3):,.0f}" for count in (*used, plan.tokens)]
    return f"| {' | '.join(map(str, cells))} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    parser.add_argument("replies", type=Path)
    parser.add_argument("--sets", nargs="+", choices=CODED, default=["video", "seats"])
    given = parser.parse_args()
    tokenizer = Tokenizer.from_file(hf_hub_download("openai-community/gpt2", "tokenizer.json"))
    for stale in (given.replies / "pending").glob("*.txt"):
        stale.unlink()
    references = {name: coded_set(name) for name in given.sets}
    with tempfile.TemporaryDirectory() as cache, ReplayServer(("127.0.0.1", 0), Replay) as server:
        os.environ["ARDE_CACHE"] = cache  # every prompt must reach the endpoint, to be counted
        server.folder, server.exchanges = given.replies, []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        runs = []
        for name, coded in references.items():
            records = records_of(name, given.results)
            runs += [(name, coded, records, len(records) // part) for part in (1, 3)]
        with ThreadPoolExecutor(len(runs)) as pool:
            lines = list(pool.map(lambda run: measure(*run, server, tokenizer), runs))
    print(
        "| Set | Sent | Scored | Problem F1 | Top-five precision | Top-five recall "
        "| F1, requests too | Agreement | Failed | Tokens in, per 1,000 sent | Out | Estimate |",
        "|" + " --- |" * 12,
        *lines,
        sep="\n",
    )


if __name__ == "__main__":
    main()
