"""After a stream is joined, its first chunks may repeat text that is known, or be new text that looks the same."""

_MOST_READINGS = 64
# New text repeats this much of what it follows too seldom to allow for.
_PLAIN_OVERLAP = 16
# Figures, rules and laughter do repeat, so what repeats must also have this many different characters.
_PLAIN_VARIETY = 4


class Overlap:
    """The readings that are still open for one artifact. Each is how many of the sent characters are old."""

    def __init__(self, known: str) -> None:
        self._known = known
        self._served = known  # the most that the server is known to have
        self._sent = ""
        self._readings = [0]

    def add(self, chunk: str) -> None:
        before, self._sent = len(self._sent), self._sent + chunk
        if chunk and not before:
            self._readings += self._places_of(chunk)
        self._readings = [old for old in self._readings if old <= before or self._goes_on(old, before, chunk)]

    def _places_of(self, chunk: str) -> list[int]:
        """A replay starts at the beginning, or else is likeliest to start near the end."""
        known = self._known
        overlaps, at = list[int](), known.rfind(chunk)
        while at > 0 and len(overlaps) < _MOST_READINGS:
            overlaps.append(len(known) - at)
            at = known.rfind(chunk, 0, at + len(chunk) - 1)
        return [*overlaps, len(known)]

    def _goes_on(self, old: int, before: int, chunk: str) -> bool:
        """A replay ends between two chunks, unless it sends all that there is as one."""
        whole = old == len(self._known) and chunk.startswith(self._known[before:])
        return whole or self._known.startswith(chunk, len(self._known) - old + before)

    def _text(self, old: int) -> str:
        return self._known + self._sent[old:]

    def weigh(self, served: str) -> None:
        """Rule out the readings that the server's own copy of the text contradicts."""
        fitting = [old for old in self._readings if _agree(self._text(old), served)]
        self._readings = fitting or self._readings
        self._served = served if served.startswith(self._served) else self._served

    def explains(self, served: str) -> bool:
        """Whether the server, asked after the last chunk came, has just what is shown."""
        return served == self.certain_text

    @property
    def is_open(self) -> bool:
        return not self._sent or len(self._readings) > 1 or self._readings[0] > len(self._sent)

    @property
    def in_doubt(self) -> bool:
        return len(self._readings) > 1

    @property
    def certain_text(self) -> str:
        return self._served if self.in_doubt else self._text(self._readings[0])

    @property
    def likeliest_text(self) -> str:
        """For when there is nobody to ask: as it was sent, unless it plainly replays."""
        return self._text(max(filter(self._is_plain, self._readings), default=self._readings[0]))

    def _is_plain(self, old: int) -> bool:
        repeated, from_start, ended = self._sent[:old], old == len(self._known), old <= len(self._sent)
        if len(repeated) >= _PLAIN_OVERLAP:
            return (from_start or ended) and sum(map(str.isalnum, set(repeated))) >= _PLAIN_VARIETY
        return from_start and ended and sum(map(str.isalpha, set(repeated))) >= _PLAIN_VARIETY


def _agree(one: str, other: str) -> bool:
    return one.startswith(other) or other.startswith(one)
