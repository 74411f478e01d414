from lxml import etree

from dragoman.corpus.saving import write_pairs
from dragoman.formats.pairs import Pair
from tests.corpus.forms import TSV

EN_FR = ("--from", "en", "--to", "fr")


def test_a_written_memory_reads_back_the_same_and_knows_its_languages(cli, tmp_path):
    (tmp_path / "pairs.tsv").write_text(TSV, encoding="utf-8")
    assert cli("corpus", tmp_path / "pairs.tsv", *EN_FR, "-o", tmp_path / "out.TMX").status == 0
    assert cli("corpus", tmp_path / "out.TMX").out == TSV
    header = etree.parse(tmp_path / "out.TMX").find("header")
    required = {"creationtool", "creationtoolversion", "segtype", "o-tmf", "adminlang", "srclang", "datatype"}
    assert set(header.attrib) == required
    assert header.get("srclang") == "en"


def test_markup_and_control_characters_stay_text(tmp_path):
    pair = Pair("</seg> & <b>\x0b]]>", 'un "deux"\r\ntrois', "", 0)
    write_pairs(tmp_path / "out.tmx", [pair], "en", "pt-BR")
    tree = etree.parse(tmp_path / "out.tmx")
    assert [segment.text for segment in tree.iter("seg")] == ["</seg> & <b> ]]>", 'un "deux"\r\ntrois']
    assert tree.xpath("//tuv/@xml:lang") == ["en", "pt-BR"]


def test_a_memory_needs_its_languages(cli, tmp_path):
    (tmp_path / "pairs.tsv").write_text(TSV, encoding="utf-8")
    outcome = cli("corpus", tmp_path / "pairs.tsv", "-o", tmp_path / "out.tmx")
    assert outcome.status == 2
    assert "--from and --to" in outcome.err
    assert not (tmp_path / "out.tmx").exists()
