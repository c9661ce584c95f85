"""A real Restate server and its workers. RESTATE_SERVER names the server's program."""

import json
import os
import socket
import subprocess
import sys
import time
import urllib.request


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return f"127.0.0.1:{probe.getsockname()[1]}"


def post(url, body):
    """Keeps trying while the server or a worker starts."""
    headers = {"content-type": "application/json"}
    request = urllib.request.Request(url, json.dumps(body).encode(), headers)
    for _ in range(600):
        try:
            return urllib.request.urlopen(request).close()
        except OSError:
            time.sleep(0.2)
    return urllib.request.urlopen(request).close()


class Cluster:
    """One server and its workers. They share a socket, as they would a load balancer."""

    def __init__(self, folder):
        ingress, self.admin = free_address(), free_address()
        self.url = f"http://{ingress}"
        (folder / "restate.toml").write_text(
            f'base-dir = "{folder}"\nbind-address = "{(node := free_address())}"\n'
            f'advertised-address = "http://{node}"\nbind-ip = "127.0.0.1"\n'
            'advertised-host = "127.0.0.1"\nlisten-mode = "tcp"\ndisable-telemetry = true\n'
            'default-num-partitions = 2\nlog-filter = "error"\n'
            f'[ingress]\nbind-address = "{ingress}"\n[admin]\nbind-address = "{self.admin}"\n'
            # Unless our own policy overrides this one, the first failure pauses a call for good.
            '[default-retry-policy]\nmax-attempts = 1\non-max-attempts = "pause"\n'
        )
        program = os.environ["RESTATE_SERVER"]
        self.server = subprocess.Popen([program, "--no-logo", "-c", folder / "restate.toml"])
        self.workers, self.sockets = [], []

    def deploy(self, app, workers):
        self.kill(self.workers, restart=False)
        self.app = app
        self.sockets.append(socket.create_server(("127.0.0.1", 0)))
        self.workers = [self.start_worker() for _ in range(workers)]
        subprocess.run([sys.executable, "-c", "import tests.restate.app"], check=True)
        uri = f"http://127.0.0.1:{self.sockets[-1].getsockname()[1]}"
        post(f"http://{self.admin}/deployments", {"uri": uri})
        post(f"{self.url}/SailDirectory/all/rooms", None)

    def start_worker(self):
        fd = self.sockets[-1].fileno()
        serve = ["-m", "hypercorn", f"tests.restate.app:{self.app}", "-w", "0", "-b", f"fd://{fd}"]
        return subprocess.Popen([sys.executable, *serve], pass_fds=[fd])

    def kill(self, victims, *, restart=True):
        for worker in victims:
            worker.kill()
            worker.wait()
        if restart:
            self.workers = [self.start_worker() if w in victims else w for w in self.workers]

    def put_state(self, service, key, state):
        """Replace an object's state. The change is queued behind the object's calls."""
        encoded = {name: list(json.dumps(value).encode()) for name, value in state.items()}
        body = {"object_key": key, "new_state": encoded}
        post(f"http://{self.admin}/services/{service}/state", body)

    def stop(self):
        self.kill([*self.workers, self.server], restart=False)
        for each in self.sockets:
            each.close()
