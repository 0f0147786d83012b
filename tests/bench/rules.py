"""120 mapping rules on one machine's graph, in Dragoman and in Jena's RETE engine.

In both, the rules and data are parsed beforehand, and a run makes a graph, fills it and deduces.
"""

import subprocess
import tempfile
from pathlib import Path

from oracle.jena import Jena, facts, literal, write_case

BATCHES = 5
TYPE = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>"

# For each kind: the fields that are only renamed, and its states.
KINDS = {
    "Instance": (
        "id name hostname launched zone key monitoring tenancy platform hypervisor rootDevice"
        " reason profile owner",
        "pending running stopping stopped terminating terminated",
    ),
    "Volume": (
        "volumeId label created volumeZone encrypted iops throughput medium snapshot",
        "creating available used deleting failed",
    ),
    "Subnet": ("subnetId caption block subnetZone free public vpc", "pending available"),
    "Interface": ("interfaceId mac address dns description", "available attaching used detaching"),
    "Attachment": ("device attached ephemeral", "attaching attached detaching detached"),
    "Image": ("imageId imageName publisher released format summary", "pending available failed"),
    "Snapshot": ("snapshotId started progress origin comment", "pending completed failed"),
}

# What takes joins, arithmetic, text or negation.
OTHERS = """
(?r c:type ?t) (?t c:vcpus ?n) -> (?r o:cores ?n)
(?r c:type ?t) (?t c:mib ?m) quotient(?m 1024.0 ?g) -> (?r o:memory ?g)
(?r c:type ?t) (?t c:typeName ?n) uriConcat('urn:size#' ?n ?m) -> (?r o:mixin ?m)
(?r c:type ?t) (?t c:mhz ?m) quotient(?m 1000.0 ?g) -> (?r o:speed ?g)
(?r c:type ?t) (?t c:gpus ?n) greaterThan(?n 0) -> (?r o:mixin o:gpu)
(?r c:image ?i) uriConcat('urn:image#' ?i ?m) -> (?r o:mixin ?m)
(?r c:architecture 'x86_64') -> (?r o:architecture 'x64')
(?r c:architecture 'i386') -> (?r o:architecture 'x86')
(?r c:architecture 'arm64') -> (?r o:architecture 'arm')
(?r c:tag ?t) (?t c:tagKey 'Name') (?t c:tagValue ?v) -> (?r o:title ?v)
(?r c:tag ?t) (?t c:tagKey 'Summary') (?t c:tagValue ?v) -> (?r o:abstract ?v)
(?r c:tag ?t) (?t c:tagKey 'Owner') (?t c:tagValue ?v) -> (?r o:user ?v)
(?r c:zone ?z) regex(?z '(.*[0-9])[a-z]' ?g) -> (?r o:region ?g)
(?r c:id ?i) strConcat('/compute/' ?i ?l) -> (?r o:location ?l)
(?r c:volumeId ?i) strConcat('/storage/' ?i ?l) -> (?r o:location ?l)
(?r c:subnetId ?i) strConcat('/network/' ?i ?l) -> (?r o:location ?l)
(?r c:disk ?a) (?a c:volume ?v) -> (?a o:source ?r) (?a o:target ?v)
(?r c:port ?n) (?n c:subnet ?s) -> (?n o:source ?r) (?n o:target ?s)
(?l o:source ?r) -> (?r o:link ?l)
(?r c:disk ?a) (?a c:device ?d) (?r c:rootDevice ?d) -> (?a o:boot 'yes')
(?n rdf:type c:Interface) noValue(?n c:fixed) -> (?n o:allocation 'dynamic')
(?n rdf:type c:Interface) (?n c:fixed ?f) -> (?n o:allocation 'static')
(?n c:position ?p) strConcat('eth' ?p ?e) -> (?n o:interface ?e)
(?v c:bytes ?b) quotient(?b 1073741824.0 ?g) -> (?v o:size ?g)
(?r rdf:type o:Instance) (?r o:state 'running') -> (?r o:action o:stop) (?r o:action o:restart)
(?r rdf:type o:Instance) (?r o:state 'stopped') -> (?r o:action o:start)
(?r rdf:type o:Volume) (?r o:state 'available') -> (?r o:action o:resize)
(?r rdf:type o:Instance) -> (?r rdf:type o:Resource)
(?r rdf:type o:Volume) -> (?r rdf:type o:Resource)
(?r rdf:type o:Subnet) -> (?r rdf:type o:Resource)
(?r rdf:type o:Interface) -> (?r rdf:type o:Link)
(?r rdf:type o:Attachment) -> (?r rdf:type o:Link)
(?r c:stateCode ?c) (?r c:reason ?m) strConcat(?c ': ' ?m ?t) -> (?r o:message ?t)
(?r c:publicAddress ?a) -> (?r o:mixin o:public)
(?r c:userData ?d) -> (?r o:mixin o:userData)
(?s c:block ?b) regex(?b '.*/([0-9]+)' ?n) -> (?s o:prefix ?n)
(?i c:disk ?a) (?a c:volume ?v) (?v c:bytes ?b) ge(?b 1000000000) -> (?i o:mixin o:large)
"""

