import asyncio

from hypothesis import given, settings
from hypothesis import strategies as st

from dragoman.server.batcher import Batcher, Task
from dragoman.server.pieces import PIECE_CHARACTERS, cut, join
from dragoman.translation.results import Passage
from tests.server.serving import Fake, catalog_of

DOCUMENT = " ".join(f"Here is line {n} of a long document." for n in range(400))


class Requests:
    def __init__(self, fake):
        self.fake, self.batcher, self.pair = fake, Batcher(threads=1), catalog_of(fake).pairs[0]

    def send(self, text, **options):
        async def translated():
            return (await self.batcher.translate(Task(self.pair, **options), [Passage(text)]))[0].translation

        return asyncio.create_task(translated())

    async def held(self, text="wait"):
        request = self.send(text)
        assert await asyncio.to_thread(self.fake.waiting.acquire, timeout=30)
        return request

    async def while_busy(self, *requests):
        """Let (text, options) requests queue up behind two that hold the model."""
        await self.held(), await self.held()
        sent = [self.send(text, **options) for text, options in requests]
        await asyncio.sleep(0)
        return sent

    async def answers(self, sent):
        self.fake.release.set()
        return await asyncio.gather(*sent, return_exceptions=True)


def test_waiting_requests_share_a_call_if_they_ask_alike(fake):
    async def scene(requests):
        plain = [(f"text {n}", {}) for n in range(30)]
        return await requests.answers(
            await requests.while_busy(("text", {"glossary": (("text", "x"),)}), *plain)
        )

    assert asyncio.run(scene(Requests(fake))) == ["x", *(f"TEXT {n}" for n in range(30))]
    assert sorted(map(len, fake.calls[2:])) == [1, 30]


def test_a_short_request_passes_a_long_document(fake):
    async def scene(requests):
        long = await requests.held(DOCUMENT.replace("line", "wait"))
        assert await requests.send("short") == "SHORT"
        return await requests.answers([long])

    assert asyncio.run(scene(Requests(fake))) == [DOCUMENT.replace("line", "wait").upper()]
    assert fake.calls[1] == ["short"]


def test_long_documents_take_turns_with_a_short_request(fake):
    async def scene(requests):
        long = [await requests.held(DOCUMENT.replace("line", "wait")) for _ in range(2)]
        short = requests.send("short")
        await asyncio.sleep(0)
        await requests.answers([*long, short])

    asyncio.run(scene(Requests(fake)))
    assert len(fake.calls) > 12
    assert any("short" in call for call in fake.calls[:4])


def test_a_cancelled_request_never_reaches_the_model(fake):
    async def scene(requests):
        gone, kept = await requests.while_busy(("gone", {}), ("kept", {}))
        gone.cancel()
        return await requests.answers([kept])

    assert asyncio.run(scene(Requests(fake))) == ["KEPT"]
    assert fake.calls[2:] == [["kept"]]


def test_a_failure_stays_with_its_own_request(fake):
    async def scene(requests):
        return await requests.answers(await requests.while_busy(("a", {}), ("crash", {}), ("b", {})))

    first, failure, last = asyncio.run(scene(Requests(fake)))
    assert (first, type(failure), last) == ("A", KeyError, "B")


SENTENCES = st.sampled_from(["The Straße is long. ", "No doubt it is 🎉!\n\n", "Run `a. B` now.  ", "Yes?\n"])


@settings(max_examples=15)
@given(st.lists(SENTENCES, min_size=1, max_size=7), st.booleans())
def test_a_text_in_pieces_gives_the_result_of_the_whole(sentences, align):
    text = " " + "".join(sentences) * (2 + 2 * PIECE_CHARACTERS // len("".join(sentences)))
    keep = tuple((place, place + 6) for place in range(len(text)) if text.startswith("`a. B`", place))
    passage, task = Passage(text, keep), Task(catalog_of(Fake()).pairs[0], align=align)
    pieces = cut(passage, "en")
    passages = [piece.passage for piece in pieces]
    assert len(pieces) > 1
    assert (
        join(passage, pieces, dict(zip(passages, task.run(passages), strict=True))) == task.run([passage])[0]
    )


def test_the_alternatives_of_pieces_are_joined_by_rank():
    passage, task = Passage(DOCUMENT[:1500]), Task(catalog_of(Fake()).pairs[0], n_best=3)
    pieces = cut(passage, "en")
    results = {piece.passage: task.run([piece.passage])[0] for piece in pieces}
    texts = [piece.passage.text.upper() for piece in pieces]
    assert [other.translation for other in join(passage, pieces, results).alternatives] == [
        " ".join(f"{text} {rank}" for text in texts) for rank in (1, 2)
    ]


def test_a_text_is_never_cut_after_an_abbreviation():
    pieces = cut(Passage("We met Dr. Smith and Mr. Jones and Mrs. Brown there. " * 100), "en")
    assert len(pieces) > 4 and all(piece.passage.text.endswith("there.") for piece in pieces)


def test_a_text_with_no_sentences_is_cut_all_the_same():
    assert max(len(piece.passage.text) for piece in cut(Passage("word " * 4_000), "en")) <= 4_000


def test_code_and_addresses_are_never_cut():
    address = "https://site.example/" + "a/" * 3_000
    pieces = cut(Passage("Type `Stop. Go. Now. Yes` here. " * 100 + f"See {address} now."), "en")
    assert all(piece.passage.text.count("`") % 2 == 0 for piece in pieces)
    assert any(address in piece.passage.text for piece in pieces)
