"""Ctrl-C, threads and forks. The endless calls would hang these tests if they could not be ended."""

import _thread
import multiprocessing
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import dimod
import numpy as np
import pytest

import hop
from hop.dimod import HopCQMSampler, HopSampler

ENDLESS = 10**15


@pytest.fixture(autouse=True)
def answer_ctrl_c():
    # A shell starts a background job with this signal ignored.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, inherited)


def bits(*shape):
    return np.random.default_rng(0).choice([-1, 1], size=shape)


def couplings():
    return np.random.default_rng(0).normal(size=(100, 100))


def hot_recall(neurons):
    memory = hop.store(bits(3, neurons), rule="hebb")
    memory.recall(temperature=2, sweeps=ENDLESS)


def oscillate():
    net = hop.network([[1, -2], [2, 1]])
    net.recall([0.1, 0.2], update="ode", gain=5, until=1e15, sweeps=ENDLESS)


LONG_CALLS = {
    "tiny recall": lambda: hot_recall(20),
    "recall": lambda: hot_recall(2000),
    "circuit": oscillate,
    "store": lambda: hop.store(bits(900, 1000), rule="margin"),
    "basins": lambda: hop.store(bits(50, 5000)).basins(trials=100_000),
    "states": lambda: hop.network(couplings()[:24, :24]).states(),
    "sampled states": lambda: hop.store(bits(50, 5000)).states(sample=10**9),
    "unlearning": lambda: hop.store(bits(50, 500), unlearn=10**9),
    "capacity": lambda: hop.capacity(neurons=500, loads=0.1, temperature=2, sweeps=ENDLESS),
    "qubo": lambda: hop.qubo(couplings(), time="1h"),
    "samples": lambda: hop.qubo(couplings(), samples=4, sweeps=ENDLESS),
    "maxcut": lambda: hop.maxcut(np.triu(couplings()), time="1h"),
    "tsp": lambda: hop.tsp(np.random.default_rng(0).random((500, 2)), time="1h"),
    "qap": lambda: hop.qap(couplings(), couplings(), time="1h"),
    "constrained": lambda: HopCQMSampler().sample_cqm(dimod.generators.random_knapsack(99), 3600),
    "sampler": lambda: HopSampler().sample(dimod.BQM(couplings(), "SPIN"), time_limit=3600),
}


@pytest.mark.parametrize("name", LONG_CALLS)
def test_ctrl_c_ends_a_long_call(name):
    # The timer's thread can run only if the call has released the GIL.
    ctrl_c = threading.Timer(0.1, _thread.interrupt_main)
    with pytest.raises(KeyboardInterrupt):
        ctrl_c.start()
        try:
            LONG_CALLS[name]()
        finally:
            ctrl_c.cancel()
    assert hop.qubo([[-1]]).objective == -1


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="it needs a named pipe")
def test_ctrl_c_ends_a_read_that_is_blocked():
    os.mkfifo("pipe")
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.1, _thread.interrupt_main).start()
        hop.read_patterns("pipe")
    os.close(os.open("pipe", os.O_RDWR))


def noisy_energies(memory, seed):
    return memory.recall(noise=0.45, seed=seed).energy.tolist()


def test_threads_share_a_memory():
    memory = hop.store(bits(20, 1000))
    with ThreadPoolExecutor(6) as threads:
        energies = list(threads.map(noisy_energies, [memory] * 12, range(12)))
    assert energies == [noisy_energies(memory, seed) for seed in range(12)]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_other_processes_work_after_this_one_has(method):
    memory = hop.store(bits(20, 1000))
    expected = [noisy_energies(memory, seed) for seed in range(2)]
    with multiprocessing.get_context(method).Pool(1) as pool:
        results = pool.starmap_async(noisy_energies, [(memory, 0), (memory, 1)])
        assert results.get(timeout=120) == expected
