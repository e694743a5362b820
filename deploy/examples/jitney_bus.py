"""A client of Jitney's bus, on pyzmq and msgpack alone. docs/protocol.md gives the rules that it follows."""

from __future__ import annotations

import os
import re
import secrets
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgpack  # type: ignore[import]
import zmq

Record = dict[str, Any]
RESEND_MS = 500
SILENCE_MS = 6000
KEY_OPTIONS = {"public-key": zmq.CURVE_PUBLICKEY, "secret-key": zmq.CURVE_SECRETKEY, "head-key": zmq.CURVE_SERVERKEY}


class Refused(Exception):
    """Its arguments are the problem's code and its cause."""


class Bus:
    def __init__(self, head: str | None = None, key_file: str | None = None) -> None:
        """The cluster of this host; or the one at HOST:PORT, with a key from `jitney key add`."""
        self.requests = zmq.Context.instance().socket(zmq.DEALER)
        self.requests.setsockopt(zmq.ROUTING_ID, secrets.token_hex(16).encode())
        self.requests.setsockopt(zmq.IMMEDIATE, 1)
        self.events = zmq.Context.instance().socket(zmq.SUB)
        self.events.setsockopt(zmq.SUBSCRIBE, b"")
        keys = dict(re.findall(r'(\S+) = "(.*)"', Path(key_file).read_text())) if key_file else {}
        folder = os.environ.get("JITNEY_DIR", "/var/lib/jitney")
        host, _, port = (head or "").rpartition(":")
        for offset, (socket, name) in enumerate([(self.requests, "bus"), (self.events, "events")]):
            socket.setsockopt(zmq.LINGER, 0)
            for entry in keys.keys() & KEY_OPTIONS:
                socket.setsockopt(KEY_OPTIONS[entry], keys[entry].encode())
            socket.connect(f"tcp://{host}:{int(port) + offset}" if head else f"ipc://{folder}/run/{name}")

    def call(self, verb: str, body: Record, seconds: float = 30) -> Record:
        """The reply, with all of its pages. Raises Refused or TimeoutError."""
        request: Record = {"kind": "request", "verb": verb, "key": secrets.token_hex(16), "page": 0}
        reply: Record = {}
        while True:
            more, page = self.exchange(request, msgpack.packb(body), time.monotonic() + seconds)
            for name, value in page.items():
                reply[name] = reply.get(name, []) + value if isinstance(value, list) else value
            if not more:
                return reply
            request["page"] += 1

    def exchange(self, request: Record, body: bytes, deadline: float) -> tuple[bool, Record]:
        while (left_ms := int((deadline - time.monotonic()) * 1000)) > 0:
            if self.requests.poll(RESEND_MS, zmq.POLLOUT):
                times = {"time_left_ms": left_ms, "sent_ms": int(time.monotonic() * 1000)}
                self.requests.send_multipart([msgpack.packb(request | times), body])
            while self.requests.poll(RESEND_MS):
                envelope, page = map(msgpack.unpackb, self.requests.recv_multipart())
                problem = envelope.get("problem", {})
                is_ours = (envelope.get("key"), envelope.get("page", 0)) == (request["key"], request["page"])
                if not is_ours or problem.get("code") == "unreachable":
                    continue
                if problem.get("message"):
                    raise Refused(problem["code"], problem.get("detail") or problem.get("hint") or problem["message"])
                return envelope.get("more", False), page
        raise TimeoutError(f"the cluster did not answer {request['verb']}")

    def follow(self, after: int, stream: str = "") -> Iterator[tuple[Record, Record]]:
        """The header and the record of every event after that number, once and in order, for ever."""
        while True:
            try:
                replay = self.call("event.replay", {"stream": stream, "after": after})
            except TimeoutError:
                continue
            for event in replay.get("events", []):
                yield event["header"], msgpack.unpackb(event["body"])
            stream, after = replay["stream"], replay.get("through", 0)
            if after < replay.get("latest", 0):
                continue
            while self.events.poll(SILENCE_MS):  # to leave this loop is to replay
                header, record = map(msgpack.unpackb, self.events.recv_multipart()[1:])
                marks = record.get("latest", []) if header["topic"] == "heartbeat" else []
                if header["stream"] != stream or any(mark["sequence"] > after for mark in marks):
                    break
                if header.get("sequence", 0) <= after:
                    continue
                if header["sequence"] > after + 1 or header.get("withheld"):
                    break
                after += 1
                yield header, record
