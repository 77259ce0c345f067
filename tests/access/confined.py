"""Runs `redraft` or `streamlit` so that it listens only on 127.0.0.1, and notes whatever it would contact."""

import os
import sys
from pathlib import Path

from streamlit import net_util
from streamlit.web.server.starlette import starlette_server


def note(what):
    with Path(os.environ["CONTACTS"]).open("a") as file:
        file.write(f"{what}\n")


def watch(event, arguments):
    if event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host, port = arguments[1][:2]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host, port = (*arguments, None)[:2]
    else:
        return
    note(f"{host}:{port}")
    if host != "127.0.0.1":
        raise OSError("This test allows only 127.0.0.1.")


bind = starlette_server._bind_socket
starlette_server._bind_socket = lambda _, port, backlog: bind("127.0.0.1", port, backlog)
net_util.get_external_ip = lambda: note("the public address")
net_util.get_internal_ip = lambda: note("the network address")
sys.addaudithook(watch)

if sys.argv.pop(1) == "streamlit":
    from streamlit.web.cli import main
else:
    from redraft.launcher import main
main()
