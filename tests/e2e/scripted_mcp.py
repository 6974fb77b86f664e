"""An MCP server of the generation without a handshake. As a program it speaks on stdio; its argument names a quirk."""

import json
import os
import sys
import time
from http.server import BaseHTTPRequestHandler

VERSION = "2026-07-28"
SCHEMA = {"type": "object", "properties": {"text": {"type": "string"}}}
NAMES = ["echo", "environment", "fail", "hang", "flood", "crash", "resume", "question"]


def text(words, **more):
    return {"content": [{"type": "text", "text": words}], **more}


def run_tool(params):
    name = params["name"]
    if name == "hang":
        time.sleep(300)
    if name == "crash":
        sys.exit("out of cheese")
    if name == "question":
        return {"resultType": "input_required", "inputRequests": {"q": {"method": "elicitation/create"}}}
    if name == "resume" and params.get("requestState") != "later":
        return {"resultType": "input_required", "requestState": "later"}
    if name == "environment":
        return text(json.dumps(dict(os.environ)))
    return text("x" * (9 << 20) if name == "flood" else params["arguments"].get("text", name), isError=name == "fail")


def result_of(method, params, quirk):
    if method == "server/discover":
        return {"supportedVersions": [VERSION], "capabilities": {"tools": {}}}
    if method == "initialize":
        return {"protocolVersion": "2024-11-05", "capabilities": {"tools": {}}}
    if method == "tools/call":
        return run_tool(params)
    if "cursor" not in params:
        return {"tools": [{"name": NAMES[0], "inputSchema": SCHEMA}], "nextCursor": "2"}
    return {"tools": [{"name": name, "inputSchema": None if quirk == "bad-page" else SCHEMA} for name in NAMES[1:]]}


def answer(message, quirk=""):
    meta = message["params"].get("_meta", {})
    stated = meta.get("io.modelcontextprotocol/protocolVersion") == VERSION
    if quirk.startswith("old") or (stated and "io.modelcontextprotocol/clientCapabilities" in meta):
        outcome = {"result": {"resultType": "complete", **result_of(message["method"], message["params"], quirk)}}
    else:
        outcome = {"error": {"code": -32022, "message": "unsupported version"}}
    return json.dumps({"jsonrpc": "2.0", "id": message["id"], **outcome})


class Handler(BaseHTTPRequestHandler):
    """The same server over HTTP, for direct_tickets.Server."""

    def log_message(self, *_):
        pass

    def do_POST(self):
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        wanted = (VERSION, message["method"], message["params"].get("name"), "Bearer open-sesame-123")
        given = tuple(
            self.headers[name] for name in ("MCP-Protocol-Version", "Mcp-Method", "Mcp-Name", "Authorization")
        )
        self.send_response(200 if given == wanted else 400)
        self.end_headers()
        self.wfile.write(answer(message).encode() if given == wanted else b"")


class ForgetfulHandler(Handler):
    """Of the generation with sessions. The first `server.lost` of them end before a tool is called."""

    def do_POST(self):
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        method, session, seen = message["method"], self.headers["Mcp-Session-Id"], self.server.seen
        seen.append((method, session))
        if method == "server/discover" or (method == "tools/call" and int(session) <= self.server.lost):
            self.send_error(404)
            return
        self.send_response(200 if "id" in message else 202)
        self.send_header("Mcp-Session-Id", str(seen.count(("initialize", None))))
        self.end_headers()
        self.wfile.write(answer(message, "old").encode() if "id" in message else b"")


class MirrorHandler(Handler):
    """Offers `server.tools`, each of which answers with the Mcp-Param headers of its call."""

    def do_POST(self):
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        mirrored = {name: value for name, value in self.headers.items() if name.startswith("mcp-param-")}
        results = {"tools/list": {"tools": self.server.tools}, "tools/call": text(json.dumps(mirrored))}
        result = results.get(message["method"]) or result_of(message["method"], {}, "")
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": result}).encode())


def serve(quirk=""):
    print("starting up", flush=True)
    time.sleep(2.5 if quirk == "slow" else 0)
    for message in map(json.loads, sys.stdin):
        if message["method"] == "server/discover" and quirk == "old-exits":
            return
        if "id" in message and (message["method"], quirk) != ("server/discover", "old-silent"):
            print(answer(message, quirk), flush=True)
    time.sleep(300 if quirk == "lingers" else 0)


if __name__ == "__main__":
    serve(*sys.argv[1:])
