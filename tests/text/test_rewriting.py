from dragoman.text.rewriting import Edit, Rewrite


def test_spans_are_carried_both_ways():
    rewrite = Rewrite("ab CDE f-g", [Edit(8, 9, ""), Edit(3, 6, "x"), Edit(0, 0, ">")])
    assert (rewrite.text, rewrite.spans) == (">ab x fg", [(7, 7), (4, 5), (0, 1)])
    assert [rewrite.forward(span) for span in ((0, 2), (4, 5), (7, 10))] == [(1, 3), (4, 5), (6, 8)]
    assert [rewrite.backward(span) for span in ((1, 3), (4, 5), (6, 7), (7, 8))] == [
        (0, 2),
        (3, 6),
        (7, 8),
        (9, 10),
    ]
