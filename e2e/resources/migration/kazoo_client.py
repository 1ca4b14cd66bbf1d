"""Holds a lock and a watch, and writes for ever, with kazoo's defaults. Prints what becomes of each."""

import itertools
import logging
import sys
import time

from kazoo.client import KazooClient, KazooState
from kazoo.exceptions import KazooException


def say(word: str, value: object) -> None:
    sys.stdout.write(f"{word} {value}\n")
    sys.stdout.flush()


def main(hosts: str, path: str) -> None:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    client = KazooClient(hosts=hosts, timeout=30)
    client.start(timeout=120)
    client.add_listener(lambda state: say("lost", "its session") if state == KazooState.LOST else None)
    client.ensure_path(path)
    client.Lock(f"{path}-lock").acquire()
    client.ChildrenWatch(path, lambda keys: say("seen", max(keys, key=int, default=-1)))
    for key in itertools.count():
        try:
            client.create(f"{path}/{key}")
            say("acknowledged", key)
        except KazooException:
            pass
        time.sleep(0.1)


main(sys.argv[1], sys.argv[2])
