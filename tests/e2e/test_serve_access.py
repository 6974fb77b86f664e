"""Who may talk to the server, and what a bad client cannot do to it."""

import json
import socket
import time

import pytest
from harness import stand_in, wait_until
from served import Served
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect


def socket_to(server, query="", **options):
    return connect(f"ws://127.0.0.1:{server.port}/ws{query}", **options)


def raw(server, data):
    client = socket.create_connection(("127.0.0.1", server.port), timeout=30)
    client.sendall(data)
    return client


def test_reads_are_open_and_every_change_needs_the_token(project):
    with Served(project.configure()) as server:
        paths = server.get("/openapi.json")["paths"]
        changes = [(method, path) for path, methods in paths.items() for method in methods if method != "get"]
        assert len(changes) > 20
        for method, path in [*changes, ("get", "/llm/action/create-ticket-for-project"), ("get", "/api/env-config")]:
            assert "security" in paths[path][method], path
            for headers in ({}, {"Authorization": "Bearer wrong"}):
                server.request(method.upper(), path.replace("{id}", "A"), {}, 401, token=False, headers=headers)
        assert server.get("/tickets") == []
        assert server.get("/api/dashboard")["may_change"] is False
        assert server.get("/api/dashboard", token=True)["may_change"] is True
        server.post(f"/tickets?token={server.token}", {"name": "a"}, status=201, token=False)
        assert server.token not in project.read(".planfile/.koru/serve-endpoint.json")
    assert server.token not in project.read(".koru/events/observability.jsonl")


