"""Speaks the bus's wire format directly, to play clients and daemons that Jitney's own code would never be."""

import os
import re
import secrets
from pathlib import Path

import msgpack
import zmq
import zmq.auth

PATIENCE_MS = 20_000
NOBODY = 65534


def curve_options(key_file):
    """The socket options with which to reach the head under a key that `jitney key add` wrote."""
    public, secret = zmq.auth.load_certificate(key_file)
    head = re.search(rb'head-key = "(.*)"', Path(key_file).read_bytes())[1]
    return {"curve_publickey": public, "curve_secretkey": secret, "curve_serverkey": head}


class Peer:
    """A DEALER on a broker's socket. `uid` is the user as whom it connects."""

    def __init__(self, context, endpoint, uid=None, **options):
        self.socket = context.socket(zmq.DEALER)
        for name, value in {"linger": 0, "rcvtimeo": PATIENCE_MS, "sndhwm": 0, **options}.items():
            setattr(self.socket, name, value)
        if uid is None:
            self.socket.connect(endpoint)
            return
        os.seteuid(uid)
        try:
            self.socket.connect(endpoint)
            self.settle()
        finally:
            os.seteuid(0)

    def close(self):
        self.socket.close()

    def send(self, body=None, **envelope):
        packed = body if isinstance(body, bytes) else msgpack.packb(body or {})
        self.socket.send_multipart([msgpack.packb(envelope), packed])

    def receive(self):
        envelope, body = self.socket.recv_multipart()
        return msgpack.unpackb(envelope), msgpack.unpackb(body)

    def ask(self, verb, body=None, **envelope):
        defaults = {"kind": "request", "verb": verb, "key": secrets.token_hex(16), "time_left_ms": PATIENCE_MS}
        self.send(body, **{**defaults, **envelope})

    def call(self, verb, body=None, **envelope):
        self.ask(verb, body, **envelope)
        return self.receive()

    def answer(self, request, body=None, **envelope):
        repeated = {name: request[name] for name in ("key", "page", "route") if name in request}
        self.send(body, kind="reply", **repeated, **envelope)

    def problem(self):
        """The code and the detail of the next message, which must be a refusal."""
        problem = self.receive()[0]["problem"]
        return problem["code"], problem.get("detail", "")

    def settle(self):
        """Waits until the broker has dealt with all that this peer has sent. Returns what came meanwhile."""
        self.send(kind="request", key="settle")  # refused by the broker itself, having no verb
        came = []
        while (message := self.receive())[0].get("key") != "settle":
            came.append(message)
        return came

    def hello(self, role, node=""):
        self.send({"role": role, "node": node}, kind="notice", verb="broker.hello")
        return self.settle()
