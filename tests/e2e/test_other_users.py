"""korun's servers keep out the other users of the machine, unless they have the token."""

import os
import pwd
import signal
import socket
import subprocess

import pytest
from harness import stand_in, wait_until
from served import Served
from test_observation import relay

pytestmark = pytest.mark.skipif(os.getuid() != 0, reason="only root can act as a second user")
NOBODY = pwd.getpwnam("nobody")
UPGRADE = (
    "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: "
    + "A" * 22
    + "==\r\n"
)
ALERT = '{"alerts": [{"status": "firing", "labels": {"alertname": "Down", "severity": "critical"}}]}'


def request(line, headers="", body=""):
    return f"{line} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n{headers}\r\n{body}"


def send(port, text, user=NOBODY.pw_uid, host="127.0.0.1", waits=True):
    """The status of the reply to a program of that user's."""
    script = f'exec 3<>/dev/tcp/{host}/{port}; printf %s "$1" >&3' + ("; head -1 <&3" if waits else "")
    done = subprocess.run(
        ["bash", "-c", script, "-", text], user=user, cwd="/", capture_output=True, timeout=30, check=True
    )
    return int(done.stdout.split()[1]) if waits else None


@pytest.mark.parametrize("host", ["127.0.0.1", "::1"])
def test_serve_answers_its_owner_and_refuses_another_user(project, host):
    if host == "::1" and not os.path.exists("/proc/net/if_inet6"):
        pytest.skip("this machine has no IPv6")
    with Served(project.configure(), "serve", "--port", "0", "--no-open", "--host", host) as server:
        for line in ("GET /tickets", "GET /", "GET /metrics", "GET /api/context"):
            assert send(server.port, request(line), host=host) == 401
            assert send(server.port, request(line), host=host, user=0) == 200
        assert send(server.port, request("GET /ws", UPGRADE), host=host) == 401
        assert send(server.port, request("GET /ws", UPGRADE), host=host, user=0) == 101
        assert send(server.port, request(f"GET /tickets?token={server.token}"), host=host) == 200


def test_an_owners_ipv6_socket_may_reach_an_ipv4_server(project):
    if not os.path.exists("/proc/net/if_inet6"):
        pytest.skip("this machine has no IPv6")
    with Served(project.configure()) as server, socket.socket(socket.AF_INET6) as client:
        client.connect(("::ffff:127.0.0.1", server.port))
        client.sendall(request("GET /tickets").encode())
        assert client.recv(12) == b"HTTP/1.1 200"


def test_another_users_alert_needs_the_token(project):
    with Served(project.configure(), "local-serve", "--port", "0") as server:
        assert send(server.port, request("POST /alertmanager", body=ALERT)) == 401
        assert project.tickets() == []
        token = f"Authorization: Bearer {server.token}\r\n"
        assert send(server.port, request("POST /alertmanager", token, ALERT)) == 200
        assert len(project.tickets()) == 1


def test_a_socket_that_is_closed_at_once_does_not_pass_for_roots(project):
    with Served(project.configure(), "local-serve", "--port", "0") as server:
        server.process.send_signal(signal.SIGSTOP)
        send(server.port, request("POST /alertmanager", body=ALERT), waits=False)
        server.process.send_signal(signal.SIGCONT)
        wait_until(lambda: 'route="POST /alertmanager"' in server.request("GET", "/metrics").text)
    assert project.tickets() == []


def test_an_ordinary_users_server_knows_its_owner(either_user):
    owner = either_user.identity.get("user", 0)
    with Served(either_user.configure()) as server:
        statuses = {user: send(server.port, request("GET /tickets"), user=user) for user in (0, 1, NOBODY.pw_uid)}
    assert statuses == {user: 200 if user == owner else 401 for user in statuses}


def test_the_token_in_the_browsers_command_line_lets_no_other_user_in(project):
    opened = project.scratch / "opened"
    stand_in(project, "xdg-open", f'echo "$1" > {opened}')
    with Served(project.configure(), "serve", "--port", "0") as server:
        wait_until(lambda: opened.exists() and opened.read_text())
        create = request("POST /tickets?" + opened.read_text().strip().split("?")[1], body='{"name": "Mine"}')
        assert send(server.port, create) == 401 and project.tickets() == []
        assert send(server.port, create, user=0) in (200, 201) and len(project.tickets()) == 1


def test_the_mesh_relay_refuses_another_user(project):
    with relay(project) as url:
        port = int(url.rsplit(":", 1)[1])
        assert send(port, request("GET /", UPGRADE)) == 403
        assert send(port, request("GET /", UPGRADE), user=0) == 101
