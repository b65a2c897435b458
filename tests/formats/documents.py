"""Small Word files and PDFs."""

import io

import docx
from pypdf import PdfWriter
from pypdf.generic import DictionaryObject, NameObject, StreamObject


def word_file(*paragraphs, edit=lambda document: None):
    document, packed = docx.Document(), io.BytesIO()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    edit(document)
    document.save(packed)
    return packed.getvalue()


def pdf(*pages, password=None):
    """An empty string gives a page with no text, as a scan has."""
    writer, packed = PdfWriter(), io.BytesIO()
    font = _dictionary(Type=NameObject("/Font"), Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    for words in pages:
        page, content = writer.add_blank_page(600, 800), StreamObject()
        content.set_data(f"BT /F1 12 Tf 50 700 Td ({words}) Tj ET".encode() if words else b"")
        page[NameObject("/Resources")] = _dictionary(Font=_dictionary(F1=font))
        page.replace_contents(content)
    if password:
        writer.encrypt(password)
    writer.write(packed)
    return packed.getvalue()


def _dictionary(**entries):
    return DictionaryObject({NameObject(f"/{name}"): value for name, value in entries.items()})
