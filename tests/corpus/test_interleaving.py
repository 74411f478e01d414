from dataclasses import replace

from dragoman.corpus import reader


def test_several_corpora_can_be_read_in_turns(tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "_TURN", 2)
    for name, count in (("a", 5), ("b", 3)):
        (tmp_path / f"{name}.tsv").write_text("en\tfr\n" + "".join(f"{name}{n}\tx\n" for n in range(count)))
    corpus = replace(
        reader.open_corpus([tmp_path / "a.tsv", tmp_path / "b.tsv"], "en", "fr"), interleaved=True
    )
    assert " ".join(pair.source for pair in corpus) == "a0 a1 b0 b1 a2 a3 b2 a4"
