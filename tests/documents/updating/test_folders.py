"""A translated folder follows its source, and its links work."""

import os
import shutil
from pathlib import Path

import pytest

import dragoman
from tests.documents.fakes import Shouting
from tests.documents.updating.accidents import accident
from tests.documents.updating.sources import edit

RELEASED = Path(__file__).parents[2] / "release" / "folder"


def save(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def run(output="docs/fr", **options):
    translator = Shouting(target_language=Path(output).name)
    return dragoman.translate_folder(translator, "docs", output, **options), translator.seen


def test_a_corrected_page_is_still_updated():
    save({"docs/a.md": "One.\n\nTwo.\n"})
    run()
    edit(Path("docs/fr/a.md"), "ONE.", "Un.")
    edit(Path("docs/a.md"), "Two", "Three")
    report, seen = run()
    assert (report.translated, report.stale, seen) == ([Path("docs/a.md")], {}, ["Three."])
    assert Path("docs/fr/a.md").read_text() == "Un.\n\nTHREE.\n"


@pytest.mark.parametrize("kind", ["kill", "full disk"])
def test_a_run_that_was_cut_short_resumes(kind):
    for after in range(0, 20, 2):
        shutil.rmtree("docs", ignore_errors=True)
        save({f"docs/{name}.md": "Old.\n" for name in "abc"})
        with accident(kind, after):
            run()
        save({f"docs/{name}.md": "New.\n" for name in "abc"})
        report, _ = run()
        assert (len(report.translated), report.skipped, report.stale) == (3, {}, {})
        assert {path.read_text() for path in Path("docs/fr").glob("*.md")} == {"NEW.\n"}


def test_a_ledger_of_version_1_gives_way_to_records_with_nothing_translated_again():
    shutil.copytree(RELEASED / "en", "docs")
    shutil.copytree(RELEASED / "fr", "docs/fr")
    edit(Path("docs/fr/edited.md"), "Nous attendons", "On attend")
    report, seen = run()
    assert (len(report.unchanged), seen) == (3, [])
    edit(Path("docs/machine.md"), "red", "blue")
    edit(Path("docs/edited.md"), "We wait.", "We wait.\n\nThe end.")
    assert (run()[1], run(check=True)[0].stale) == (["The end.", "The dog is blue."], {})
    assert Path("docs/fr/edited.md").read_text().endswith("!\n\nOn attend.\n\nTHE END.\n")


def test_outputs_are_never_inputs():
    save({"docs/a.md": "One.\n"})
    dragoman.translate_file(Shouting(target_language="it"), "docs/a.md", "docs/a.it.md")
    for output in ("docs/fr", "docs/de", "docs/fr"):
        run(output)
    assert sorted(map(Path.as_posix, Path("docs").glob("*/**/*.md"))) == ["docs/de/a.md", "docs/fr/a.md"]


def test_a_check_names_what_is_missing_or_left_over(cli):
    save({"docs/a.md": "One.\n", "docs/b.md": "Two.\n"})
    run()
    command = ("translate", "-i", "docs", "-o", "docs/fr", "--check")
    assert cli(*command).status == 0
    Path("docs/b.md").rename("docs/c.md")
    assert (cli(*command).status, cli(*command).out.replace(os.sep, "/").splitlines()) == (
        1,
        ["docs/fr/c.md: Missing.", "docs/fr/b.md: Stale. Its source is gone. Delete or move it."],
    )


def test_links_lead_to_headings_pictures_and_files_outside():
    save(
        {
            "docs/index.md": "See [it](guide/box.md#open-the-box), [this](../LICENSE) and [more](#more).\n\n"
            "![A box](img/box.svg)\n\n## More\n\n## Unlinked\n",
            "docs/guide/box.md": "# Open the `box`\n",
            "docs/page.html": '<link rel="stylesheet" href="site.css"><p>Text.</p>',
            "docs/site.css": "body { background: url(img/paper.png) }",
            **dict.fromkeys(
                ["docs/img/box.svg", "docs/img/paper.png", "docs/img/unused.png", "LICENSE"], "1"
            ),
        }
    )
    assert sorted(path.name for path in run()[0].copied) == ["box.svg", "paper.png", "site.css"]
    assert Path("docs/fr/index.md").read_text() == (
        "SEE [IT](guide/box.md#open-the-box), [THIS](../../LICENSE) AND [MORE](#more).\n\n"
        '![A BOX](img/box.svg)\n\n## <a id="more"></a>MORE\n\n## UNLINKED\n'
    )
    assert Path("docs/fr/guide/box.md").read_text() == '# <a id="open-the-box"></a>OPEN THE `box`\n'
    save({"docs/img/box.svg": "2", "docs/img/paper.png": "2", "docs/fr/img/box.svg": "In French"})
    run()
    assert [Path("docs/fr/img", name).read_text() for name in ("box.svg", "paper.png")] == ["In French", "2"]


def test_a_new_link_to_a_heading_that_a_person_wrote_is_reported():
    save({"docs/a.md": "# The box\n"})
    run()
    edit(Path("docs/fr/a.md"), "THE BOX", "La boîte")
    save({"docs/b.md": "See [it](a.md#the-box).\n"})
    assert list(run()[0].stale) == [Path("docs/a.md")]


@pytest.mark.skipif(os.name != "posix", reason="needs links")
def test_a_looping_link_fails_only_itself():
    save({"docs/a.md": "![x](loop.md)\n"})
    Path("docs/loop.md").symlink_to("loop.md")
    report, _ = run()
    assert (report.translated, "circle" in report.failed[Path("docs/loop.md")]) == ([Path("docs/a.md")], True)


def test_a_pictures_name_may_hold_spaces_and_brackets_and_code_has_no_links():
    code = "`[a](../LICENSE)`\n\n```\n[a](../LICENSE)\n```\n"
    names = ["a b.png", "c(1).png", "d e.png"]
    save({"docs/a.md": f'{code}\n![](<a b.png>) ![](c(1).png) <img src="d e.png">\n', "LICENSE": "1"})
    save({f"docs/{name}": "1" for name in names})
    assert [path.name for path in run()[0].copied] == names
    assert Path("docs/fr/a.md").read_text().startswith(code)


@pytest.mark.skipif(os.name != "posix", reason="needs modes")
@pytest.mark.parametrize("private", [".", "inner"])
def test_a_folder_is_as_private_as_its_source(private):
    save({"docs/inner/a.md": "One.\n"})
    Path("docs", private).chmod(0o700)
    run("fr")
    assert Path("fr", private).stat().st_mode & 0o777 == 0o700
