#!/usr/bin/env python3
"""An agent loop on the daemon's socket, with the standard library only.

It waits for work, claims it, cooks and serves until the review approves, and
closes it. Run it in a project, as many times at once as you like:

    cr daemon start
    python3 loop.py NAME [IDLE]    # stops after IDLE (such as 30s) with no work
"""
import json
import socket
import subprocess
import sys


def cook(issue, review):
    """Put your coding agent here. review is the last verdict, or None."""
    return {"intent": "Fix: " + review["summary"] if review else issue["title"]}


def serve(issue, attempt):
    """Put your reviewing agent here. This one asks for changes once."""
    if attempt == 1:
        return {"verdict": "needs_changes", "summary": "Empty input is not handled"}
    return {"verdict": "approved"}


class Refused(Exception):
    def __init__(self, error):
        super().__init__(error["message"])
        self.kind, self.gates = error["data"]["kind"], error["data"].get("gates")


class Crumbs:
    def __init__(self):
        status = json.loads(subprocess.check_output(["cr", "daemon", "status", "--json"]))
        if not status["running"]:
            sys.exit("start the daemon first: cr daemon start")
        connection = socket.socket(socket.AF_UNIX)
        connection.connect(status["socket"])
        self.stream = connection.makefile("rw", encoding="utf-8")

    def __call__(self, method, **params):
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        print(json.dumps(request), file=self.stream, flush=True)
        reply = json.loads(self.stream.readline() or sys.exit("the daemon has stopped"))
        if "error" in reply:
            raise Refused(reply["error"])
        return reply["result"]


def work(call, actor, issue):
    this = {"id": issue["id"], "actor": actor}
    for _ in range(3):
        call("phase.start", phase="cook", **this)
        cooked = cook(issue, call("phase.last_verdict", id=issue["id"]))
        attempt = call("phase.complete", phase="cook", payload=cooked, **this)["attempt"]
        review = serve(issue, attempt)
        call("phase.complete", phase="serve", payload=review, **this)
        print(issue["id"], "attempt", attempt, review["verdict"])
        if review["verdict"] != "needs_changes":
            break
    if review["verdict"] == "approved" and close(call, this):
        print(issue["id"], "closed")
    else:
        call("update", status="blocked", **this)
        print(issue["id"], "needs a person")


def close(call, this):
    try:
        return call("close", **this)
    except Refused as error:
        if error.kind != "verify_required":
            raise
    # The daemon runs no gate. cr does, if it is trusted, and records the outcome.
    return subprocess.run(["cr", "--actor", this["actor"], "close", this["id"]]).returncode == 0


def main(actor="loop", idle="0s"):
    call = Crumbs()
    while True:
        try:
            call("wait", claimable=True, actor=actor, timeout=idle)
            work(call, actor, call("claim", next=True, actor=actor))
        except Refused as error:
            if error.kind == "timeout":
                return
            if error.kind != "conflict":  # another loop claimed it first
                raise


if __name__ == "__main__":
    main(*sys.argv[1:])
