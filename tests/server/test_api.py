from concurrent.futures import ThreadPoolExecutor

import pytest

import sentree


def outline(document):
    """What rounding cannot change."""
    return document["text"], document["label"], [(one["start"], one["end"]) for one in document["sentences"]]


@pytest.mark.parametrize(
    "text",
    ["It’s wonderful 😍. Not the plot.", "", "a\x00b \ud83d", pytest.param("so good, " * 300, id="long")],
)
def test_one_text_gives_its_documents_dict(server, text):
    assert server.analyze(text=text).json() == sentree.analyze(text).to_dict()


def test_a_batch_gives_a_list_in_order(server):
    texts = ["Wonderful.", "", "Terrible. " * 200]
    found = server.analyze(texts=texts).json()
    assert list(map(outline, found)) == [outline(sentree.analyze(text).to_dict()) for text in texts]
    assert server.analyze(texts=[]).json() == []


def test_options(server):
    found = server.analyze(text="Good. Bad.", model="te-rntn", split_sentences=False).json()
    assert found == sentree.load("te-rntn")("Good. Bad.", split_sentences=False).to_dict()


def test_requests_that_share_a_batch_each_get_their_own_answer(server):
    def ask(number):
        text = f"Item {number} is good. " * (1 + number % 3)
        if number % 2:
            return [one["text"] for one in server.analyze(texts=[text, "x"]).json()] == [text, "x"]
        sentences = server.annotate(text).json()["sentences"]
        return [one["tokens"][1]["word"] for one in sentences] == [str(number)] * (1 + number % 3)

    with ThreadPoolExecutor(24) as pool:
        assert all(pool.map(ask, range(150)))


@pytest.mark.parametrize(
    ("body", "named"),
    [
        (b"", "JSON object"),
        (b"[1]", "JSON object"),
        (b'{"text": "\xff"}', "UTF-8"),
        pytest.param(b"[" * 100_000, "JSON object", id="deep"),
        (b"{}", "either"),
        (b'{"text": "a", "texts": []}', "either"),
        (b'{"text": null}', '"text" must be a string'),
        (b'{"texts": "a"}', "must be a list"),
        (b'{"texts": ["a", 1]}', '"texts"[1]'),
        (b'{"text": "a", "\\ud83dmodle": 1}', "modle"),
        (b'{"text": "a", "model": []}', "te-rntn"),
        (b'{"text": "a", "split_sentences": "no"}', "true or false"),
    ],
)
def test_a_bad_request_is_told_why(server, body, named):
    reply = server.send("POST", "/v1/analyze", body)
    assert reply.status == 400
    assert named in reply.json()["error"]


def test_only_the_operator_can_name_a_model_file(start_server, tmp_path):
    path = str(tmp_path / "mine.safetensors")
    sentree.load("te-rntn").save(path)
    server = start_server(model=path)
    assert server.analyze(text="Fine.").json() == sentree.load(path)("Fine.").to_dict()
    assert server.analyze(text="Fine.", model=path).status == 400
    assert "--model" in server.annotate("Fine.", {"sentiment.model": path}).text


def test_the_schema_is_valid_and_describes_the_replies(server):
    validator = pytest.importorskip("openapi_spec_validator")
    jsonschema = pytest.importorskip("jsonschema")
    description = server.send("GET", "/openapi.json").json()
    validator.validate(description)
    schemas = description["components"]["schemas"]
    document = server.analyze(text="A real treat.").json()
    jsonschema.validate(document, {**description, **schemas["Document"]})
    assert set(schemas["Document"]["properties"]) == set(document)
    assert set(schemas["Phrase"]["properties"]) == set(document["sentences"][0])
