"""A model server on loopback that gives prepared replies, in Ollama's wire format and in OpenAI's."""

import json
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Reply:
    text: str = ""
    calls: list = field(default_factory=list)  # of (name, arguments)
    cut_off: bool = False
    usage: tuple | None = (100, 20)
    broken: bool = False  # the stream ends before its last event


@dataclass
class Refusal:
    status: int
    message: str
    headers: dict = field(default_factory=dict)


class Silence:
    """Sends nothing until the server is closed."""


@dataclass
class Request:
    path: str
    headers: dict
    body: dict | None
    client_port: int
    time: float = field(default_factory=time.monotonic)


def call(name, **arguments):
    return Reply(calls=[(name, arguments)])


def pieces(text):
    return [text[at : at + 7] for at in range(0, len(text), 7)]


def ollama_stream(reply):
    messages = [{"content": piece} for piece in pieces(reply.text)]
    messages += [{"tool_calls": [{"function": {"name": name, "arguments": given}}]} for name, given in reply.calls]
    events = [{"message": {"role": "assistant", **message}, "done": False} for message in messages]
    if not reply.broken:
        usage = dict(zip(("prompt_eval_count", "eval_count"), reply.usage or (), strict=False))
        events.append({"done": True, "done_reason": "length" if reply.cut_off else "stop", **usage})
    return [json.dumps(event) + "\n" for event in events]


def openai_stream(reply):
    deltas = [{"role": "assistant", "content": None}, *({"content": piece} for piece in pieces(reply.text))]
    for index, (name, given) in enumerate(reply.calls):
        fragments = [{"id": f"call_{index}", "type": "function", "function": {"name": name}}]
        fragments += [{"function": {"arguments": piece}} for piece in pieces(json.dumps(given))]
        deltas += [{"tool_calls": [{"index": index, **fragment}]} for fragment in fragments]
    events = [json.dumps({"choices": [{"index": 0, "delta": delta}]}) for delta in deltas]
    if not reply.broken:
        reason = "length" if reply.cut_off else "tool_calls" if reply.calls else "stop"
        events.append(json.dumps({"choices": [{"index": 0, "delta": {}, "finish_reason": reason}]}))
        if reply.usage:
            usage = {"prompt_tokens": reply.usage[0], "completion_tokens": reply.usage[1]}
            events.append(json.dumps({"choices": [], "usage": usage}))
        events.append("[DONE]")
    return [f"data: {event}\n\n" for event in events]


class ScriptedModel:
    """Answers each chat request with the next step: a Reply, a Refusal, a Silence, or a string as a Reply's text.

    The last step is repeated for ever. `pages` maps other paths to their JSON; None takes a page away.
    """

    def __init__(self, *steps, wire="openai", name="scripted", key=None, pages=None):
        self.steps = list(steps)
        self.wire, self.name, self.key = wire, name, key
        self.requests = []
        self.closing = threading.Event()
        self.pages = {
            "/v1/models": {"data": [{"id": name}]},
            "/api/tags": {"models": [{"name": name}]},
            "/api/show": {"capabilities": ["completion", "tools"]},
            **(pages or {}),
        }
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.model = self
        self.url = f"http://127.0.0.1:{self.server.server_port}"

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.server.shutdown()
        self.server.server_close()

    def providers(self, **more):
        """The `providers` setting that names this server."""
        return {"default": {"type": self.wire, "base_url": self.url, "model": self.name, **more}}

    @property
    def chats(self):
        """The bodies of the chat requests so far."""
        return [request.body for request in self.requests if "messages" in (request.body or {})]

    def next_step(self):
        step = self.steps.pop(0) if len(self.steps) > 1 else self.steps[0]
        return Reply(step) if isinstance(step, str) else step


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def do_GET(self):
        self.answer(None)

    def do_POST(self):
        self.answer(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))

    def answer(self, body):
        model = self.server.model
        model.requests.append(Request(self.path, dict(self.headers), body, self.client_address[1]))
        given_key = self.headers.get("Authorization", "").removeprefix("Bearer ")
        if model.key and given_key != model.key:
            self.refuse(Refusal(401, f"Incorrect API key provided: {given_key}"))
        elif body and body["model"] != model.name:
            self.refuse(Refusal(404, f"model '{body['model']}' not found"))
        elif self.path == ("/api/chat" if model.wire == "ollama" else "/v1/chat/completions"):
            self.play(model.next_step())
        elif model.pages.get(self.path) is not None:
            self.send(200, [json.dumps(model.pages[self.path])])
        else:
            self.refuse(Refusal(404, "no such page"))

    def play(self, step):
        if isinstance(step, Silence):
            self.server.model.closing.wait()
            self.close_connection = True
        elif isinstance(step, Refusal):
            self.refuse(step)
        else:
            self.send(200, ollama_stream(step) if self.server.model.wire == "ollama" else openai_stream(step))

    def refuse(self, refusal):
        error = refusal.message if self.server.model.wire == "ollama" else {"message": refusal.message}
        self.send(refusal.status, [json.dumps({"error": error})], refusal.headers)

    def send(self, status, chunks, headers=None):
        self.send_response(status)
        for name, value in {"Transfer-Encoding": "chunked", **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        for chunk in [*chunks, ""]:
            self.wfile.write(b"%x\r\n%s\r\n" % (len(chunk.encode()), chunk.encode()))
