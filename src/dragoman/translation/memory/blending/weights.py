"""Fitted on the `valid` parts of two memories, by `benchmarks/memory_fitting.py`."""

# What each clue adds to the log-odds of a run of one, two, three and four words.
CLUES = {
    "always": (-1.85, -4.64, -2.37, -1.09),
    "in the draft": (0.82, 3.47, 1.69, 0.62),
    "in a match": (-2.24, 0.84, 0.24, -0.29),
    "in both": (0.43, -2.14, -0.94, -0.39),
    "only in a patched match": (-0.27, 0.9, 0.69, 0.39),
    "the similarity of its best match": (0.56, 0.3, 0.13, 0.27),
    "the context of its source words": (-0.27, 0.11, 0.37, 0.4),
    "both of these": (1.6, 2.21, 1.64, 0.21),
    "its share of the matches' votes": (3.07, 2.23, 1.25, 0.55),
    "log of the number of its matches": (0.57, 0.35, 0.2, 0.02),
    "a match holds its source words, but not it": (-3.97, -2.61, -1.53, -0.61),
    "the strongest match for its source words": (0.02, -1.18, -1.36, -0.31),
    "the sentence has a close match without it": (0.9, -1.08, -0.71, -0.18),
    "somewhere in the memory": (0.99, 1.83, 0.87, 0.67),
    "log of its count there": (-0.04, -0.04, 0.02, 0.03),
    "log of its share of its last words' count": (0.0, 0.08, 0.06, 0.1),
    "the memory is small": (0.9, 1.55, 0.96, 0.23),
    "in a small memory's match": (-0.05, -0.13, -0.14, 0.26),
    "in the draft, with a small memory": (0.54, -0.25, -0.47, -0.1),
    "the log-odds of its weaker part": (0.0, 0.14, 0.43, 0.79),
    "the log-odds of its stronger part": (0.0, 0.03, 0.07, 0.02),
}

# What each word adds to the score of a row of phrases.
WORD_SCORES = {
    "always": 0.32,
    "the chance of the word": -0.11,
    "the chance of the last two": 0.73,
    "the chance of the last three": 1.07,
    "the chance of the last four": 1.42,
    "log of the chance of the word": 1.86,
    "log of the chance of the last two": 0.62,
    "log of the chance of the last three": 0.07,
    "log of the chance of the last four": -0.01,
    "the last two stand nowhere": -0.67,
    "the last three stand nowhere": 0.03,
}

# These two were set by reading translations, since BLEU hardly minds "la dessin".
STRANDED, AT_A_SEAM = -5.0, -3.0

# And what each phrase adds.
PHRASE_SCORES = {
    "always": 0.03,
    "each source word that it leaves unsaid": -3.43,
    "each word that is said again": -2.27,
    "a start where the wordings do not break cleanly": -0.82,
}
