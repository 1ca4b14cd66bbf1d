"""The API server, for the sandbox's own controllers."""

import json
import os
import ssl
import threading
import time
import urllib.error
import urllib.request
from collections.abc import Callable
from pathlib import Path
from typing import Any

Resource = dict[str, Any]

STATE = Path(os.environ["SANDBOX_HOME"]) / "state"


def _open(method: str, path: str, body: Resource | None) -> Any:
    trust = ssl.create_default_context(cafile=STATE / "ca.crt")
    opener = urllib.request.build_opener(
        urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=trust)
    )
    headers = {
        "Authorization": "Bearer " + (STATE / "system.token").read_text().strip(),
        "Content-Type": "application/merge-patch+json" if method == "PATCH" else "application/json",
    }
    data = None if body is None else json.dumps(body).encode()
    return opener.open(urllib.request.Request(os.environ["API_SERVER"] + path, data, headers, method=method))


def send(method: str, path: str, body: Resource) -> None:
    """Losing a race with another writer is no error."""
    try:
        _open(method, path, body).close()
    except urllib.error.HTTPError as error:
        if error.code not in (404, 409):
            raise


def watch(path: str, changed: Callable[[Resource], None], selector: str = "") -> dict[str, Resource]:
    """Returns the objects by UID, which a thread keeps current. It reports each change, deletions too."""
    objects: dict[str, Resource] = {}
    path += "?labelSelector=" + selector

    def follow() -> None:
        listing = json.load(_open("GET", path, None))
        listed = {item["metadata"]["uid"]: item for item in listing["items"]}
        objects.update(listed)
        gone = [objects.pop(uid) for uid in objects.keys() - listed.keys()]
        for item in [*gone, *listed.values()]:
            changed(item)
        for line in _open("GET", f"{path}&watch=1&resourceVersion={listing['metadata']['resourceVersion']}", None):
            event = json.loads(line)
            item = event["object"]
            if event["type"] == "ERROR":
                return
            if event["type"] == "DELETED":
                objects.pop(item["metadata"]["uid"], None)
            else:
                objects[item["metadata"]["uid"]] = item
            changed(item)

    def run() -> None:
        while True:
            try:
                follow()
            except Exception as error:  # the next listing makes up for whatever was missed
                print(f"watching {path}: {error!r}")
                time.sleep(1)

    threading.Thread(target=run).start()
    return objects
