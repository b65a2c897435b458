"""Turns texts into parses."""

import re
import threading
from collections.abc import Callable, Sequence
from pathlib import Path

from slogdesk.parsing.model import locate_model
from slogdesk.parsing.sentences import blank_noise, sentence_spans
from slogdesk.records import DEFAULT_MODEL, Parse

_loading = threading.Lock()
_loaded: dict[str, "Parser"] = {}


class Parser:
    def __init__(self, folder: Path) -> None:
        import spacy

        self._nlp = spacy.load(folder, exclude=["ner", "senter"])
        infixes = [rule for rule in self._nlp.Defaults.infixes if "-|–|—" not in rule]
        self._nlp.tokenizer.infix_finditer = re.compile("|".join([*infixes, "--+|—"])).finditer
        self._lock = threading.Lock()

    def parse(self, texts: Sequence[str], keep: Callable[[str], bool] | None = None) -> list[Parse]:
        from spacy.tokens import Doc

        parses = []
        with self._lock:
            for text in map(blank_noise, texts):
                parse = Parse([], [], [], [], [], [], [], [])
                docs = []
                for start, end in sentence_spans(text):
                    sentence = text[start:end]
                    if keep and not keep(sentence):
                        continue
                    if sentence.isupper() and len(sentence.lower()) == len(sentence):
                        sentence = re.sub("[a-z]", lambda m: m[0].upper(), sentence.lower(), count=1)
                    tokens = [t for t in self._nlp.tokenizer(sentence) if not t.is_space]
                    parse.starts.extend(start + t.idx for t in tokens)
                    parse.ends.extend(start + t.idx + len(t) for t in tokens)
                    spaces = [sentence[t.idx + len(t) :][:1].isspace() for t in tokens]
                    docs.append(Doc(self._nlp.vocab, [t.text for t in tokens], spaces))
                for doc in self._nlp.pipe(docs):
                    base = len(parse.words)
                    parse.sentence_starts.append(base)
                    for t in doc:
                        parse.words.append(t.text)
                        parse.lemmas.append(t.lemma_.lower())
                        parse.tags.append(t.tag_)
                        parse.deps.append(t.dep_)
                        parse.heads.append(base + t.head.i)
                parses.append(parse)
        return parses


def load_parser(model: str = DEFAULT_MODEL) -> Parser:
    """Load a model once in each process."""
    with _loading:
        if model not in _loaded:
            _loaded[model] = Parser(locate_model(model))
        return _loaded[model]
