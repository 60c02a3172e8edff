import gzip
import json
import random

import pytest

for module in ("gensim", "matplotlib", "sklearn", "torch"):
    pytest.importorskip(module)

NOUNS = ["film", "plot", "cast", "ending", "music", "script"]
ADJECTIVES = {"awful": 0, "dreadful": 0, "bad": 1, "dull": 1, "long": 2, "new": 2}
ADJECTIVES |= {"good": 3, "fun": 3, "superb": 4, "wonderful": 4}


def sentence(chance):
    """A tree such as "The film is really good", whose label is its adjective's; and its text."""
    noun, adverb = chance.choice(NOUNS), chance.choice(["", "really", "quite"])
    adjective, label = chance.choice(list(ADJECTIVES.items()))
    opinion = f"({label}:JJ {adjective})"
    if adverb:
        opinion = f"({label}:ADJP (2:RB {adverb}) {opinion})"
    predicate = f"({label}:@S ({label}:VP (2:VBZ is) {opinion}) (2:. .))"
    return f"({label}:S (2:NP (2:DT The) (2:NN {noun})) {predicate})", f"The {noun} is {adverb} {adjective}."


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """A data folder: a treebank whose five classes are equally likely, a corpus, and random vectors."""
    folder, chance = tmp_path_factory.mktemp("data"), random.Random(0)
    for split, size in [("train", 150), ("dev", 30), ("test", 40)]:
        trees = "\n".join(sentence(chance)[0] for _ in range(size))
        for kind in ("trees", "tagged"):
            (folder / "sst" / kind).mkdir(parents=True, exist_ok=True)
            (folder / "sst" / kind / f"{split}.txt").write_text(trees)
    (folder / "imdb").mkdir()
    with gzip.open(folder / "imdb" / "train.jsonl.gz", "wt") as file:
        file.writelines(json.dumps({"text": sentence(chance)[1]}) + "\n" for _ in range(200))
    (folder / "vectors").mkdir()
    words = [*NOUNS, *ADJECTIVES, "the", "is", "really", "quite", "."]
    for width in (25, 300):
        rows = [[word, *(f"{chance.gauss(0, 3 / width**0.5):.3f}" for _ in range(width))] for word in words]
        (folder / "vectors" / f"imdb-{width}.txt").write_text("\n".join(map(" ".join, rows)))
    return folder


@pytest.fixture(autouse=True)
def offline(monkeypatch, tmp_path):
    """A download that no test has set up finds nothing."""
    for name in ("SST", "IMDB"):
        monkeypatch.setenv(f"SENTREE_{name}_URL", (tmp_path / "absent").as_uri())
    monkeypatch.setattr("sentree.training.downloads.cache_folder", lambda: tmp_path / "downloads")


@pytest.fixture(scope="session")
def inputs(tiny, tmp_path_factory):
    from sentree.paper.inputs import prepare

    prepared = prepare(tmp_path_factory.mktemp("cache"), tiny, passes=1, notify=print)
    for vectors in prepared.vectors:
        vectors.make(prepared.trees["parser"], 1)
    return prepared
