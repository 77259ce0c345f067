"""Four processes of eight threads decide on one batch at once."""

import os
from concurrent.futures import ThreadPoolExecutor

from benchmarks.faults import work
from storage.workspace import Workspace

PROCESSES, THREADS = 4, 8


def writers(home, each):
    """Every thread sends `each` decisions of its own, and as many that all of the others send too."""
    work.fill(home)

    def process(say):
        workspace = Workspace(home)

        def thread(index):
            for number in range(each):
                for name in (f"{os.getpid()}.{index}", "everyone"):
                    if work.send(workspace, name, number) is None:
                        say(f"{name}-{number}")

        with ThreadPoolExecutor(THREADS) as pool:
            list(pool.map(thread, range(THREADS)))

    children = [work.forked(process) for _ in range(PROCESSES)]
    with ThreadPoolExecutor(PROCESSES) as pool:  # All at once, or a full pipe would hold a writer back.
        said = [line for lines in pool.map(lambda child: child[1].read().split(), children) for line in lines]
    for pid, pipe in children:
        pipe.close()
        os.waitpid(pid, 0)
    figures = work.audit(home, set(said))
    figures.update(unanswered=2 * each * PROCESSES * THREADS - len(said))
    return figures
