"""Saves fail for a while, as the kernel refuses them. They are sent again, as the desk's outbox does."""

import os
import resource
import shutil
from collections import Counter
from contextlib import contextmanager

from benchmarks.faults import work
from services import jobs
from services.desk.items import ItemsRequest, get_items
from services.exporting import exports
from storage.workspace import Workspace

NOBODY = 65534
SMALL_DISK = 64 * 1024 * 1024


@contextmanager
def size_limit(home, random):
    """A write is cut off after some bytes, as on a disk that fills."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (random.randrange(2000), before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@contextmanager
def filled_disk(home, random):
    ballast = home.parent / "ballast"
    ballast.write_bytes(bytes(shutil.disk_usage(home).free - random.randrange(3) * 4096))
    try:
        yield
    finally:
        ballast.unlink()


@contextmanager
def read_only(home, random):
    paths, root = [home, *home.rglob("*")], os.geteuid() == 0
    for path in paths:
        path.chmod(0o555)
    if root:  # Permissions do not bind root.
        os.seteuid(NOBODY)
    try:
        yield
    finally:
        if root:
            os.seteuid(0)
        for path in paths:
            path.chmod(0o755)


def outages(home, fault, times, random):
    work.fill(home)
    workspace, figures, acknowledged = Workspace(home), Counter(), []
    _readable(home, "warm")  # Modules that load on first use may be out of reach during the fault.
    for outage in range(times):
        numbers = range(5 * outage, 5 * outage + 5)
        with fault(home, random):
            told = {number: work.send(workspace, "d", number) for number in numbers}
            figures.update(unreadable=int(not _readable(home, f"reader {outage}")))
        failures = [each for each in told.values() if each]
        figures.update(
            outages=1,
            failed_saves=len(failures),
            unexplained=sum(not each.startswith("Could not save") for each in failures),
            never_arrived=sum(bool(work.send(workspace, "d", n)) for n in numbers if told[n]),
        )
        acknowledged += [f"d-{number}" for number in numbers]
    figures.update(work.audit(home, acknowledged))
    return figures


def _readable(home, reviewer):
    """As a new process, with a reviewer who has seen nothing yet."""
    workspace = Workspace(home)
    shown = get_items(workspace, ItemsRequest(session={"batch": "desk", "reviewer": reviewer}))
    exported = list(exports.export_runs(workspace, None))
    return shown.items and len(exported) == work.DESK_RUNS and not jobs.progress(workspace, "desk").running
