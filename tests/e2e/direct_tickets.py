"""Tickets that need no lane, and a web server on loopback for them to call."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import yaml

HANG_UP = "hang up"


def plan(project, *records):
    """Sets the project up if need be, and makes these the sprint's tickets: T-1, T-2 and so on."""
    if not (project.path / ".planfile").exists():
        project.korun("--init")
    tickets = {f"T-{n}": {"id": f"T-{n}", "name": f"ticket {n}", **each} for n, each in enumerate(records, 1)}
    (project.path / ".planfile/sprints/current.yaml").write_text(yaml.safe_dump({"sprint": {"tickets": tickets}}))
    return project


def shell(script, **more):
    return {"executor": {"kind": "shell", "handler": script}, **more}


def api(url, **inputs):
    return {"executor": {"kind": "api"}, "inputs": {"api_endpoint": url, **inputs}}


def statuses(project):
    listed = json.loads(project.korun("ticket", "list", "-s", "all", "--format", "json").stdout)
    return [each["status"] for each in sorted(listed, key=lambda each: each["id"])]


def set_policy(project, **llm):
    project.write({".planfile/.koru/policy.yaml": yaml.safe_dump({"llm": llm})})
    project.korun("trust")


class Server:
    """Answers with each of `answers` in turn, and the last for ever: HANG_UP, or (status, body[, headers])."""

    def __init__(self, *answers, port=0):
        self.answers = list(answers) or [(200, "ok")]
        self.requests = []
        self.server = ThreadingHTTPServer(("127.0.0.1", port), Handler)
        self.server.owner = self
        self.url = f"http://127.0.0.1:{self.server.server_port}"

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.server.shutdown()
        self.server.server_close()

    @property
    def bodies(self):
        return [json.loads(each["body"]) for each in self.requests]


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        owner = self.server.owner
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        headers = {name.lower(): value for name, value in self.headers.items()}
        owner.requests.append({"method": self.command, "path": self.path, "headers": headers, "body": body})
        answer = owner.answers.pop(0) if len(owner.answers) > 1 else owner.answers[0]
        if answer == HANG_UP:
            return
        status, reply, *more = answer
        self.send_response(status)
        for name, value in (more[0] if more else {}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write((reply if isinstance(reply, str) else json.dumps(reply)).encode())

    def do_POST(self):
        self.do_GET()