def test_off_loopback_everything_needs_the_token(project):
    with Served(project.configure(), "serve", "--lan", "--port", "0", "--no-open") as server:
        for path in ("/", "/health", "/tickets", "/metrics", "/openapi.json", "/nothing"):
            server.request("GET", path, status=401, token=False)
        with pytest.raises(InvalidStatus, match="401"):
            socket_to(server)
        with socket_to(server, f"?token={server.token}") as client:
            assert json.loads(client.recv())["ok"]
        server.request("GET", "/", headers={"Host": "192.0.2.7:8765"})
        server.request("GET", "/", headers={"Host": "evil.example"}, status=403)


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "evil.example"},
        {"Host": "127.0.0.1.evil.example:8765"},
        {"Host": "evil.example@127.0.0.1"},
        {"Host": ""},
        {"Origin": "http://evil.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_a_foreign_host_or_origin_is_refused_even_with_the_token(project, headers):
    with Served(project.configure()) as server:
        server.request("GET", "/api/context", headers=headers, status=403)
        server.request("POST", "/tickets", {"name": "a"}, headers=headers, status=403)
        upgrade = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
        upgrade["Sec-WebSocket-Key"] = "dGhlIHNhbXBsZSBub25jZQ=="
        server.request("GET", "/ws", headers=upgrade | headers, status=403)
        assert server.get("/tickets", headers={"Origin": server.url}) == []


def test_a_proxy_is_named_with_allow_host(project):
    with Served(project, "serve", "--port", "0", "--no-open", "--allow-host", "Korun.example") as server:
        server.get("/health", headers={"Host": "korun.example", "Origin": "https://korun.example"})


def test_a_request_cannot_name_another_project(project):
    other = project.scratch / "other"
    (other / ".planfile").mkdir(parents=True)
    with Served(project.configure()) as server:
        server.get(f"/api/context?project={other}", status=403)
        server.get("/api/context?project=..", status=403)
        server.post("/api/tickets/create", {"description": "a", "project": str(other)}, status=403)
        server.post("/api/v1/invoke", {"integration_id": "context.build", "project": [str(other)]}, status=403)
        listing = {"integration_id": "mcp.list_tickets", "body": {"project_root": str(other)}}
        server.post("/api/tickets/create", {"description": "ours", "project": str(project.path)})
        assert [each["title"] for each in server.post("/api/v1/invoke", listing)["result"]["tickets"]] == ["ours"]
    assert list((other / ".planfile").iterdir()) == []


def test_oversized_and_broken_requests_are_refused(project):
    with Served(project.configure()) as server:
        assert "1048576" in server.post("/tickets", {"name": "x" * 3_000_000}, status=413)["error"]
        head = f"POST /tickets HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {server.token}\r\n".encode()
        chunks = b"Transfer-Encoding: chunked\r\n\r\n" + (b"100000\r\n" + b"x" * 0x100000 + b"\r\n") * 2
        for request, status in [
            (head + b"Content-Length: 99999999999\r\n\r\n", b"413"),
            (head + chunks, b"413"),
            (head + b"X: " + b"x" * 40_000 + b"\r\n\r\n", b"431"),
            (b"\x16\x03\x01 not http\r\n\r\n", b"400"),
        ]:
            with raw(server, request) as client:
                assert client.recv(12)[9:] == status
        for body in (b"{", b"[]", b"[" * 100_000, b'{"name": 5}', b'{"name": "a", "labels": "b"}', b'{"name": " "}'):
            server.post("/tickets", body, status=400)
        with socket_to(server) as client, pytest.raises(ConnectionClosed):
            client.recv()
            client.send("x" * 2_000_000)
            while "topics" in client.recv():
                pass
        assert server.get("/tickets") == []


def test_stalled_clients_hold_up_nobody_and_are_dropped(project):
    with Served(project.configure()) as server:
        with socket_to(server) as listener:
            stalled = [raw(server, b"GET /health HTTP/1.1\r\nHo") for _ in range(600)]
            head = f"POST /tickets?token={server.token} HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{{"
            stalled.append(raw(server, head.encode()))
            server.post("/tickets", {"name": "served meanwhile"}, status=201)
            while "served meanwhile" not in listener.recv(timeout=30):
                pass
            stalled[-1].setblocking(False)
            with pytest.raises(BlockingIOError):
                stalled[-1].recv(1)
            stalled[-1].settimeout(30)
        for client in stalled[-2:]:
            assert client.recv(1) == b""
        for client in stalled:
            client.close()


def test_a_socket_that_never_reads_is_dropped(project):
    with Served(project.configure()) as server, socket_to(server, max_size=None) as reader:
        handshake = "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: "
        deaf = raw(server, f"GET /ws HTTP/1.1\r\nHost: localhost\r\n{handshake}{'a' * 22}==\r\n\r\n".encode())
        assert b"101" in deaf.recv(12)
        # A socket joins the feed just after its handshake, and before its first answer.
        reader.send("help")
        reader.recv(timeout=30)
        for number in range(50):
            server.post("/events/ingest", {"action": f"step {number}", "message": "x" * 1_000_000})
            while f"step {number}" not in reader.recv(timeout=30):
                pass
        received = 0
        while piece := deaf.recv(1 << 20):
            received += len(piece)
        assert received < 20_000_000


def test_keys_are_masked_for_readers_without_the_token(project):
    project.configure().korun("ticket", "create", "It leaks hunter2-hunter2")
    project.env["MY_API_KEY"] = "hunter2-hunter2"
    with Served(project) as server:
        assert server.get("/tickets/PLF-001")["name"] == "It leaks <redacted>"
        assert server.get("/tickets/PLF-001", token=True)["name"] == "It leaks hunter2-hunter2"
        for search, token, found in [("leaks", False, 1), ("hunter2-h", False, 0), ("hunter2-h", True, 1)]:
            assert server.get(f"/api/board?search={search}", token=token)["groups"]["queued"]["count"] == found
        with socket_to(server) as client:
            client.send("show ticket PLF-001")
            while "It leaks" not in (text := client.recv(timeout=30)):
                pass
            assert "hunter2" not in text


def test_the_browser_gets_the_token_and_outlives_the_server(project):
    opened = project.scratch / "opened"
    stand_in(project, "xdg-open", f'echo "$1" > {opened}; until [ -e {opened}.end ]; do sleep .02; done; rm {opened}')
    with Served(project, "serve", "--port", "0") as server:
        wait_until(lambda: opened.exists() and opened.read_text())
        page, token = opened.read_text().strip().split("?token=")
        assert page == f"{server.url}/" and token != server.token
        server.get(f"/api/env-config?token={token}")
    time.sleep(0.1)
    opened.with_suffix(".end").touch()
    wait_until(lambda: not opened.exists())


def test_a_taken_port_and_a_given_token(project):
    project.env["KORUN_SERVE_TOKEN"] = "short"
    assert "16 characters" in project.korun("serve", "--no-open", code=2).stderr
    project.env["KORUN_SERVE_TOKEN"] = "a-token-of-my-own-choice"
    with Served(project) as first:
        assert first.token == "a-token-of-my-own-choice"
        same = ("serve", "--no-open", "--port", str(first.port))
        assert f"cannot bind 127.0.0.1:{first.port}" in project.korun(*same, code=1).stderr
        with Served(project, *same, "--auto-port") as second:
            assert second.port != first.port
    assert not (project.path / ".planfile").exists()


def test_masking_confirms_no_guess_at_part_of_a_key(project):
    project.configure().env["KORUN_SERVE_TOKEN"] = "0123456789abcdef"
    with Served(project) as server, socket_to(server) as client:
        for guess in ("0123456...", "...9abcdef"):
            assert guess in server.get(f"/tickets/{guess}", status=404)["error"]
            client.send(f"show ticket {guess}")
            while "not found" not in (text := client.recv(timeout=30)):
                pass
            assert "redacted" not in text


def test_the_token_and_keys_that_come_later_are_masked_too(project):
    with Served(project.configure()) as server:
        project.write({".env": "DB_PASSWORD=pässword-of-ours\nLEVEL=critical\n"})
        server.post("/tickets", {"name": f"{server.token} pässword-of-ours critical"}, status=201)
        wait_until(lambda: server.get("/tickets/PLF-001")["name"] == "<redacted> <redacted> critical")


def test_too_many_keys_are_refused_unread(project):
    wide = {f"{number:x}": 0 for number in range(90_000)}
    with Served(project.configure()) as server, socket_to(server) as client:
        assert "1000 keys" in server.request("GET", "/health", wide, token=False, status=400).text
        server.request("GET", "/health", {"many": [{"a": ':"{:'}] * 5000})
        for frame in (json.dumps(wide), "list " + " ".join(f"{key}=1" for key in wide)):
            client.send(frame)
            while "1000 words" not in client.recv(timeout=30):
                pass


def test_open_sockets_keep_no_request_out(project):
    handshake = "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: "
    request = f"GET /ws HTTP/1.1\r\nHost: localhost\r\n{handshake}{'a' * 22}==\r\n\r\n".encode()
    with Served(project.configure()) as server:
        clients = [(client := raw(server, request), client.recv(12)[9:]) for _ in range(520)]
        assert [status for _, status in clients] == [b"101"] * 256 + [b"503"] * 264
        server.post("/tickets", {"name": "served meanwhile"}, status=201)
    for client, _ in clients:
        client.close()
