import subprocess
import sys

import pytest

# An interrupt while Numba turns a kernel's result into Python objects crashes the process.
SCRIPT = """
import os, random, signal, threading
import mdswidget as mw

table, chance, stopped = mw.datasets.load("penguins")[:20], random.Random(0), 0
options = dict({options}, progress=False)
mw.embed(table, generations=2, **options)
for _ in range(400):
    try:
        threading.Timer(chance.uniform(0.002, 0.006), os.kill, [os.getpid(), signal.SIGINT]).start()
        while True:
            mw.embed(table, generations=50, **options)
    except KeyboardInterrupt:
        stopped += 1
print(stopped, mw.embed(table).stress < 0.3)
"""


@pytest.mark.parametrize("options", ["refine=False", "refine=False, method='agpg'", "refine=True"])
def test_hundreds_of_interrupts_at_random_moments_leave_the_process_sound(options):
    command = [sys.executable, "-c", SCRIPT.format(options=options)]
    run = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (run.returncode, run.stdout.split()) == (0, ["400", "True"]), run.stderr
