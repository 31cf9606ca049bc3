import gc
import os
import threading

import pytest

from rulener.collector import CollectorPaused


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_fork_during_the_pause_of_another_thread_collects_garbage():
    paused, forked = threading.Event(), threading.Event()

    def work():
        with CollectorPaused():
            paused.set()
            forked.wait()

    (thread := threading.Thread(target=work)).start()
    paused.wait()
    if not (child := os.fork()):
        os._exit(not gc.isenabled())
    was_paused = not gc.isenabled()
    forked.set()
    thread.join()
    assert (os.waitpid(child, 0)[1], was_paused, gc.isenabled()) == (0, True, True)


def test_a_collector_that_the_program_switched_off_stays_off():
    gc.disable()
    try:
        with CollectorPaused():
            pass
        assert not gc.isenabled()
    finally:
        gc.enable()
