#!/usr/bin/python3
"""Run the arguments as a job, wait for its end without polling, and exit with its status."""

import os
import shlex
import sys

from jitney_bus import Bus

bus = Bus()
submitted = bus.call(
    "job.submit",
    {
        "script": os.fsencode(f"#!/bin/sh\nexec {shlex.join(sys.argv[1:])}\n"),
        "request": {"name": "example", "work_dir": os.getcwdb()},
        "context": {"environment": [name + b"=" + value for name, value in os.environb.items()], "umask": 0o022},
    },
)
for header, job in bus.follow(after=submitted.get("sequence", 0)):
    if header["topic"] == "job.ended" and job["id"] == submitted["job_id"]:
        print(f"job {job['id']} is {job['state']}")
        sys.exit(job.get("exit_code", 0) or int(job["state"] != "COMPLETED"))
