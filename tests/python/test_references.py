"""Every format of references, written as RIS and read back by rispy."""

import csv
import io
import json
from xml.sax.saxutils import escape

import pytest
import rispy
from support import hare

# Title, abstract and DOI.
RECORDS = [
    ("Hedgerows & nests in Müller's fields", "Wider hedges held 5% more (p<0.05; n>30).", "10.5555/a_1"),
    ('"Lit" lanes: 蛾 and moths', "CI - 95% of 10⁹ eggs. ER - was not reached.", "10.5555/(b)2"),
    ("A title alone", "", ""),
]


def tagged(template: str, start: str = "") -> str:
    return start + "".join(template.format(*record, number=number) for number, record in enumerate(RECORDS, 1))


def endnote_xml() -> str:
    record = (
        "<record><ref-type name='Journal Article'>17</ref-type><titles><title><style>{}</style></title></titles>"
        "<abstract>{}</abstract><electronic-resource-num>{}</electronic-resource-num></record>"
    )
    return f"<xml><records>{''.join(record.format(*map(escape, fields)) for fields in RECORDS)}</records></xml>"


def scopus_table() -> str:
    table = io.StringIO()
    rows = [("Ng A.", title, "2020", summary or "[No abstract available]", doi) for title, summary, doi in RECORDS]
    csv.writer(table).writerows([("Authors", "Title", "Year", "Abstract", "DOI"), *rows])
    return table.getvalue()


EXPORTS = {
    "search.ris": tagged("TY  - JOUR\nT1  - {}\nN2  - {}\nDO  - {}\nER  - \n\n"),
    "type-last.ris": tagged("TI  - {}\nAB  - {}\nDO  - {}\nTY  - JOUR\nER  - \n\n"),
    "pubmed.nbib": tagged("PMID- {number}\nTI  - {}\nAB  - {}\nAID - {} [doi]\n\n"),
    "eric.nbib": tagged("OWN - ERIC\nTI  - {}\nAB  - {}\nAID - https://doi.org/{}\nOID - EJ{number}\n\n"),
    "wos-tagged.txt": tagged("PT J\nTI {}\nAB {}\nDI {}\nER\n\n", "FN Web of Science\nVR 1.0\n") + "EF",
    "wos-table.txt": tagged("J\t{}\t{}\t{}\n", "PT\tTI\tAB\tDI\n"),
    "library.bib": tagged("@article{{key,\n title = {{{}}},\n abstract = {{{}}},\n doi = {{{}}}\n}}\n"),
    "library.enw": tagged("%0 Journal Article\n%T {}\n%X {}\n%R {}\n\n"),
    "library.xml": endnote_xml(),
    "scopus.csv": scopus_table(),
}


def texts(path) -> list[str]:
    lines = hare("convert", path, "--to", "jsonl", "-o", "-").strip().split("\n")
    return [json.loads(line)["text"] for line in lines]


@pytest.mark.parametrize("name", EXPORTS)
def test_references_survive_a_round_trip_through_ris_and_rispy(name, tmp_path):
    export, written, returned = tmp_path / name, tmp_path / "written.ris", tmp_path / "returned.ris"
    export.write_bytes(EXPORTS[name].encode())
    hare("convert", export, "--to", "ris", "-o", written)

    records = rispy.loads(written.read_text(encoding="utf-8-sig"))
    assert [(record["title"], record.get("abstract", ""), record.get("doi", "")) for record in records] == RECORDS

    returned.write_text(rispy.dumps(records), encoding="utf-8")
    assert texts(returned) == texts(export) == [f"{title}\n\n{summary}".strip() for title, summary, _ in RECORDS]
