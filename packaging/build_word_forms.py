"""Build resources/word-forms.json.gz and resources/word-cases.json.gz from WordNet 3.0.

python packaging/build_word_forms.py /usr/share/wordnet
"""

import gzip
import json
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

RESOURCES = Path(__file__).resolve().parents[1] / "resources"
PARTS = {"noun": "n", "verb": "v", "adj": "a", "adv": "r"}
SENSE_TYPES = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}
# WordNet's files of acts, events and processes: "murder" is there, and "murderer" is not.
ACTION_FILES = {"04", "10", "11", "21", "22"}
WORD = re.compile(r"[A-Za-z]+(?:-[A-Za-z]+)*")

Synset = tuple[str, list[str], list[list[str]]]  # its file's number, its words, its pointers


def synsets(folder: Path, part: str) -> Iterator[tuple[str, Synset]]:
    for line in (folder / f"data.{part}").read_text(encoding="latin-1").splitlines():
        if not line.startswith(" "):
            fields = line.split()
            end = 4 + 2 * int(fields[3], 16)
            words = [word.partition("(")[0] for word in fields[4:end:2]]
            pointers = [fields[at : at + 4] for at in range(end + 1, end + 1 + 4 * int(fields[end]), 4)]
            yield fields[0], (fields[1], words, pointers)


def usage(folder: Path) -> Counter[tuple[str, str]]:
    """How often each word was seen as each part of speech in WordNet's tagged texts."""
    counts: Counter[tuple[str, str]] = Counter()
    for line in (folder / "cntlist.rev").read_text(encoding="latin-1").splitlines():
        key, _, count = line.split()
        word, _, sense = key.partition("%")
        counts[word, SENSE_TYPES[sense[0]]] += int(count)
    return counts


def exceptions(folder: Path, part: str) -> dict[str, str]:
    rows = (line.split() for line in (folder / f"{part}.exc").read_text(encoding="latin-1").splitlines())
    return {row[0]: row[1] for row in rows if WORD.fullmatch(row[0]) and row[0] != row[1]}


def action_nouns(data: dict[str, dict[str, Synset]]) -> dict[str, list[str]]:
    nouns = defaultdict(set)
    for _, verbs, pointers in data["verb"].values():
        for symbol, offset, part, ends in pointers:
            if symbol == "+" and part == "n":
                file, words, _ = data["noun"][offset]
                verb, noun = verbs[int(ends[:2], 16) - 1], words[int(ends[2:], 16) - 1]
                if file in ACTION_FILES and (verb + noun).isalpha() and (verb + noun).islower():
                    nouns[verb].add(noun)
    return {verb: sorted(found) for verb, found in nouns.items()}


def first_spellings(folder: Path, data: dict[str, dict[str, Synset]]) -> Iterator[tuple[str, str, list[str]]]:
    """Each word with its part of speech and its spelling in each of its senses, the commonest sense first."""
    for part in PARTS:
        for line in (folder / f"index.{part}").read_text(encoding="latin-1").splitlines():
            if not line.startswith(" "):
                word, _, senses, *rest = line.split()
                written = (w for offset in rest[-int(senses) :] for w in data[part][offset][1] if w.lower() == word)
                yield word, PARTS[part], list(written)


def write(name: str, content: object) -> None:
    text = json.dumps(content, sort_keys=True, separators=(",", ":"))
    (RESOURCES / name).write_bytes(gzip.compress(text.encode(), mtime=0))


def main(folder: Path) -> None:
    data = {part: dict(synsets(folder, part)) for part in PARTS}
    counts = usage(folder)
    parts: dict[str, str] = defaultdict(str)
    spellings = defaultdict(list)
    for word, part, written in first_spellings(folder, data):
        spellings[word].append(written)
        if WORD.fullmatch(word) and (word in written or part == "a"):
            parts[word] += part
    by_use = defaultdict(list)
    for word, found in sorted(parts.items()):
        by_use["".join(sorted(found, key=lambda part: -counts[word, part]))].append(word)
    irregular = {part: exceptions(folder, part) for part in ("verb", "noun", "adj")}
    write(
        "word-forms.json.gz",
        {
            "parts": {found: " ".join(words) for found, words in by_use.items()},
            "frequent": " ".join(sorted(word for word in parts if sum(counts[word, part] for part in "nvar") > 9)),
            "irregular": irregular,
            "action_nouns": action_nouns(data),
        },
    )
    common, names = {form for forms in irregular.values() for form in forms}, []
    for word, by_part in spellings.items():
        if WORD.fullmatch(word):
            # "japan" is a verb, but one that nobody uses.
            rivals = (
                by_part if any(counts[word, part] for part in "var") or word.endswith(("ed", "ing")) else by_part[:1]
            )
            if any(written[0] == word for written in rivals) or (counts[word, "n"] > 20 and word in by_part[0]):
                common.add(word)
            elif by_part[0][0] != word.capitalize() or word in by_part[0] or word.endswith(("s", "ed", "ing", "er")):
                names.append(by_part[0][0])
        elif word.count("_") < 5 and all(form[0].isupper() and form[1:] != word[1:] for form in by_part[0]):
            names.append(by_part[0][0])
    # "john" and "hector" are common words to WordNet, but names when they stand next to one.
    unsure = {
        word
        for word in common
        if word in spellings
        and sum(counts[word, part] for part in "nvar") < 3
        and "n" in parts[word]
        and (len(word) < 7 or any(word.capitalize() in written for written in spellings[word]))
    }
    lists = {"common": common, "unsure": unsure, "names": names}
    write("word-cases.json.gz", {kind: " ".join(sorted(words)) for kind, words in lists.items()})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
