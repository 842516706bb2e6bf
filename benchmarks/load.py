"""A bounded load test of `arde serve`, which it starts on loopback.

A shared machine's speed drifts, so each round times both sides of a ratio.
"""

import argparse
import asyncio
import json
import os
import re
import subprocess
import sys
import time
from contextlib import asynccontextmanager
from statistics import median, quantiles

import arde
from arde.corpora.benchmarks import load_examples

CLIENTS = (1, 8, 64)
SMALL = "The soup was great, but the service was slow."
FULL = 256  # texts in the large request


@asynccontextmanager
async def connect(port):
    """Yield a function that asks. A client library's own work would take cores from the server."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)

    async def ask(path, body=None):
        content = json.dumps(body).encode() if body else b""
        head = (
            f"{'POST' if body else 'GET'} {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n"
            f"Content-Type: application/json\r\nContent-Length: {len(content)}\r\n\r\n"
        )
        started = time.perf_counter()
        writer.write(head.encode() + content)
        reply = await reader.readuntil(b"\r\n\r\n")
        answer = await reader.readexactly(int(re.search(rb"content-length: (\d+)", reply)[1]))
        if not reply.startswith(b"HTTP/1.1 200"):
            raise AssertionError(f"{path} answered {answer!r}")
        return answer, 1000 * (time.perf_counter() - started)

    try:
        yield ask
    finally:
        writer.close()


async def metric(port, name):
    async with connect(port) as ask:
        page, _ = await ask("/metrics")
    found = re.search(rf"^{name} (\S+)", page.decode(), re.MULTILINE)
    return float(found[1]) if found else 0.0  # the process's own are given on Linux alone


async def throughput(port, expected, clients):
    """Return the answers a second, each request's time, and the slowest health check."""
    texts, answers, times, health = iter(expected), {}, [], [0.0]

    async def client():
        async with connect(port) as ask:
            for text in texts:
                answers[text], milliseconds = await ask("/v1/analyze", {"text": text})
                times.append(milliseconds)

    async def watch():
        async with connect(port) as ask:
            while True:
                health.append((await ask("/health"))[1])
                await asyncio.sleep(0.1)

    watching, started = asyncio.create_task(watch()), time.perf_counter()
    await asyncio.gather(*(client() for _ in range(clients)))
    rate = len(expected) / (time.perf_counter() - started)
    watching.cancel()
    for text, answer in answers.items():
        aspects = json.loads(answer)["results"][0]["aspects"]
        if [(aspect["start"], aspect["sentiment"]) for aspect in aspects] != expected[text]:
            raise AssertionError(f"Wrong answer for {text!r}")
    return rate, times, max(health)


async def small_times(port, large=None, count=15):
    """Return the times of one-sentence requests, beside a large one that is then abandoned."""
    async with connect(port) as ask, connect(port) as other:
        running = large and asyncio.create_task(other("/v1/analyze", large))
        times = []
        for _ in range(count):
            await asyncio.sleep(0.02)
            times.append((await ask("/v1/analyze", {"text": SMALL}))[1])
            if running and running.done():  # on many cores, or if it was refused
                running.result()
                break
        if running:
            running.cancel()
    return times


async def time_to_drop(port):
    started = time.perf_counter()
    while await metric(port, "arde_requests_in_flight"):
        await asyncio.sleep(0.002)
    return 1000 * (time.perf_counter() - started)


def spread(values):
    return f"{median(values):.2f} | {min(values):.2f} to {max(values):.2f}"


async def measure_throughput(port, nlp, sentences, rounds):
    runs, library = {clients: [] for clients in CLIENTS}, []
    for _ in range(rounds):
        started = time.perf_counter()
        documents = list(nlp.pipe(sentences))
        library.append(len(sentences) / (time.perf_counter() - started))
        expected = {d.text: [(a.start, a.sentiment) for a in d.aspects] for d in documents}
        for clients in reversed(CLIENTS):
            share = expected if clients == CLIENTS[-1] else dict(list(expected.items())[::4])
            runs[clients].append(await throughput(port, share, clients))
    print("| Clients | Answers a second | p50 | p99 | Slowest `/health` |\n" + "| --- " * 5 + "|")
    for clients, measured in runs.items():
        rates, times, health = zip(*measured, strict=True)
        cuts = quantiles([value for part in times for value in part], n=100)
        waits = " | ".join(f"{value:.0f} ms" for value in (cuts[49], cuts[98], max(health)))
        print(f"| {clients} | {median(rates):.0f} | {waits} |")
    print(f"| The library's `pipe` | {median(library):.0f} | | | |\n")
    return [rate / own for (rate, _, _), own in zip(runs[CLIENTS[-1]], library, strict=True)]


async def measure_fairness(port, sentences, rounds):
    reviews = [" ".join(sentences[n % len(sentences) :][:8]) for n in range(FULL)]
    beside = {
        "alone": None,
        f"beside {FULL} texts": {"texts": reviews},
        "beside one text as long as those": {"text": " ".join(reviews)},
    }
    times, drops = {name: [] for name in beside}, []
    for _ in range(rounds):
        for name, large in beside.items():
            times[name].append(await small_times(port, large))
            drops.append(await time_to_drop(port))
    print("| One sentence | Median | Slowest |\n" + "| --- " * 3 + "|")
    for name, parts in times.items():
        every = [value for part in parts for value in part]
        print(f"| {name} | {median(every):.0f} ms | {max(every):.0f} ms |")
    print(f"\nAn abandoned request left the queue within {max(drops):.0f} ms.")
    idle = times.pop("alone")
    return {
        name: [median(busy) / median(calm) for busy, calm in zip(parts, idle, strict=True)]
        for name, parts in times.items()
    }


async def measure(port, nlp, sentences, rounds):
    await small_times(port)  # to warm up
    share = await measure_throughput(port, nlp, sentences, rounds)
    delays = await measure_fairness(port, sentences, rounds)
    memory = await metric(port, "process_resident_memory_bytes")
    print(f"The server's memory is then {memory / 1e6:.0f} MB.\n")
    print("| Ratio | Median | Range |\n" + "| --- " * 3 + "|")
    print(f"| Throughput at {CLIENTS[-1]} clients, to the library's | {spread(share)} |")
    for name, ratios in delays.items():
        print(f"| One sentence's time {name}, to its time alone | {spread(ratios)} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="default")
    parser.add_argument("--threads", type=int, help="for both sides")
    parser.add_argument("--sentences", type=int, default=600, help="in each round")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    texts = list(dict.fromkeys(e.text for e in load_examples("laptop:test", "restaurant:test")))
    sentences = texts[:: max(1, len(texts) // options.sentences)][: options.sentences]
    nlp = arde.load(options.model, threads=options.threads)
    nlp(SMALL)
    command = [sys.executable, "-m", "arde", "serve", "--port", "0", "--model", options.model]
    command += ["--threads", str(options.threads)] if options.threads else []
    environment = os.environ | {"ARDE_TOKEN": ""}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as server:
        try:
            port = int(server.stderr.readline().rpartition(":")[2])
            asyncio.run(measure(port, nlp, sentences, options.rounds))
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
