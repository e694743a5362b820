"""Puts plausible bugs into the product, one at a time, and fails unless the simulation catches each.

`make simulate-bugs` gives it the command that links the simulation. The tree is not touched: a changed copy of one file
is linked ahead of the archives.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

SEEDS = 300

# What goes wrong; the file; a piece of it, and what takes its place.
BUGS = [
    (
        "replies leave before the commit",
        "controller/daemon/clerk.c",
        "        clerk->closed = TAKE(*open);\n",
        "        clerk->closed = TAKE(*open);\n"
        "        EACH(letter, clerk->closed.letters) {\n"
        "            if (letter->message.envelope.kind == MESSAGE_REPLY) {\n"
        "                clerk->send(clerk->context, &letter->message.envelope, letter->message.body);\n"
        "            }\n"
        "        }\n",
    ),
    (
        "a request's key is not stored with its change",
        "controller/daemon/desk.c",
        "changes_save_answer(&batch->changes, &kept);",
        "(void)kept;",
    ),
    (
        "a step that a rebooted node has forgotten is launched again",
        "controller/requests/register.c",
        "!text_equal(incarnation, registration->incarnation)",
        "false",
    ),
    (
        "an order to stop or go on is not repeated after a reconnection",
        "controller/requests/register.c",
        "repeat_orders(cluster, step);",
        "(void)repeat_orders;",
    ),
    (
        "the result of an earlier attempt is taken for the present one's",
        "controller/requests/report.c",
        " && job_record(wanted.job)->restarts == id.attempt",
        "",
    ),
    (
        "the agent passes over a gap in its orders",
        "nodeagent/roster.c",
        " ||\n               order->number > roster->orders_obeyed + 1) {\n"
        "        roster_register(roster, now_ms);\n"
        "    } else if (order->number == roster->orders_obeyed + 1) {\n"
        "        roster->orders_obeyed++;",
        ") {\n"
        "        roster_register(roster, now_ms);\n"
        "    } else if (order->number > roster->orders_obeyed) {\n"
        "        roster->orders_obeyed = order->number;",
    ),
    (
        "what is left of a split array is not stored",
        "controller/state/arrays.c",
        "job_announce(cluster, job, TOPIC_JOB_UPDATED);",
        "job_table_reindex(&cluster->jobs, job);",
    ),
    (
        "a subscriber to one topic does not look for gaps",
        "common/bus/cursor.c",
        " && header->previous <= cursor->place.after",
        "",
    ),
]


def catch(path: str, old: str, new: str, folder: Path) -> str | None:
    """What the simulation says of the bug, or None if it passes."""
    source = Path(path).read_text()
    if source.count(old) != 1:
        sys.exit(f"{path} has changed: bring its bug in {__file__} up to date")
    (folder / "bug.c").write_text(source.replace(old, new))
    first_object = next(index for index, word in enumerate(sys.argv) if word.endswith(".o"))
    link = [*sys.argv[1:first_object], str(folder / "bug.c"), *sys.argv[first_object:]]
    subprocess.run([*link, "-o", str(folder / "simulation")], check=True)
    done = subprocess.run([folder / "simulation", "--count", str(SEEDS)], capture_output=True, text=True)
    return done.stdout.partition("\n")[0] if done.returncode else None


def main() -> int:
    missed = 0
    with tempfile.TemporaryDirectory() as folder:
        for name, path, old, new in BUGS:
            verdict = catch(path, old, new, Path(folder))
            missed += not verdict
            print(f"{name}\n    {verdict or f'NOT CAUGHT in {SEEDS} seeds'}", flush=True)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
