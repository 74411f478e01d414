"""Engines in forked processes, in processes that start together, and under Ctrl-C."""

import os
import signal
import subprocess
import sys

import pytest

pytestmark = pytest.mark.slow

# The second child never translates, and both end as gunicorn's workers do, with Python's whole clean-up.
FORKING = """
import os, signal, sys
import dragoman
load = lambda: dragoman.Translator.load("starter", engine=sys.argv[1], threads=2)
translator, texts = load(), [f"I have {count} red cars." for count in range(2, 10)]
expected = translator.translate(texts, raw=True)
for works in (True, False):
    if os.fork() == 0:
        signal.alarm(100)
        results = [one.translate(texts, raw=True) for one in (translator, load())] if works else []
        sys.exit(any(result != expected for result in results))
    assert os.wait()[1] == 0
assert translator.translate(texts, raw=True) == expected
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.parametrize("engine", ["native", "torch"])
def test_a_translator_works_in_a_forked_process(engine):
    subprocess.run([sys.executable, "-c", FORKING, engine], check=True)


def test_two_first_uses_at_once_and_a_later_one_all_give_the_same(tmp_path):
    command = [sys.executable, "-m", "dragoman", "translate", "-m", "starter", "--json", "The ferry is late."]
    options = {"env": os.environ | {"DRAGOMAN_CACHE": str(tmp_path)}, "text": True}
    first = [
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options) for _ in "ab"
    ]
    (one, notice), (other, _) = (process.communicate() for process in first)
    later = subprocess.run(command, capture_output=True, check=True, **options)
    assert "score" in one and one == other == later.stdout
    assert "Preparing starter" in notice and not later.stderr


# It counts the steps that the engine takes after Ctrl-C, in a job that would take thousands.
INTERRUPTED = """
import signal, threading, dragoman
signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's background job ignores it.
from dragoman.engines.native.decoder import NativeDecoder
step, steps = NativeDecoder.step, []
def counted(*arguments):
    steps.append(None)
    if len(steps) == 20:
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
    return step(*arguments)
NativeDecoder.step = counted
translator = dragoman.Translator.load("starter", threads=2)
try:
    translator.translate([f"We wait inside, because ferry {n} is late, " * 5 for n in range(1000)])
except KeyboardInterrupt:
    noticed = len(steps)
    for thread in set(threading.enumerate()) - {threading.main_thread()}:
        thread.join()
    print(len(steps) - noticed, translator.translate("Thank you."))
"""


@pytest.mark.skipif(not hasattr(signal, "pthread_kill"), reason="needs signals")
def test_ctrl_c_drops_the_work_and_leaves_the_translator_usable():
    steps, text = subprocess.check_output([sys.executable, "-c", INTERRUPTED], text=True).split(maxsplit=1)
    assert int(steps) <= 6 and "erci" in text
