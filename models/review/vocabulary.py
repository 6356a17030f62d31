"""From texts to numbered tokens, and what is known about each token apart from its weights."""

import re
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hitormiss.models.arrays import Flags, Floats, Ints, pack, unpack
from hitormiss.models.keytable import KeyTable, Seeds
from hitormiss.models.review import languages, signs
from hitormiss.models.review.tokens import BOUNDARY, MARKS, spaced, token_codes

UNKNOWN_ID, BOUNDARY_ID, FULL_STOP_ID = 0, 1, 2
FIRST_WORD_ID = 2 + len(MARKS)
STEM_BYTES = 5
# NumPy converts a Python number anew in each call, which takes as long as the work on a short text.
ONE = np.array(1)
# What a word of opinion scores. Any other scores 1, since a long text can judge without one.
OPINION_POINTS = 16

STRETCH = re.compile(rb"([a-z])\1\1+")
_MOST_STRETCHES = 4  # In one word. Each doubles the spellings to try.
# A doubled letter is preferred to a single one ("too" to "to") unless its word is this much rarer.
_DOUBLE_LETTER_ODDS = 30


class Tokens(NamedTuple):
    """Each text is closed by a BOUNDARY of its own. One more opens the batch, and is no text's."""

    ids: Ints  # As features see them: a sign is a full stop, or unknown if it says nothing.
    entries: Ints  # As `ids`, but signs and listed foreign words have numbers of their own.
    text_of: Ints
    starts: Ints  # The place of each text's first token.
    listed: Ints  # The places where `entries` and `ids` differ.

    def total(self, per_token: NDArray[Any]) -> NDArray[Any]:
        """Sum over each text, along the last axis."""
        totals: NDArray[Any] = np.add.reduceat(per_token, self.starts, -1)
        return totals

    def listed_total(self, per_listed: NDArray[Any]) -> Floats:
        totals: NDArray[Any] = np.bincount(self.text_of[self.listed], per_listed, len(self.starts))
        return totals


class Tally(NamedTuple):
    """Sums over each text's tokens."""

    words: Ints  # Known numbers are left out: "12 34" is in no language.
    known_words: Ints
    english_votes: Ints
    opinion: Ints  # OPINION_POINTS or more, if the text may hold an opinion.

    def with_known(self, more: Ints) -> "Tally":
        return self._replace(words=self.words + more, known_words=self.known_words + more)

    def coverage(self) -> Floats:
        """The share of each text's words that are in the vocabulary."""
        coverage: Floats = self.known_words / np.maximum(self.words, ONE)
        return coverage


