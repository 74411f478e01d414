"""Making one translation out of a model's draft and the translations of near matches.

1. `wordings.py` ties each word of the draft, and of each match, to the words of the new source that it says.
2. `patching.py` puts the draft's words into a close match, where the sources differ.
3. `phrases.py` cuts them all into phrases, each for a stretch of the source.
4. `evidence.py` gives each run of up to four words its chance of being right.
5. `search.py` finds the row of phrases with the most right runs to expect.
6. `checking.py` refuses a row that is untrue to the source, and `writing.py` makes text of the best other.
7. `proofreading.py` has the model read the places where two wordings meet, and asks again if one jars.
"""
