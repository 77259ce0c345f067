"""Turns off work that no test can observe, for the tests and the processes that they fork."""

import gc
import os

from streamlit.components.v2 import manifest_scanner


def take_shortcuts():
    # Only a power cut could tell. The tests of kills and many writers start cold processes, which sync.
    os.fsync = lambda _: None
    # Each server would read every installed package's metadata, and Redraft uses no packaged component.
    manifest_scanner.scan_component_manifests = lambda: []
    # Or each full collection would walk every imported library.
    gc.freeze()
    gc.set_threshold(20_000)
