"""Writes a corpus of any size whose vocabulary and n-grams keep growing: billion.py TOKENIZED COPIES.

Each copy after the first swaps one in four of the words beyond the commonest 300 for another word
of like frequency, differently each time, and gives one in four of those beyond the commonest 20,000
a suffix of its own. So a copy brings new words and new n-grams, as new text would.
"""

import random
import sys
from collections import Counter


def main(path: str, copies: int) -> None:
    counts: Counter[bytes] = Counter()
    with open(path, "rb") as lines:
        for line in lines:
            counts.update(line.split())
    ranked, chance = [word for word, _ in counts.most_common()], random.Random(1)
    for copy in range(copies):
        changed = {}
        for rank in range(300, len(ranked) if copy else 0):
            if (draw := chance.random()) < 0.25:
                changed[ranked[rank]] = ranked[chance.randint(rank // 2, rank)]
            elif draw < 0.5 and rank > 20_000:
                changed[ranked[rank]] = b"%bq%d" % (ranked[rank], copy)
        with open(path, "rb") as lines:
            while block := lines.readlines(1 << 20):
                words = b"".join(block).replace(b"\n", b" \n ").split(b" ")
                sys.stdout.buffer.write(b" ".join(map(changed.get, words, words)))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
