"""Do many small requests come near the throughput of one file, and does memory stay flat?

    python benchmarks/server.py --data DIR [--model starter] [--lines 4000] [--requests 20000] [--clients 32]

DIR holds tatoeba-fr/train.en.gz. `dragoman translate` gets the lines as a file; its start-up, timed on
one line, is taken off. Then the clients send them to `dragoman serve`, a line to a request, over and over.
The server is one that this script starts on loopback. Memory is read from /proc, so this needs Linux.
"""

import argparse
import asyncio
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import cycle, islice
from pathlib import Path

from common import DRAGOMAN

from dragoman.text.decoding import read_lines

HEAD = b"POST /%s HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n"
LENGTH = re.compile(rb"content-length: (\d+)")


@dataclass
class Load:
    answers: list[tuple[int, bytes]] = field(default_factory=list)
    latencies: list[float] = field(default_factory=list)
    errors: int = 0
    seconds: float = 0


def sample(data: Path, count: int) -> list[str]:
    """Distinct, since both the command and the server translate a repeated line once."""
    lines = list(dict.fromkeys(read_lines(next(data.glob("tatoeba-fr/train.en*")))))
    return lines[:: max(1, len(lines) // count)][:count]


def translate_file(options: list[str], lines: list[str]) -> tuple[list[str], float]:
    with tempfile.TemporaryFile() as file:
        file.write("".join(f"{line}\n" for line in lines).encode())
        file.seek(0)
        start = time.perf_counter()
        done = subprocess.run([*DRAGOMAN, "translate", *options], stdin=file, capture_output=True, check=True)
    return done.stdout.decode().split("\n")[:-1], time.perf_counter() - start


@contextmanager
def server(options: list[str]) -> Iterator[tuple[int, int]]:
    command = [*DRAGOMAN, "serve", "--host", "127.0.0.1", "--port", "0", *options]
    environment = {name: value for name, value in os.environ.items() if name != "DRAGOMAN_API_KEY"}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as process:
        try:
            ports = (found[1] for line in process.stderr if (found := re.search(r"127\.0\.0\.1:(\d+)", line)))
            yield int(next(ports)), process.pid
        finally:
            process.terminate()
            sys.stderr.write(process.communicate()[1])


async def client(port: int, requests: Iterator[tuple[int, bytes]], load: Load) -> None:
    """Bare sockets: an HTTP library would take from the server the cores that are being measured."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    for number, request in requests:
        start = time.perf_counter()
        writer.write(request)
        head = await reader.readuntil(b"\r\n\r\n")
        body = await reader.readexactly(int(LENGTH.search(head)[1]))
        load.latencies.append(time.perf_counter() - start)
        if head.startswith(b"HTTP/1.1 200"):
            load.answers.append((number, body))
        else:
            load.errors += 1
    writer.close()


async def send(port: int, requests: Iterator[tuple[int, bytes]], clients: int, load: Load) -> None:
    start = time.perf_counter()
    await asyncio.gather(*(client(port, requests, load) for _ in range(clients)))
    load.seconds += time.perf_counter() - start


def request_for(route: str, fields: dict[str, str]) -> bytes:
    body = json.dumps(fields | {"source": "en", "target": "fr"}).encode()
    return HEAD % (route.encode(), len(body)) + body


def requests_for(lines: list[str], count: int) -> Iterator[tuple[int, bytes]]:
    return islice(cycle(enumerate([request_for("translate", {"q": line}) for line in lines])), count)


def resident_mb(pid: int) -> int:
    return int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) // 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--model", default="starter")
    parser.add_argument("--lines", type=int, default=4_000)
    parser.add_argument("--requests", type=int, default=20_000)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--threads")
    arguments = parser.parse_args()
    options = ["-m", arguments.model, "--from", "en", "--to", "fr"]
    options += ["--threads", arguments.threads] if arguments.threads else []
    lines = sample(arguments.data, arguments.lines)

    start_up = min(translate_file(options, lines[:1])[1] for _ in range(2))  # The first may fill the cache.
    expected, seconds = translate_file(options, lines)
    file_rate = len(lines) / (seconds - start_up)

    load, memory, requests = Load(), [], requests_for(lines, arguments.requests)
    with server(options) as (port, pid):
        asyncio.run(send(port, requests_for(lines, 1), 1, Load()))  # The server's start-up is left out too.
        for _ in range(4):
            asyncio.run(send(port, islice(requests, -(-arguments.requests // 4)), arguments.clients, load))
            memory.append(resident_mb(pid))
    rate, percentiles = len(load.latencies) / load.seconds, statistics.quantiles(load.latencies, n=100)
    differing = sum(json.loads(body)["translatedText"] != expected[number] for number, body in load.answers)
    for name, value in {
        "`dragoman translate`, sentences/s": f"{file_rate:.0f}",
        "Server, sentences/s": f"{rate:.0f}",
        "Server as a share of `translate`": f"{rate / file_rate:.0%}",
        "Median latency": f"{percentiles[49] * 1000:.0f} ms",
        "99th-percentile latency": f"{percentiles[98] * 1000:.0f} ms",
        "Errors": load.errors,
        "Answers that differ from `translate`'s line": f"{differing} of {len(load.answers):,}",
        "Memory after each quarter of the requests": f"{', '.join(map(str, memory))} MB",
    }.items():
        print(f"| {name} | {value} |")
    sys.exit(bool(load.errors or differing))


if __name__ == "__main__":
    main()
