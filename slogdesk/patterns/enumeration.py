"""Enumerates every pattern that could extract each noun phrase."""

from slogdesk.patterns.phrases import find_phrases
from slogdesk.patterns.templates import TEMPLATES, teachable
from slogdesk.patterns.tree import ADJECTIVE_TAGS, NOUN_TAGS, VERB_TAGS, Tree
from slogdesk.records import Analysis, Occurrence, Parse, Pattern

_RANK = {template.name: 2 * rank for rank, template in enumerate(TEMPLATES)}


def analyse(parse: Parse) -> Analysis:
    tree = Tree(parse)
    tags, deps, heads, lemmas, children = tree.tags, tree.deps, tree.heads, tree.lemmas, tree.children
    phrases = find_phrases(tree, parse.sentence_starts)
    phrase_at = {phrase.head_token: n for n, phrase in enumerate(phrases)}
    found = set()

    def emit(noun: int | None, name: str, words: tuple[str, ...], trigger: int, negated: bool) -> None:
        if noun is None or noun not in phrase_at:
            return
        pattern = Pattern(name, words)
        rank = _RANK[name] - 3 * (name == "subject active-verb object" and teachable(pattern))
        found.add((phrase_at[noun], rank, trigger, pattern, negated))
        for child in children[noun]:
            if deps[child] in ("conj", "appos"):
                emit(child, name, words, trigger, negated)

    def prepositions(head: int, name: str, word: str, negated: bool) -> None:
        for child in children[head]:
            if deps[child] in ("prep", "agent", "dative"):
                emit(tree.child(child, "pobj"), name, (word, lemmas[child]), head, negated)

    def subject_of(verb: int) -> int | None:
        subject = tree.child(verb, "nsubj", "nsubjpass")
        if deps[verb] in ("relcl", "acl") and subject not in phrase_at:
            return heads[verb]
        return subject_of(heads[verb]) if subject is None and deps[verb] == "conj" else subject

    def verb_word(verb: int) -> str:
        particle = tree.child(verb, "prt")
        return lemmas[verb] if particle is None else f"{lemmas[verb]} {lemmas[particle]}"

    for token, tag in enumerate(tags):
        if tag in NOUN_TAGS:
            prepositions(token, "noun preposition", lemmas[token], False)
            for child in children[token]:
                if deps[child] in ("poss", "compound"):
                    name = "possessive noun" if deps[child] == "poss" else "modifier noun"
                    emit(child, name, (lemmas[token],), token, False)
        elif tag in VERB_TAGS and deps[token] not in ("aux", "auxpass", "amod"):
            word, subject, negated = verb_word(token), subject_of(token), tree.child(token, "neg") is not None
            auxiliary, target = tree.child(token, "aux"), tree.child(token, "dobj", "attr", "acomp")
            if word == "be":
                if target is not None and subject is not None:
                    name = "subject auxiliary " + ("adjective" if tags[target] in ADJECTIVE_TAGS else "noun")
                    emit(subject, name, (lemmas[target],), target, negated)
                    emit(target, "noun auxiliary object", (lemmas[subject],), subject, negated)
                continue
            if auxiliary is not None and tags[auxiliary] == "TO":
                form = "infinitive"
                if deps[token] == "xcomp":
                    head = heads[token]
                    voice = "verb" if tree.child(head, "auxpass") is None else "passive-verb"
                    words = (verb_word(head), word)
                    emit(subject_of(head), f"subject {voice} infinitive", words, token, negated)
                    emit(target, f"{voice} infinitive object", words, token, negated)
            else:
                passive = tree.child(token, "auxpass") is not None or (tag == "VBN" and auxiliary is None)
                form = "passive-verb" if passive else "active-verb"
                emit(subject, f"subject {form}", (word,), token, negated)
                if target is not None and not passive:
                    emit(subject, "subject active-verb object", (word, lemmas[target]), target, negated)
            gerund = tag == "VBG" and auxiliary is None
            emit(target, "gerund object" if gerund else f"{form} object", (word,), token, negated)
            prepositions(token, f"{form} preposition", word, negated)
    occurrences = [
        Occurrence(pattern, phrase, parse.starts[trigger], parse.ends[trigger], parse.words[trigger].lower(), negated)
        for phrase, _, trigger, pattern, negated in sorted(found)
    ]
    return Analysis(parse, phrases, occurrences)
