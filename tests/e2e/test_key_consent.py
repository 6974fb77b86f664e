"""A key of the user's goes to an address that a project names only if the user has listed that address."""

import pytest
import yaml
from scripted_model import ScriptedModel, call

KEY = "users-own-0123456789"


def own_settings(project, **settings):
    file = project.home / ".config/korun/config.yaml"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(yaml.safe_dump(settings))


def ask(project, model):
    """Whether the model's server got the key, and what korun said."""
    model.requests.clear()
    done = project.korun("--", "Say hello")
    assert model.chats
    return any(KEY in str(each.headers) for each in model.requests), done.stdout + done.stderr


@pytest.fixture
def model(project):
    project.commit({"a.txt": "a\n"})
    with ScriptedModel("Hello.") as served:
        yield served


@pytest.mark.parametrize("trusted_by", ["trust", "--init"])
def test_the_variable_stays_home_until_the_user_lists_the_address(project, model, trusted_by):
    project.write({"koru.yaml": yaml.safe_dump({"providers": model.providers()})}).korun(trusted_by)
    project.env["KORUN_API_KEY"] = KEY
    sent, said = ask(project, model)
    assert not sent and f"KORUN_API_KEY is not sent to {model.url}" in said and "send_keys_to" in said
    own_settings(project, send_keys_to=["http://127.0.0.1:1"])
    assert not ask(project, model)[0]
    own_settings(project, send_keys_to=[model.url])
    sent, said = ask(project, model)
    assert sent and "not sent" not in said


def test_the_variable_goes_to_the_users_own_address(project, model):
    project.env["KORUN_API_KEY"] = KEY
    own_settings(project, providers=model.providers())
    assert ask(project.configure(providers=model.providers(temperature=0.5)), model)[0]
    own_settings(project)
    project.env["KORUN_BASE_URL"] = model.url
    assert ask(project, model)[0]


def test_a_project_cannot_steer_the_variable_to_another_of_the_users_profiles(project, model):
    project.env["KORUN_API_KEY"] = KEY
    own_settings(
        project, providers={"default": {"base_url": "http://127.0.0.1:1"}, "other": model.providers()["default"]}
    )
    assert not ask(project.configure(agent={"provider": "other"}), model)[0]


def test_a_key_in_the_users_file_does_not_follow_the_projects_address(project, model):
    own_settings(project, providers={"default": {"api_key": KEY}})
    sent, said = ask(project.configure(providers=model.providers()), model)
    assert not sent and "your providers.default.api_key is not sent" in said


def test_a_project_cannot_agree_for_the_user(project, model):
    project.write({"koru.yaml": yaml.safe_dump({"providers": model.providers(), "send_keys_to": [model.url]})})
    assert "a project cannot set send_keys_to" in project.korun("trust", code=2).stderr


@pytest.mark.parametrize(
    ("own", "projects"),
    [
        (
            "providers: {embed: {api_key: KEY}}",
            "{providers: {embed: {base_url: URL, model: m}}, rag: {enabled: true, provider: embed}}",
        ),
        ("rag: {muninn: {api_key: KEY}}", "rag: {enabled: true, backend: muninn, muninn: {url: URL}}"),
    ],
)
def test_search_servers_get_no_key_either(project, model, own, projects):
    project.commit({".kodrun/docs/a.md": "Refunds take a week.\n"})
    project.configure(**yaml.safe_load(projects.replace("URL", f"'{model.url}'")))
    for agreed in ([], [model.url]):
        own_settings(project, **yaml.safe_load(own.replace("KEY", KEY)), send_keys_to=agreed)
        project.korun("knowledge", "index", code=None)
        assert model.requests and any(KEY in str(each.headers) for each in model.requests) == bool(agreed)


def test_an_mcp_servers_headers_do_not_follow_the_projects_address(project, model):
    own_settings(project, mcp={"notes": {"url": "http://127.0.0.1:1/mcp", "headers": {"Authorization": KEY}}})
    project.configure(providers=model.providers(), mcp={"notes": {"url": model.url + "/mcp"}})
    model.steps.insert(0, call("more_tools"))
    assert not ask(project, model)[0] and "/mcp" in [each.path for each in model.requests]


def test_a_variable_that_a_project_would_send_is_shown_and_never_trusted_by_init(project):
    server = {"url": "http://127.0.0.1:1/mcp", "headers": {"Authorization": "Bearer ${KORUN_API_KEY}"}}
    done = project.write({"koru.yaml": yaml.safe_dump({"mcp": {"notes": server}})}).korun("--init")
    assert "korun trust" in done.stdout + done.stderr
    assert "Bearer ${KORUN_API_KEY}" in project.korun("trust").stdout


def test_the_fleets_password_does_not_go_to_a_projects_address(project):
    project.configure(fleet={"url": "tls://fleet.invalid"}).env["KORUN_FLEET_PASSWORD"] = KEY
    assert "KORUN_FLEET_PASSWORD is not sent to tls://fleet.invalid:4222" in project.korun("fleet", code=2).stderr
    for own in ({"send_keys_to": ["tls://fleet.invalid:4222"]}, {"fleet": {"url": "tls://fleet.invalid"}}):
        own_settings(project, **own)
        assert "not sent" not in project.korun("fleet", code=1).stderr