MACHINE = {
    "vm": {
        "a": ":Instance",
        **{"id": "i-0abc", "hostname": "web", "launched": "2026-01-01", "zone": "us-east-1a"},
        **{"key": "alice", "rootDevice": "/dev/xvda", "state": "running", "image": "ami-1"},
        **{"architecture": "x86_64", "type": ":small", "tag": ":tag", "disk": ":disk"},
        "port": ":port",
    },
    "small": {"vcpus": 2, "mib": 512, "typeName": "t3.nano"},
    "tag": {"tagKey": "Name", "tagValue": "Web server"},
    "disk": {"a": ":Attachment", "device": "/dev/xvda", "volume": ":data", "state": "attached"},
    "port": {
        "a": ":Interface",
        **{"mac": "02:00:00:00:00:01", "address": "10.0.0.4", "subnet": ":net", "position": 0},
        **{"interfaceId": "eni-1", "state": "used"},
    },
}


def mapping():
    rules = OTHERS.strip().splitlines()
    for kind, (fields, states) in KINDS.items():
        typed = f"(?r rdf:type c:{kind})"
        rules.append(f"{typed} -> (?r rdf:type o:{kind})")
        rules += [f"(?r c:{field} ?v) -> (?r o:{field} ?v)" for field in fields.split()]
        rules += [f"{typed} (?r c:state '{s}') -> (?r o:state '{s}')" for s in states.split()]
    assert len(rules) == 120, len(rules)
    lines = ["@prefix c: <urn:cloud#>.", "@prefix o: <urn:hub#>.", *(f"[{r}]" for r in rules)]
    return "\n".join(lines) + "\n"


def machine():
    def term(value):
        return f"<urn:cloud#{value[1:]}>" if str(value).startswith(":") else literal(value)

    return [
        (term(f":{node}"), TYPE if field == "a" else term(f":{field}"), term(value))
        for node, fields in MACHINE.items()
        for field, value in fields.items()
    ]


def measure(dragoman):
    """CPU microseconds per run, in each engine's best batch: Dragoman's, then Jena's."""
    with tempfile.TemporaryDirectory() as folder:
        case = write_case(Path(folder, "machine"), mapping(), machine())
        jena = Jena(Path(folder))
        [(expected, _)] = jena.infer([case])
        assert expected.total() >= len(machine())
        command = [dragoman, "infer", f"{case}.rules", f"{case}.nt", "--repeat", "20000"]
        times = []
        for _ in range(BATCHES):
            result = subprocess.run(command, capture_output=True, text=True, check=True)
            assert facts(result.stdout) == expected
            times.append(float(result.stderr.split()[0]))
        return min(times), jena.microseconds(case, runs=2000)
