"""Each declared operation is on the faces that it declares, and behaves alike there."""

import json
import re

import pytest
from rpc_client import connect
from served import Served


def endpoints(project, face):
    operations = json.loads(project.korun("reference", "--format", "json").stdout)["operations"]
    found = [(operation, each) for operation in operations for each in operation["endpoints"] if each["face"] == face]
    assert len(found) > 15
    return found


def test_each_command_takes_its_declared_flags_and_is_in_the_reference(project):
    reference = project.korun("reference").stdout
    for _, command in endpoints(project, "cli"):
        words = command["name"].split()
        assert f"### `{' '.join(['korun', *words])}`\n" in reference
        if not words:
            continue
        usage = project.korun("help", *words).stdout
        assert f"Usage: korun {command['name']} " in usage
        for name, flags in command["flags"].items():
            if "description" in command["schema"]["properties"][name]:
                assert flags.split(",")[0].rstrip(".") in usage, (words, name)


def test_each_route_is_described_and_checks_its_parameters(project):
    with Served(project.configure()) as server:
        paths = server.get("/openapi.json")["paths"]
        for operation, route in endpoints(project, "http"):
            described = paths[route["name"]][route["method"].lower()]
            body = described.get("requestBody", {}).get("content", {}).get("application/json", {}).get("schema", {})
            listed = {each["name"] for each in described["parameters"]} | set(body.get("properties", {}))
            assert listed == set(route["schema"]["properties"]), route["name"]
            assert ("security" in described) == (operation["impact"] != "reads"), route["name"]
            for name, schema in route["schema"]["properties"].items():
                if "type" in schema and f"{{{name}}}" not in route["name"]:
                    wrong = {name: [[]] if schema["type"] != "array" else 1}
                    reply = server.request(route["method"], route["name"].replace("{id}", "A"), wrong, status=400)
                    assert f"{name} must be" in reply.json["error"]


def test_the_tools_are_those_declared_and_none_decides_for_a_person(project):
    declared = {tool["name"]: (operation, tool) for operation, tool in endpoints(project, "mcp")}
    with connect(project.configure(), "mcp-serve") as client:
        listed = {tool["name"]: tool for tool in client.ask("tools/list")["tools"]}
        assert set(listed) == set(declared)
        for name, (operation, tool) in declared.items():
            assert operation["impact"] != "needs_person"
            assert listed[name]["annotations"]["readOnlyHint"] == (operation["impact"] == "reads")
            assert set(listed[name]["inputSchema"]["properties"]) == {*tool["schema"]["properties"], "project_root"}
            result = client.ask("tools/call", name=name, arguments={"verify": "true"})
            assert result["isError"] and f"{name} has no 'verify'" in result["content"][0]["text"]


def test_the_integrations_are_those_declared(project):
    listed = json.loads(project.korun("api", "list").stdout)["integrations"]
    declared = [(each["name"], each["method"]) for _, each in endpoints(project, "api")]
    assert [(each["id"], method) for each in listed for method in each["methods"]] == declared
    assert len({each["id"] for each in listed}) == len(listed)


def test_one_operation_gives_one_answer_on_every_face(project):
    project.configure().korun("task", "Something")
    printed = json.loads(project.korun("ticket", "show", "PLF-001", "--format", "json").stdout)
    with Served(project) as server, connect(project, "mcp-serve") as client:
        result = client.ask("tools/call", name="koru_show_ticket", arguments={"ticket_id": "PLF-001"})
        assert printed == server.get("/tickets/PLF-001") == json.loads(result["content"][0]["text"])


def test_declared_trust_is_asked_for_before_anything_else(project):
    project.commit().configure().write({"koru.yaml": "sandbox: off\n"})
    assert "korun trust" in project.korun("accept", "NO-1", code=2).stderr
    assert "korun trust" in project.korun("gate", "authorize", "NO-1", "--mode", "auto", "--reason", "r", code=2).stderr
    with Served(project) as server:
        assert "korun trust" in server.post("/api/review/NO-1/accept", status=400)["error"]
        project.korun("trust")
        server.post("/api/review/NO-1/accept", status=404)


@pytest.mark.parametrize("unknown", ["status", "prioritty"])
def test_a_ticket_update_with_an_unknown_field_is_refused_and_changes_nothing(project, unknown):
    project.configure().korun("task", "Something")
    with Served(project) as server:
        update = {"ticket_id": "PLF-001", "title": "Other", "project": str(project.path)}
        error = server.post("/api/tickets/update", update | {unknown: "done"}, status=400)["error"]
        assert re.search(f"has no '{unknown}'; it takes .*priority", error)
        assert project.ticket()["name"] == "Something"
        assert "title" in server.post("/api/tickets/update", update)["changes"]


def test_an_empty_id_in_a_path_is_not_taken_for_no_id(project):
    with Served(project.configure()) as server:
        for verb in ("undo", "accept"):
            server.post(f"/api/review//{verb}", status=404)
