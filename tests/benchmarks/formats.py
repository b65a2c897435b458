"""How the time and the memory of an import grow from 1,500 to 15,000 texts, in each format.

python -m tests.benchmarks.formats DATA_FOLDER [FORMAT...]
"""

import html
import json
import multiprocessing
import re
import resource
import sys
import tempfile
import time
import zipfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

from slogdesk.formats.options import WRITTEN_SUFFIXES, Format
from slogdesk.formats.reading import read_texts
from slogdesk.formats.writing import write_texts
from slogdesk.workflows.importing import import_into

SIZES = (1_500, 15_000)
OFFICE = "http://schemas.openxmlformats.org"
WORD_PARTS = {
    "[Content_Types].xml": f'<Types xmlns="{OFFICE}/package/2006/content-types"><Default Extension="xml" '
    'ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>',
    "_rels/.rels": f'<Relationships xmlns="{OFFICE}/package/2006/relationships"><Relationship Id="a" '
    f'Type="{OFFICE}/officeDocument/2006/relationships/officeDocument" Target="word/document.xml"/></Relationships>',
}
KEY_SLOTS = {"weapon": 6, "perpetrator": 9, "perpetrator_org": 10, "target": 12, "victim": 19}


def write_input(data, format, size, folder):
    originals = list(read_texts([data / "terrorism" / "train.jsonl", data / "terrorism" / "check.jsonl"]))
    texts = [replace(text, name=f"DEV-MUC3-{n:05}") for n, text in enumerate(islice(cycle(originals), size))]
    if format in WRITTEN_SUFFIXES:
        write_texts(folder / f"texts{WRITTEN_SUFFIXES[format]}", texts, format)
    elif format is Format.MUC:
        (folder / "dev").write_text("".join(f"{text.name}\n\n{text.text}\n\n" for text in texts))
        (folder / "key-dev").write_text("".join(map(muc_key, texts)))
    elif format in (Format.DOCCANO, Format.PRODIGY):
        (folder / "texts.jsonl").write_text("".join(json.dumps(foreign_record(text, format)) + "\n" for text in texts))
    else:
        for text in texts:
            write_document(folder / f"{text.name}.{format}", text.text, format)


def muc_key(text):
    slots = [(0, text.name), (1, "1" if text.relevant else "*")]
    slots += [(KEY_SLOTS[tag.role], json.dumps(" ".join(tag.text.split()))) for tag in text.tags]
    return "".join(f"{slot}.  MESSAGE: ID      {fill}\n" for slot, fill in slots)


def foreign_record(text, format):
    spans = [{"start": tag.start, "end": tag.end, "label": tag.role} for tag in text.tags if tag.span]
    tags = {"spans": spans} if format is Format.PRODIGY else {"label": [list(span.values()) for span in spans]}
    return {"id": text.name, "text": text.text, **tags}


def write_document(path, content, format):
    paragraphs = [html.escape(paragraph) for paragraph in content.split("\n\n")]
    if format is Format.TEXT:
        path.write_text(content)
    elif format is Format.HTML:
        path.write_text(f"<html><body><article><p>{'</p><p>'.join(paragraphs)}</p></article></body></html>")
    elif format is Format.PDF:
        from tests.formats.documents import pdf

        path.write_bytes(pdf(re.sub(r"[()\\]", "", content)))
    else:
        body = "".join(f"<w:p><w:r><w:t>{paragraph}</w:t></w:r></w:p>" for paragraph in paragraphs)
        main = f'<w:document xmlns:w="{OFFICE}/wordprocessingml/2006/main"><w:body>{body}</w:body></w:document>'
        with zipfile.ZipFile(path, "w") as package:
            for name, part in (WORD_PARTS | {"word/document.xml": main}).items():
                package.writestr(name, part)


def measure(folder, size, importing):
    """Return the CPU seconds and the process's peak megabytes, of an import or of reading alone, as `apply` does."""
    start = time.process_time()
    if importing:
        count = len(import_into(folder.with_suffix(".slog"), [folder]).added)
    else:
        count = sum(1 for _ in read_texts([folder]))
    assert count == size
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return time.process_time() - start, peak


def main(data, formats):
    print("| Format | Import, CPU s | Growth | Import, peak MB | Growth | Reading alone, peak MB |")
    print("|---|---|---|---|---|---|")
    # Each step has a process of its own, so that a peak is that step's.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        for format in formats:
            seconds, peaks, reading = [], [], []
            for size in SIZES:
                with tempfile.TemporaryDirectory() as scratch:
                    (folder := Path(scratch, "input")).mkdir()
                    pool.submit(write_input, data, format, size, folder).result()
                    spent, peak = pool.submit(measure, folder, size, True).result()
                    seconds.append(spent)
                    peaks.append(peak)
                    reading.append(pool.submit(measure, folder, size, False).result()[1])
            print(
                f"| {format.label} | {seconds[0]:.1f} → {seconds[1]:.1f} | ×{seconds[1] / seconds[0]:.1f} "
                f"| {peaks[0]:.0f} → {peaks[1]:.0f} | ×{peaks[1] / peaks[0]:.1f} "
                f"| {reading[0]:.0f} → {reading[1]:.0f} |",
                flush=True,
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]), [Format.named(name) for name in sys.argv[2:]] or list(Format))
