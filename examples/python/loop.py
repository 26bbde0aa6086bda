#!/usr/bin/env python3
"""An agent loop on the daemon's socket, with the standard library only.

It claims an issue, runs the agent on each phase that is due, and closes the
issue. The agent gets the prompt on stdin, and reports with cr. Run it in a
project, as many times at once as you like:

    cr daemon start
    CRUMBS_ACTOR=worker-1 python3 loop.py AGENT [ARG...]

It ends once nothing is claimable or in progress, and prints what is stuck.
"""
import getpass
import json
import os
import socket
import subprocess
import sys
import tempfile

ACTOR = os.environ.get("CRUMBS_ACTOR") or getpass.getuser()
LEASE = os.environ.get("LEASE", "10m")
BEAT = float(os.environ.get("BEAT", "60"))  # seconds between heartbeats


class Refused(Exception):
    def __init__(self, error):
        super().__init__(error["message"])
        self.kind = error["data"]["kind"]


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

    def unless_conflict(self, method, **params):
        """Returns None for a conflict, which is how Crumbs says that there is nothing to do."""
        try:
            return self(method, **params)
        except Refused as error:
            if error.kind != "conflict":
                raise
            return None


class Claim:
    """The work on one issue. Every write raises claim_lost once the claim no longer stands."""

    def __init__(self, call, issue):
        self.call, self.id, self.token = call, issue["id"], issue["claim"]["token"]
        self.has_workflow = issue["workflow"] is not None

    def write(self, method, **params):
        return self.call(method, id=self.id, actor=ACTOR, claim=self.token, **params)

    def run(self, command, text=""):
        """Runs a command under the claim, renews the lease meanwhile, and returns the exit status."""
        self.write("heartbeat")
        env = dict(os.environ, CRUMBS_ACTOR=ACTOR, CRUMBS_CLAIM=self.token)
        # A pipe would hold up the heartbeats until the command had read it.
        with tempfile.TemporaryFile() as stdin:
            stdin.write(text.encode())
            stdin.seek(0)
            process = subprocess.Popen(command, stdin=stdin, env=env)
        try:
            while True:
                try:
                    return process.wait(BEAT)
                except subprocess.TimeoutExpired:
                    self.write("heartbeat")
        finally:
            process.terminate()
            process.wait()

    def work(self, agent):
        """Closes the issue, or returns why it could not."""
        while task := self.call.unless_conflict("next", id=self.id):
            self.write("phase.start", phase=task["phase"])
            if status := self.run(agent, task["prompt"]):
                return f"The agent exited {status}"
            record = self.call("phase.history", id=self.id)[-1]
            if record["status"] == "started":
                return "The agent reported nothing"
            if self.has_workflow:
                continue
            if record["status"] == "failed":
                return record.get("reason", "No reason given")
            break
        # The daemon runs no gate. cr does, if it is trusted, and records the outcome.
        if self.run(["cr", "close", self.id]) == 0:
            return None
        gate = self.call("show", id=self.id)["last_gate"]
        if not gate or gate["exit_status"] == 0:
            return "It could not be closed"
        first = self.call("phase.history", id=self.id)[0]["phase"]
        self.write("phase.fail", phase=first, reason="The gate failed")
        return "The gate failed"


def main(agent):
    call = Crumbs()
    call("workflow")  # a fault in one stops the loop before it has claimed anything
    while call.unless_conflict("wait", claimable=True, or_idle=True, actor=ACTOR):
        issue = call.unless_conflict("claim", next=True, lease=LEASE, actor=ACTOR)
        if not issue:  # another worker was first
            continue
        claim = Claim(call, issue)
        try:
            if reason := claim.work(agent):
                claim.write("release", failed=True, reason=reason)
        except Refused as error:
            if error.kind != "claim_lost":  # it is stuck, or was taken over
                raise
            print(error, file=sys.stderr)
    for issue in call("stuck"):
        print(issue["id"], issue["stuck"]["why"], issue["stuck"]["message"], sep="\t")


if __name__ == "__main__":
    try:
        main(sys.argv[1:] or sys.exit(__doc__))
    except Refused as error:
        sys.exit(error)