class Vocabulary:
    def __init__(
        self,
        words: bytes,
        votes: Mapping[str, int] | None = None,
        opinions: Flags | None = None,
        seeds: Seeds | None = None,
    ) -> None:
        """`words` are between spaces, commonest first. `opinions` flags those that judge."""
        self.words, self.opinions = words, opinions
        self.votes = dict(languages.votes_for(words) if votes is None else votes)
        tokens = b" ".join([BOUNDARY, *MARKS, words])
        self.stems = np.array([b"", *tokens.split()], dtype=f"S{STEM_BYTES}")
        self.size = len(self.stems)

        codes = token_codes(tokens)[0]
        listed = token_codes(" ".join([*signs.WORTH, *self.votes]).encode())[0]
        codes = np.concatenate([codes, listed[~np.isin(listed, codes, assume_unique=True)]])
        self._entries = KeyTable(codes, np.arange(1, len(codes) + 1), seeds)
        sign_entries, voters = np.split(self._entries.find(listed), [len(signs.WORTH)])
        worth = np.array(list(signs.WORTH.values()))

        self._ids = np.arange(len(codes) + 1)
        self._ids[self.size :] = UNKNOWN_ID
        self._ids[sign_entries[worth != 0]] = FULL_STOP_ID
        # A token's traits lie side by side, so that one read of memory fetches them all.
        self._traits = np.zeros((len(self._ids), len(Tally._fields)), dtype=np.int8)
        traits = Tally(*self._traits.T)
        known = slice(FIRST_WORD_ID, self.size)
        traits.words[UNKNOWN_ID] = traits.words[self.size :] = 1
        traits.words[known] = traits.known_words[known] = ~np.strings.isdigit(self.stems[known])
        traits.english_votes[:] = languages.KNOWN_WORD_VOTE * traits.known_words
        traits.english_votes[voters] = list(self.votes.values())
        traits.words[sign_entries] = 0
        if opinions is None:  # Then any text may hold an opinion.
            traits.opinion[BOUNDARY_ID] = OPINION_POINTS
        else:
            traits.opinion[known] = np.where(opinions, OPINION_POINTS, 1)
        self.worth = np.zeros(len(self._ids), dtype=np.float32)
        self.worth[sign_entries] = worth

    def to_contents(self) -> dict[str, Any]:
        contents = {"words": self.words, "votes": self.votes, "seeds": pack(self._entries.seeds)}
        return contents if self.opinions is None else contents | {"opinions": pack(self.opinions)}

    @classmethod
    def from_contents(cls, contents: dict[str, Any]) -> "Vocabulary":
        if "votes" not in contents:  # Format 1, whose seeds are for a table without signs.
            return cls(contents["words"])
        opinions = unpack(contents["opinions"]) if "opinions" in contents else None
        return cls(contents["words"], contents["votes"], opinions, unpack(contents["seeds"]))

    def ids(self, words: bytes) -> Ints:
        """Of tokens between spaces."""
        return self._ids.take(self._entries.find(token_codes(words)[0]))

    def tokens(self, texts: Sequence[str]) -> Tokens:
        read = spaced(texts)
        codes, offsets = token_codes(read)
        entries = self._entries.find(codes)
        if np.count_nonzero(entries) < len(entries):
            self._read_stretched(read, offsets, entries)
        starts = (entries == BOUNDARY_ID).nonzero()[0][:-1] + ONE
        text_of = np.zeros(len(entries), dtype=np.int64)
        text_of[0] = -1
        text_of[starts] = 1
        (listed,) = (entries >= self.size).nonzero()
        ids = entries.copy()
        ids[listed] = self._ids[entries[listed]]
        return Tokens(ids, entries, np.add.accumulate(text_of), starts, listed)

    def tally(self, tokens: Tokens) -> Tally:
        sums = np.add.reduceat(self._traits.take(tokens.entries, 0), tokens.starts, 0, np.int64).T
        return Tally(sums[0], sums[1], sums[2], sums[3])

    def _read_stretched(self, read: bytes, offsets: Ints, entries: Ints) -> None:
        """Give each unknown word such as "goooood" the entry of its likeliest usual spelling."""
        letters = np.frombuffer(read, dtype=np.uint8)
        repeats = letters[1:] == letters[:-1]
        (triples,) = (repeats[1:] & repeats[:-1] & (letters[2:] >= ord("a"))).nonzero()
        if not triples.size:
            return
        places = offsets.searchsorted(triples, "right") - 1
        tried = [
            (place, *spelling)
            for place in dict.fromkeys(places[entries.take(places) == UNKNOWN_ID].tolist())
            for spelling in _spellings(read[offsets[place] : offsets[place + 1]].rstrip())
        ]
        if tried:
            owners, spellings, handicaps = zip(*tried, strict=True)
            found = self._entries.find(token_codes(b" ".join(spellings))[0]).tolist()
            # Entries are numbered from the commonest word. The best spelling is written last.
            ranked = zip(np.multiply(found, handicaps).tolist(), owners, found, strict=True)
            for _, place, entry in sorted(ranked, reverse=True):
                entries[place] = entry or entries[place]


def _spellings(word: bytes) -> list[tuple[bytes, int]]:
    """The word with each stretch as two letters or one, and how unlikely that makes it."""
    parts = STRETCH.split(word)
    stretches = parts[1::2]
    if len(stretches) > _MOST_STRETCHES or len(set(word)) == 1:
        return []
    spellings = []
    for counts in product((1, 2), repeat=len(stretches)):
        parts[1::2] = (letter * count for letter, count in zip(stretches, counts, strict=True))
        spellings.append((b"".join(parts), _DOUBLE_LETTER_ODDS ** counts.count(1)))
    return spellings
