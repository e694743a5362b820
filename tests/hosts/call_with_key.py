"""call_with_key.py KEY_FILE VERB BODY_AS_JSON: asks the head as root would like to, and prints the problem's code."""

import json
import sys
from pathlib import Path

import zmq

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "system"))
from raw_bus import Peer, curve_options  # noqa: E402

key_file, verb, body = sys.argv[1:]
peer = Peer(zmq.Context(), "tcp://head:7460", **curve_options(key_file))
reply, _ = peer.call(verb, json.loads(body), sender={"role": "admin", "uid": 0})
print(reply.get("problem", {}).get("code", "done"))
