"""firewall.py NODE DNS_ADDRESS HOST_RANGE: enforces NetworkPolicy for the pods of one node, with nftables.

As on most real clusters, a connection that is open outlasts the rule that let it in, and the hosts may reach any pod.
"""

import ipaddress
import subprocess
import sys
import threading
from collections.abc import Iterator
from typing import NamedTuple

from api import Resource, watch

NODE, DNS, HOSTS = sys.argv[1:]
VERSION = ipaddress.ip_address(DNS).version
IP = "ip" if VERSION == 4 else "ip6"


class Pod(NamedTuple):
    address: str
    namespace: str
    labels: dict[str, str]
    spec: Resource


class Direction(NamedTuple):
    name: str
    peers_field: str
    own_end: str
    other_end: str


INGRESS, EGRESS = Direction("Ingress", "from", "daddr", "saddr"), Direction("Egress", "to", "saddr", "daddr")


def selects(selector: Resource, labels: dict[str, str]) -> bool:
    def holds(term: Resource) -> bool:
        present = labels.get(term["key"]) in term["values"] if "values" in term else term["key"] in labels
        return present == (term["operator"] in ("In", "Exists"))

    return selector.get("matchLabels", {}).items() <= labels.items() and all(
        map(holds, selector.get("matchExpressions", []))
    )


def running_pods() -> list[Pod]:
    """An address belongs to the pod that got it last. CoreDNS runs on a host, and counts as the usual pod."""
    by_address = {DNS: Pod(DNS, "kube-system", {"k8s-app": "kube-dns"}, {"containers": []})}
    for pod in sorted(list(pods.values()), key=lambda pod: pod["metadata"]["creationTimestamp"]):
        meta = pod["metadata"]
        address = meta.get("annotations", {}).get("sandbox/address") or pod["status"].get("podIP")
        if address and pod["status"].get("phase") not in ("Succeeded", "Failed") and not pod["spec"].get("hostNetwork"):
            by_address[address] = Pod(address, meta["namespace"], meta.get("labels", {}), pod["spec"])
    return list(by_address.values())


def is_peer(peer: Resource, home: str, pod: Pod) -> bool:
    if "namespaceSelector" in peer:
        labels = [one["metadata"]["labels"] for one in list(namespaces.values()) if one["metadata"]["name"] == pod.namespace]
        near = any(selects(peer["namespaceSelector"], one) for one in labels)
    else:
        near = pod.namespace == home
    return near and selects(peer.get("podSelector", {}), pod.labels)


def peer_matches(rule: Resource, way: Direction, home: str, everyone: list[Pod]) -> Iterator[tuple[str, Pod | None]]:
    if not rule.get(way.peers_field):
        yield "", None
    for peer in rule.get(way.peers_field, []):
        if block := peer.get("ipBlock"):
            if ipaddress.ip_network(block["cidr"], strict=False).version == VERSION:
                ranges = [block["cidr"], *(f"!= {cidr}" for cidr in block.get("except", []))]
                yield " ".join(f"{IP} {way.other_end} {one}" for one in ranges), None
        else:
            yield from ((f"{IP} {way.other_end} {pod.address}", pod) for pod in everyone if is_peer(peer, home, pod))


def port_matches(rule: Resource, server: Pod | None) -> Iterator[str]:
    if not rule.get("ports"):
        yield ""
    declared = [port for one in server.spec["containers"] for port in one.get("ports", [])] if server else []
    for port in rule.get("ports", []):
        protocol, first = port["protocol"].lower(), port.get("port", "0-65535")
        if "endPort" in port:
            yield f"{protocol} dport {first}-{port['endPort']}"
        elif isinstance(port.get("port"), str):
            yield from (f"{protocol} dport {one['containerPort']}" for one in declared if one.get("name") == first)
        else:
            yield f"{protocol} dport {first}"


def rules_for(pod: Pod, way: Direction, everyone: list[Pod]) -> Iterator[str]:
    own = f"{IP} {way.own_end} {pod.address}"
    if way == INGRESS and is_meshed(pod):
        yield f"{own} {IP} saddr != {{ {', '.join(one.address for one in everyone if is_meshed(one))} }} drop"
    applying = [
        policy["spec"]
        for policy in list(policies.values())
        if policy["metadata"]["namespace"] == pod.namespace
        and way.name in policy["spec"]["policyTypes"]
        and selects(policy["spec"].get("podSelector", {}), pod.labels)
    ]
    for rule in (rule for spec in applying for rule in spec.get(way.name.lower(), [])):
        for match, peer in peer_matches(rule, way, pod.namespace, everyone):
            yield from (f"{own} {match} {port} accept" for port in port_matches(rule, pod if way == INGRESS else peer))
    if applying:
        yield f"{own} drop"


def is_meshed(pod: Pod) -> bool:
    """Such a pod takes connections only from others of its kind, as under Istio's STRICT mode."""
    return any(container["name"] == "istio-proxy" for container in pod.spec["containers"])


def ruleset() -> str:
    everyone = running_pods()
    lines = ["table inet firewall {}", "flush table inet firewall", "table inet firewall {"]
    for way in (INGRESS, EGRESS):
        lines += [f"chain {way.name}_of_pods {{", "type filter hook forward priority 10;", "ct state established,related accept"]
        lines += [f"{IP} saddr {HOSTS} accept"] if way == INGRESS else []
        lines += [rule for pod in everyone if pod.spec.get("nodeName") == NODE for rule in rules_for(pod, way, everyone)]
        lines += ["}"]
    return "\n".join([*lines, "}", ""])


changed = threading.Event()
pods = watch("/api/v1/pods", lambda _: changed.set(), "!sandbox/simulated")
namespaces = watch("/api/v1/namespaces", lambda _: changed.set())
policies = watch("/apis/networking.k8s.io/v1/networkpolicies", lambda _: changed.set())
applied = ""
while changed.wait():
    changed.clear()
    wanted = ruleset()
    if wanted != applied and subprocess.run(["nft", "-f", "-"], input=wanted, text=True, check=False).returncode == 0:
        applied = wanted
