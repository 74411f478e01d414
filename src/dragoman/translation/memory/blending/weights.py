"""Fitted on the `valid` parts of two memories, by `benchmarks/memory_fitting.py`."""

# What each clue adds to the log-odds of a run of one, two, three and four words.
CLUES = {
    "always": (-2.14, -4.37, -2.0, -0.76),
    "in the draft": (0.95, 3.72, 1.7, 0.52),
    "in a match": (-2.28, 0.38, -0.03, -0.24),
    "in both": (0.81, -2.3, -1.01, -0.39),
    "only in a patched match": (-0.16, 0.8, 0.62, 0.35),
    "the similarity of its best match": (0.63, 0.75, 0.36, 0.08),
    "the context of its source words": (-0.04, 0.65, 0.61, 0.18),
    "both of these": (1.21, 1.11, 1.02, 0.38),
    "its share of the matches' votes": (2.94, 2.13, 1.2, 0.48),
    "log of the number of its matches": (0.55, 0.41, 0.2, 0.01),
    "a match holds its source words, but not it": (-4.03, -2.88, -1.54, -0.42),
    "the strongest match for its source words": (0.34, -1.04, -1.34, -0.3),
    "the sentence has a close match without it": (1.02, -1.37, -0.93, -0.33),
    "somewhere in the memory": (1.28, 1.71, 0.72, 0.53),
    "log of its count there": (-0.08, -0.05, 0.02, 0.03),
    "log of its share of its last words' count": (0.0, 0.07, 0.05, 0.07),
    "the memory is small": (1.16, 1.06, 0.59, 0.13),
    "in a small memory's match": (-0.23, 0.2, 0.1, 0.3),
    "in the draft, with a small memory": (0.21, -0.07, -0.31, -0.08),
    "the log-odds of its weaker part": (0.0, 0.17, 0.48, 0.84),
    "the log-odds of its stronger part": (0.0, 0.04, 0.07, 0.0),
}

# What each word adds to the score of a row of phrases.
WORD_SCORES = {
    "always": 0.4,
    "the chance of the word": -0.06,
    "the chance of the last two": 0.84,
    "the chance of the last three": 1.1,
    "the chance of the last four": 1.5,
    "log of the chance of the word": 2.73,
    "log of the chance of the last two": 0.2,
    "log of the chance of the last three": -0.36,
    "log of the chance of the last four": 0.59,
    "the last two stand nowhere": -0.52,
    "the last three stand nowhere": -0.21,
}

# These were set by reading translations, since BLEU hardly minds "la dessin".
STRANDED, AT_A_SEAM, ASTRAY = -5.0, -3.0, -4.0

# And what each phrase adds.
PHRASE_SCORES = {
    "always": -0.06,
    "each source word that it leaves unsaid": -3.06,
    "each word that is said again": -2.56,
    "a start where the wordings do not break cleanly": -0.74,
}
