"""Writes to ZooKeeper for ever with kazoo's defaults, and prints its session at each acknowledgement."""

import sys
import time

from kazoo.client import KazooClient
from kazoo.exceptions import KazooException


def main(hosts: str, session_seconds: float) -> None:
    client = KazooClient(hosts=hosts, timeout=session_seconds)
    client.start(timeout=120)
    while True:
        try:
            client.set("/", b"")
            print(client.client_id[0], flush=True)
        except (KazooException, TypeError):  # there is no client_id while it reconnects
            pass
        time.sleep(0.1)


main(sys.argv[1], float(sys.argv[2]))
