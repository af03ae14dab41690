import io
import json
import socket
import textwrap
import zipfile

import pytest

import foveal
from foveal.readability.scales import CEFR_LEVELS
from foveal.web import schemas
from foveal.web.guard import Guard

JSON = {"Content-Type": "application/json"}


def assert_matches_spec(schema, answer):
    """The spec names every field that the library gives, and no other."""
    assert schema.model_validate(answer).model_dump(mode="json") == answer


def test_score_is_the_library_s_result(client, example):
    answer = client.post("/api/score", json={"text": example}).json()
    assert answer == foveal.score(example).to_dict()
    assert_matches_spec(schemas.Document, answer)


def test_a_request_can_choose_a_shipped_model(client, example):
    answer = client.post("/api/score", json={"text": example, "model": "fast"}).json()
    assert answer == foveal.score(example, "fast").to_dict()


def test_an_edited_text_scores_as_if_it_were_new(client, example):
    client.post("/api/score", json={"text": example})
    edited = example.replace("warm, humming", "dense").replace("Then she", "She")
    assert client.post("/api/score", json={"text": edited}).json() == foveal.score(edited).to_dict()


def test_an_edit_runs_the_network_on_one_sentence(app, client, example, monkeypatch):
    client.post("/editor/view", json={"text": example})
    scorer, seen = app.state.models.scorer(), []
    predictor = scorer._predictor
    run = type(predictor).__call__
    monkeypatch.setattr(
        type(predictor), "__call__", lambda self, new: seen.extend(new) or run(self, new)
    )
    client.post("/editor/view", json={"text": example.replace("crowded", "teeming")})
    assert ["teeming" in sentence.words for sentence in seen] == [True]


def test_offsets_count_code_points(client):
    text = "🐝🐝 Bees hum.\r\n\r\nOwls 🦉 hunt mice."
    words = client.post("/api/score", json={"text": text}).json()["words"]
    assert [text[w["start"] : w["end"]] for w in words] == ["Bees", "hum", "Owls", "hunt", "mice"]


def test_rate(client, example):
    text = example + "\nThe invoice is due on Friday. Glaciers carve valleys."
    answer = client.post("/api/rate", json={"text": text}).json()
    assert answer == foveal.rate(text).to_dict()
    assert answer["weak_links"]
    assert_matches_spec(schemas.Rating, answer)


def test_compare(client, example):
    second = example.replace("inspects", "checks")
    answer = client.post("/api/compare", json={"first": example, "second": second}).json()
    assert answer == foveal.compare(example, second).to_dict()
    assert len(answer["changes"]) == 1
    assert_matches_spec(schemas.Comparison, answer)


def test_words(client, example):
    answer = client.post("/api/words", json={"text": example, "level": "B2"}).json()
    assert "mediocre" in [entry["word"] for entry in answer["words"]]
    assert {entry["cefr"] for entry in answer["words"]} <= {"C1", "C2"}
    assert_matches_spec(schemas.WordList, answer)


@pytest.mark.parametrize(
    ("text", "why"), [("", "no prose"), ("Der Zug kommt heute leider später an.", "not English")]
)
def test_a_text_with_no_score_is_an_answer(client, text, why):
    for path in ["/api/score", "/api/rate", "/api/words"]:
        assert client.post(path, json={"text": text}).json()["unscored"] == why
    for path in ["/api/report", "/editor/view", "/editor/quality"]:
        assert client.post(path, json={"text": text}).status_code == 200


def test_read(client):
    data = "# Café\n\nSee [the menu](a/b.md).\n".encode("utf-16")
    answer = client.post("/api/read", params={"name": "a.MD"}, content=data).json()
    assert answer["text"].split() == ["Café", "See", "the", "menu."]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_read_joins_wrapped_lines_but_not_verse_or_paragraphs(client, example, line_end):
    def read(text):
        data = text.replace("\n", line_end).encode()
        answer = client.post("/api/read?name=a.txt&join_lines=true", content=data)
        return answer.json()["text"].splitlines()

    wrapped = "\n".join(textwrap.fill(line, 72) for line in example.splitlines())
    assert read(wrapped) == example.splitlines()
    for text in [example.replace("\n\n", "\n"), "The bees are out,\nthe sun is high.\n"]:
        assert read(text) == text.splitlines()


