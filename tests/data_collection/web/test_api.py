import json
from types import SimpleNamespace

import pytest
from fastapi.testclient import TestClient

from data_collection.simulation.server import ServerProcess
from data_collection.store import review
from data_collection.web.app import study_app

SUGGESTER = SimpleNamespace(rewrite=lambda utterance, history: SimpleNamespace(text="A suggestion"))
OWNERS = [
    ("GET", "/owner"),
    *(("GET", f"/owner/{name}") for name in ("status", "disputes", "export")),
    *(("POST", f"/owner/{name}") for name in ("tasks/1", "workers/1", "settings")),
]


def joined(study, name="a", **fields):
    client = TestClient(study_app(study, SUGGESTER), headers={"Authorization": f"Bearer {name * 32}"})
    client.joining = client.post("/api/join", json={"platform": "name", "name": name, **fields})
    return client


def secret_of(study):
    with study.read() as transaction:
        return transaction.secret


def test_a_worker_cannot_reach_anything_of_the_owners(make_study):
    study = make_study()
    client, earlier = joined(study), secret_of(study)
    assert client.get("/owner", params={"secret": earlier}).status_code == 200
    review.renew_secret(study)
    for method, path in OWNERS:
        for secret in ("", "a" * 32, "密", earlier):
            assert client.request(method, path, params={"secret": secret}, json={}).status_code == 403


def test_joining_needs_the_access_code(make_study):
    study = make_study(access_code="open")
    outsider = joined(study, access_code="错")
    assert (outsider.joining.status_code, outsider.post("/api/next").status_code) == (403, 401)
    assert joined(study, access_code="open").post("/api/next").json()["state"] == "task"


def test_a_worker_is_told_nothing_of_checks_answers_or_the_code(make_study):
    check = {"history": ["Who is Ada?", "A poet."], "utterance": "Is she?", "must": ["hidden-rule"]}
    study = make_study(3, [check], check_every=2, completion_code="hidden-code")
    for name in "ab":
        client = joined(study, name)
        replies = [client.get("/api/study"), client.post("/api/next")]
        for number in (1, 2):
            answer = {"number": number, "verdict": "rewritten", "rewrite": "hidden-answer"}
            replies.append(client.post("/api/answer", json=answer))
        assert not any("hidden" in reply.text for reply in replies)
        assert replies[1].json()["task"].keys() == replies[2].json()["task"].keys()


@pytest.mark.parametrize("shown", [False, True])
def test_each_answer_records_whether_a_suggestion_was_shown(shown, make_study, export):
    client = joined(make_study(suggestions=True) if shown else make_study())
    assert client.post("/api/next").json()["task"]["suggestion"] == ("A suggestion" if shown else None)
    client.post("/api/answer", json={"number": 1, "verdict": "complete"})
    assert [row["suggestion_shown"] for row in export("--every-answer")] == [shown]


def test_bad_answers_are_refused(make_study, export):
    client = joined(make_study())
    client.post("/api/next")
    for fault, status in [
        ({"number": 2}, 403),
        ({"number": 10**30}, 422),
        ({"verdict": "fine"}, 422),
        ({"rewrite": " "}, 422),
        ({"rewrite": "\ud83d"}, 422),
        ({"rewrite": "x" * 3000}, 422),
        ({"rewrite": "x" * 300_000}, 413),
    ]:
        body = json.dumps({"number": 1, "verdict": "rewritten", "rewrite": "Fine"} | fault)
        reply = client.post("/api/answer", content=body, headers={"Content-Type": "application/json"})
        assert reply.status_code == status, list(fault)
    assert export("--every-answer") == []


def test_a_study_behind_a_proxy_gets_an_access_code(make_study, location):
    make_study()
    with ServerProcess(location, "--allow-host", "study.example") as server:
        assert server.worker_link.startswith("https://study.example/?code=")
