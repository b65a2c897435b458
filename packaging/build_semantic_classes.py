"""Build resources/semantic-classes.tsv.gz from WordNet 3.0 (Debian's wordnet-base).

    python packaging/build_semantic_classes.py /usr/share/wordnet

Each line is a class and then its nouns, separated by tabs.
"""

import gzip
import sys
from collections import defaultdict
from functools import cache
from pathlib import Path

# A sense takes the first class that has one of its ancestors, given as (noun, sense number).
ANCESTORS = {
    "HUMAN": [("person", 1), ("people", 1), ("imaginary_being", 1)],
    "ORGANIZATION": [("social_group", 1)],
    # WordNet files bombs and explosives far from weapons.
    "WEAPON": [("weapon", 1), ("weaponry", 1), ("explosive_device", 1), ("explosive", 1)],
    "VEHICLE": [("conveyance", 3)],
    "STRUCTURE": [("structure", 1), ("facility", 1), ("way", 6), ("place_of_business", 1), ("real_property", 1)],
    "DEVICE": [("device", 1), ("equipment", 1), ("system", 1)],
    "DRUG": [("drug", 1)],
    "DISEASE": [("ill_health", 1), ("disorder", 1), ("symptom", 1)],
    "MONEY": [("monetary_unit", 1), ("medium_of_exchange", 1), ("assets", 1)],
}
# Any other sense takes the class of its lexicographer file.
FILES = {
    "EVENT": (4, 11, 19, 22),
    "ANIMAL": (5,),
    "ARTIFACT": (6,),
    "BODY": (8,),
    "MESSAGE": (10,),
    "FOOD": (13,),
    "GROUP": (14,),
    "PLACE": (15, 17),
    "HUMAN": (18,),
    "PLANT": (20,),
    "MONEY": (21,),
    "QUANTITY": (23,),
    "SUBSTANCE": (27,),
    "TIME": (28,),
}
# A sense counts if it is at least this common beside the noun's commonest.
COMMON_SHARE = 0.25


def records(path):
    lines = path.read_text(encoding="utf-8").splitlines()
    return [line.split(" | ")[0].split() for line in lines if not line.startswith(" ")]


def main(wordnet):
    senses = {fields[0]: fields[-int(fields[2]) :] for fields in records(wordnet / "index.noun")}
    synsets = {fields[0]: fields for fields in records(wordnet / "data.noun")}
    counts = defaultdict(dict)
    for key, number, count in records(wordnet / "cntlist.rev"):
        if "%1:" in key:
            counts[key.split("%")[0]][int(number)] = int(count)
    roots = {name: {senses[noun][number - 1] for noun, number in tops} for name, tops in ANCESTORS.items()}
    by_file = {number: name for name, numbers in FILES.items() for number in numbers}

    @cache
    def ancestors(synset):
        fields = synsets[synset]
        parents = [fields[place + 1] for place, field in enumerate(fields) if field in ("@", "@i")]
        return frozenset([synset]).union(*map(ancestors, parents))

    def class_of(synset):
        named = (name for name, tops in roots.items() if tops & ancestors(synset))
        return next(named, by_file.get(int(synsets[synset][1]), "ABSTRACT"))

    classes = defaultdict(set)
    for noun, its_senses in senses.items():
        # One or two letters are more often a symbol or an initial than the word that WordNet means.
        if len(noun) < 3 or not noun.replace("-", "").isalpha():
            continue
        seen = counts[noun]
        for number, synset in enumerate(its_senses, 1):
            # Adding one keeps the first few senses of a noun that was seldom counted.
            common = seen.get(number, 0) + 1 >= COMMON_SHARE * (max(seen.values(), default=0) + 1)
            if number == 1 or (common and (number <= 3 or number in seen)):
                classes[class_of(synset)].add(noun)
    table = "".join("\t".join([name, *sorted(nouns)]) + "\n" for name, nouns in sorted(classes.items()))
    resources = Path(__file__).parents[1] / "resources"
    (resources / "semantic-classes.tsv.gz").write_bytes(gzip.compress(table.encode(), mtime=0))
    notice = [line for line in (wordnet / "data.noun").read_text(encoding="utf-8").splitlines() if line[0] == " "]
    (resources / "wordnet-notice.txt").write_text("".join(" ".join(line.split()[1:]) + "\n" for line in notice))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
