"""A bounded load test of `arde serve`, which it starts on loopback."""

import http.client
import json
import re
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import arde
from arde.corpora.benchmarks import load_examples

CLIENTS = (1, 8, 64)
REQUESTS = 1600
QUEUE = 32  # fewer than the most clients, so that refusals are tested too


def ask(connection, path, body=None):
    started = time.perf_counter()
    connection.request("POST" if body else "GET", path, body, {"Content-Type": "application/json"})
    response = connection.getresponse()
    return response.status, response.read(), 1000 * (time.perf_counter() - started)


def client(port, share):
    connection, times, refused = http.client.HTTPConnection("127.0.0.1", port, timeout=30), [], 0
    for text, expected in share:
        status, body, milliseconds = ask(
            connection, "/v1/analyze", json.dumps({"text": text}).encode()
        )
        if status == 503:
            refused += 1
            time.sleep(0.1)
            continue
        aspects = json.loads(body)["results"][0]["aspects"]
        if [(aspect["start"], aspect["sentiment"]) for aspect in aspects] != expected:
            raise AssertionError(f"Wrong answer for {text!r}")
        times.append(milliseconds)
    return times, refused


def measure(port, cases, clients):
    watcher, health = http.client.HTTPConnection("127.0.0.1", port, timeout=30), []
    started = time.perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        running = [pool.submit(client, port, cases[n::clients]) for n in range(clients)]
        while not all(future.done() for future in running):
            health.append(ask(watcher, "/health")[2])
            time.sleep(0.05)
    elapsed = time.perf_counter() - started
    times = [value for future in running for value in future.result()[0]]
    cuts = statistics.quantiles(times, n=100)
    memory = re.search(rb"^process_resident_memory_bytes (\S+)", ask(watcher, "/metrics")[1], re.M)
    refused = sum(future.result()[1] for future in running)
    cells = clients, len(times) / elapsed, cuts[49], cuts[98], refused, max(health)
    print(*(f"| {cell:.0f}" for cell in (*cells, float(memory[1]) / 1e6 if memory else 0)), "|")


def main():
    texts = [example.text for example in load_examples("laptop:test", "restaurant:test")][:REQUESTS]
    cases = [(d.text, [(a.start, a.sentiment) for a in d.aspects]) for d in arde.load().pipe(texts)]
    command = [sys.executable, "-m", "arde", "serve", "--port", "0", "--queue", str(QUEUE)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            port = int(server.stderr.readline().rpartition(":")[2])
            print("| Clients | Answers/s | p50 ms | p99 ms | 503s | Slowest health ms | MB |")
            for clients in CLIENTS:
                measure(port, cases, clients)
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
