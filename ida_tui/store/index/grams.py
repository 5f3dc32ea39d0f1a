"""The search index's tokens. A text holds every token of each of its substrings."""

from operator import add

from ida_tui.model.text.patterns import lazy_pattern

# Full-width twins stand in for ASCII punctuation, which the tokenizer would drop.
_AS_TOKEN_CHARACTERS = {code: code + 0xFEE0 for code in range(128) if not chr(code).isalnum()}
_NARROW_RUN = lazy_pattern("[0-9a-z\ufee0-\uff5f]{3,}")
# Pieces are short so that no single call keeps other threads waiting.
_PIECE = 4000
_MOST_QUERY_TOKENS = 24


def grams(folded: str) -> set[str]:
    """Characters and pairs, since most Chinese words have two; and triples of ASCII, whose pairs are common."""
    found: set[str] = set()
    for line in set(folded.split("\n")):
        for start in range(0, len(line), _PIECE):
            piece = line[start : start + _PIECE + 2].translate(_AS_TOKEN_CHARACTERS)
            found.update(piece, map(add, piece, piece[1:]))
            for run in _NARROW_RUN.findall(piece):
                found.update(map(add, map(add, run, run[1:]), run[2:]))
    return found


def tokens(folded: str) -> str:
    return " ".join(grams(folded))


def match_expression(folded_words: list[str]) -> str:
    """Finds every text that holds all the words, and perhaps a few more. Empty if it cannot narrow."""
    chosen = []
    for word in folded_words:
        every = grams(word)
        longer = "\n".join(gram for gram in every if len(gram) == 3)
        pairs = "\n".join(gram for gram in every if len(gram) == 2)
        telling = [g for g in every if len(g) == 3 or g not in (longer if len(g) == 2 else pairs)]
        chosen += sorted(telling)[:_MOST_QUERY_TOKENS]
    return " ".join(f'"{gram}"' for gram in chosen[: 4 * _MOST_QUERY_TOKENS])