def test_read_names_the_file_that_it_refuses(client):
    archive = io.BytesIO()
    zipfile.ZipFile(archive, "w").close()
    answer = client.post("/api/read", params={"name": "a.docx"}, content=archive.getvalue())
    assert answer.status_code == 422
    assert answer.json()["detail"].startswith("a.docx: ")


def test_read_does_not_take_a_form_s_wrapping_for_prose(client):
    answer = client.post("/api/read?name=a.txt", files={"file": b"Bees hum."})
    assert answer.status_code == 422
    assert "--data-binary" in answer.json()["detail"]


@pytest.mark.parametrize(
    ("body", "headers", "message"),
    [
        ("{", JSON, "send a JSON object"),
        ("[]", JSON, "send a JSON object"),
        ('{"text": "Hi."}', {"Content-Type": "text/plain"}, "Content-Type: application/json"),
        ("{}", JSON, "text: Field required"),
        ('{"text": 5}', JSON, "text: Input should be a valid string"),
        ('{"text": "a\\ud83d"}', JSON, "text: "),
        ('{"text": "Hi.", "model": "/etc"}', JSON, "model: Input should be 'default'"),
        ('{"text": "Hi.", "modle": "fast"}', JSON, "modle: Extra inputs"),
        (json.dumps({"text": "a" * 1_000_001}), JSON, "over the limit of 1,000,000"),
    ],
    ids=range(9),
)
def test_a_bad_request_gets_one_line(client, body, headers, message):
    answer = client.post("/api/score", content=body, headers=headers)
    assert answer.status_code == 422
    assert message in answer.json()["detail"]
    assert len(answer.text) < 200


def test_deep_nesting_is_refused(client):
    assert client.post("/api/score", content="[" * 100_000, headers=JSON).status_code in (400, 422)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:9000", "Origin": "http://localhost:9000"}, 200),
        ({"Host": "[::1]:8642"}, 200),
        ({"Host": "example.test:8642"}, 403),
        ({"Host": "localhost.example.test"}, 403),
        ({"Origin": "http://example.test"}, 403),
        ({"Origin": "http://127.0.0.1:9000"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_host_and_origin(client, headers, status):
    assert client.get("/", headers=headers).status_code == status
    answer = client.post("/api/score", json={"text": "Bees hum."}, headers=headers)
    assert answer.status_code == status
    assert "access-control-allow-origin" not in answer.headers


def test_the_size_limit(client):
    answer = client.post("/api/score", content=b" " * (schemas.MAX_JSON_BYTES + 1), headers=JSON)
    assert answer.status_code == 413
    assert "16,000,000 bytes" in answer.json()["detail"]


@pytest.mark.parametrize(("path", "size"), [("/api/score", 101), ("/api/read?name=a.txt", 201)])
def test_a_body_with_no_declared_length_is_counted(app, client, path, size):
    small = type(client)(Guard(app, 100, {"/api/read": 200}), base_url=client.base_url)
    body = b'{"text": "Hi."}'.ljust(size)
    assert small.post(path, content=iter([body[:-1]]), headers=JSON).status_code == 200
    assert small.post(path, content=iter([body]), headers=JSON).status_code == 413


def test_the_spec_lists_the_documented_paths(client):
    spec = client.get("/openapi.json").json()
    names = ["score", "rate", "compare", "words", "read", "report"]
    assert list(spec["paths"]) == [f"/api/{name}" for name in names]
    level = spec["components"]["schemas"]["WordListRequest"]["properties"]["level"]
    assert tuple(level["enum"]) == CEFR_LEVELS
    assert client.get("/docs").status_code == 404  # it would load scripts from the network


def test_serve_listens_on_loopback_and_prints_where(cli, monkeypatch):
    addresses = []
    monkeypatch.setattr(
        "uvicorn.Server.run", lambda self, sockets: addresses.append(sockets[0].getsockname())
    )
    run = cli("serve", "--port", 0)
    [(host, port)] = addresses
    assert (run.code, host) == (0, "127.0.0.1")
    assert f"http://127.0.0.1:{port}/" in run.out


def test_serve_says_when_the_port_is_taken(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        run = cli("serve", "--port", taken.getsockname()[1])
    assert run.code == 2
    assert "choose another with --port" in run.err
