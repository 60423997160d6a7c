"""Model-written requests that fetch from a web server."""

import json
import sys
from pathlib import Path

from kit import (
    Task,
    read_pdf,
    same,
    write_csv,
    write_pdf,
    write_text,
)

sys.path.insert(0, str(Path(__file__).parent))
from checks import files_turn, table_turn, write_files


class FetchTariff(Task):
    tags = "en easy web"
    request = "download {url}/docs/tariff.pdf and save it as courier_rates.pdf"

    def site(self):
        write_pdf("docs/tariff.pdf", ["Parcels from 4.20"])

    def check(self):
        same(read_pdf("courier_rates.pdf"), ["Parcels from 4.20"])

    def solve(self):
        write_pdf("courier_rates.pdf", ["Parcels from 4.20"])


class ShuttleTimetable(Task):
    tags = "zh medium web serial condition"
    rows = (
        ("线路", "站点", "余座"),
        ("东线", "银杏路", 4),
        ("西线", "滨江站", 0),
        ("北线", "科技园", 11),
    )

    def site(self):
        head = "".join(f"<th>{cell}</th>" for cell in self.rows[0])
        body = "".join(
            f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in self.rows[1:]
        )
        write_text(
            "bus.html", f'<meta charset="utf-8"><h1>班车</h1><table><tr>{head}</tr>{body}</table>'
        )

    def turns(self):
        request = "{url}/bus.html 上有个班车表格，把余座大于0的行存到 班车.xlsx，列保持原样"
        return [table_turn(request, "班车.xlsx", [self.rows[0], self.rows[1], self.rows[3]])]


class SafetySheets(Task):
    tags = "en medium web loop"

    def site(self):
        write_files({f"sds/{code}.txt": f"Safety sheet {code}" for code in ("c10", "c22", "c31")})

    def given(self):
        write_csv(
            "chemicals.csv",
            [
                ("Product", "Link"),
                ("Bleach", f"{self.url}/sds/c22.txt"),
                ("Floor wax", f"{self.url}/sds/c10.txt"),
            ],
        )

    def turns(self):
        request = (
            "The inspector wants local copies of our safety sheets. Download each Link in "
            "chemicals.csv into the sheets folder, named <Product>.txt."
        )
        return [
            files_turn(
                request,
                {},
                {
                    "sheets/Bleach.txt": "Safety sheet c22",
                    "sheets/Floor wax.txt": "Safety sheet c10",
                },
            )
        ]


class SupplierStock(Task):
    tags = "en hard web loop condition"

    def site(self):
        for code, stock in (("T1", 3), ("T2", 50), ("T3", 0), ("T4", 8)):
            write_text(f"parts/{code}.json", json.dumps({"code": code, "available": stock}))

    def given(self):
        write_csv("needed.csv", [("Code", "Qty"), ("T1", 10), ("T2", 20), ("T3", 1), ("T4", 8)])

    def turns(self):
        request = (
            "For each Code in needed.csv the supplier has a page {url}/parts/<Code>.json with a "
            'field "available". Tell me which ones they can\'t supply in full: short.csv with '
            "Code, Qty and Available, only where available is less than our Qty."
        )
        return [
            table_turn(
                request, "short.csv", [("Code", "Qty", "Available"), ("T1", 10, 3), ("T3", 1, 0)]
            )
        ]
