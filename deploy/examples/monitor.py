#!/usr/bin/python3
"""Append each of the cluster's events to a file, as a line of JSON. Run again, it resumes where it stopped.

The file is also its memory of where that was, so however it is killed, no event is lost or written twice.
"""

import argparse
import json
import sys

from jitney_bus import Bus, Record, Refused

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("file")
parser.add_argument("--connect", metavar="HOST:PORT", help="follow this head, from a machine that is no member")
parser.add_argument("--key", metavar="FILE", help="for that, a key from `jitney key add`")
options = parser.parse_args()

with open(options.file, "a+b") as log:
    log.seek(0)
    last_line, whole_bytes = b"{}", 0
    for line in log:
        if line.endswith(b"\n"):
            last_line, whole_bytes = line, whole_bytes + len(line)
    log.truncate(whole_bytes)
    last: Record = json.loads(last_line)
    try:
        for header, record in Bus(options.connect, options.key).follow(last.get("sequence", 0), last.get("stream", "")):
            text = json.dumps(header | {"record": record}, default=lambda binary: binary.decode(errors="replace"))
            log.write(text.encode() + b"\n")
            log.flush()
    except Refused as refusal:
        sys.exit(refusal.args[1])
