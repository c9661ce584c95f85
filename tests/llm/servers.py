"""Chat endpoints on loopback: a scripted one that injects faults, and `transformers serve`."""

import json
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def raw(body, status=200, **headers):
    def respond(handler):
        handler.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            handler.send_header(name.replace("_", "-"), value)
        handler.send_header("Content-Length", str(len(body)))
        handler.end_headers()
        handler.wfile.write(body)

    return respond


def says(text, finish_reason="stop"):
    choice = {"message": {"role": "assistant", "content": text}, "finish_reason": finish_reason}
    return raw(json.dumps({"choices": [choice]}).encode())


def fails(status, retry_after="0"):
    return raw(b'{"error": {"message": "no\\nluck"}}', status, Retry_After=retry_after)


def hangs(handler):
    handler.server.closing.wait()


def hangs_up(handler):
    pass


def drips(handler):
    """Never lets a client's read timeout run out."""
    handler.send_response(200)
    handler.end_headers()
    while not handler.server.closing.wait(0.02):
        handler.wfile.write(b" ")


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(self)
        script = self.server.script
        with suppress(ConnectionError):
            (script.pop(0) if len(script) > 1 else script[0])(self)

    def log_message(self, *args):
        pass


@contextmanager
def scripted_server():
    """Answers with each of `script` in turn, and then with the last for ever."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.script, server.requests, server.closing = [], [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()


@contextmanager
def transformers_serve():
    """The URL of a real server, which loads whichever model a request names."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [Path(sys.executable).with_name("transformers"), "serve", "--host=127.0.0.1"]
    options = [f"--port={port}", "--device=cpu", "--dtype=float32", "--default-seed=1"]
    quiet = {"HF_HUB_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_UPDATE_CHECK": "1"}
    with subprocess.Popen([*command, *options], env=os.environ | quiet, process_group=0) as server:
        try:
            deadline = time.monotonic() + 600
            while not _listening(port):
                assert server.poll() is None, "transformers serve stopped"
                assert time.monotonic() < deadline, "transformers serve did not start"
                time.sleep(0.5)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            with suppress(ProcessLookupError):  # Each model has a process of its own.
                os.killpg(server.pid, signal.SIGKILL)


def _listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
