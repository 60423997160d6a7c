import json

import openpyxl
from kit import Task, read_table, read_text, same, write_csv, write_text, write_xlsx
from tasks.common import inputs_kept, number, same_items
from tasks.tables import TableTask


class JoinAddressParts(TableTask):
    tags = "en tables serial easy"
    request = (
        "The label machine reads a single column. From members.csv make labels.csv with only a "
        'column called label, in the form "street, town postcode".'
    )
    rows = (("1 Example Row", "Northam", "01234"), ("Flat 2, Sample Court", "Westby", "98001"))

    def given(self):
        write_csv("members.csv", [("street", "town", "postcode"), *self.rows])

    def expected(self):
        return {"labels.csv": [("label",), *((f"{s}, {t} {p}",) for s, t, p in self.rows)]}


class GlossaryAsLookup(Task):
    tags = "en tables serial easy"
    request = (
        "glossary.csv to glossary.json as one object, term as the key and meaning as the value"
    )
    rows = (("aft", "rear"), ("lee", 'the "sheltered" side, downwind'), ("à quai", "moored"))

    def given(self):
        write_csv("glossary.csv", [("term", "meaning"), *self.rows])

    def check(self):
        inputs_kept(self)
        same(json.loads(read_text("glossary.json")), dict(self.rows))

    def solve(self):
        write_text("glossary.json", json.dumps(dict(self.rows)))


class WalkTheAisles(TableTask):
    tags = "en tables serial easy"
    request = (
        "so I only walk the warehouse once: order picklist.csv by aisle, and within an aisle by "
        "shelf, both going up. route.csv"
    )
    ordered = True
    header = ("aisle", "shelf", "item")
    rows = ((10, 1, "tape"), (2, 11, "glue"), (2, 3, "twine"), (1, 7, "tacks"), (10, 0, "card"))

    def given(self):
        write_csv("picklist.csv", [self.header, *self.rows])

    def expected(self):
        return {"route.csv": [self.header, *sorted(self.rows)]}


class TransposeSpecs(TableTask):
    tags = "zh tables serial easy"
    request = "参数对比.csv横着看太累，行列互换一下，存成参数对比_竖.csv"
    ordered = True
    column_order = True
    rows = (("型号", "甲款", "乙款", "丙款"), ("颜色", "白", "灰", "黑"), ("能效", "一级", "", "二级"))

    def given(self):
        write_csv("参数对比.csv", self.rows)

    def expected(self):
        return {"参数对比_竖.csv": list(zip(*self.rows))}


class RiderRatings(TableTask):
    tags = "zh tables serial easy"
    request = "麻烦出个 骑手评分.csv，列是骑手、平均分（四舍五入到一位小数），数据用 评价.csv 的“星级”算"

    def given(self):
        rows = [("张三", 5), ("李四", 3), ("张三", 4), ("王五", 2), ("张三", 5), ("李四", 4)]
        write_csv("评价.csv", [("骑手", "星级"), *rows])

    def expected(self):
        return {"骑手评分.csv": [("骑手", "平均分"), ("张三", 4.7), ("李四", 3.5), ("王五", 2)]}


class BatchesForUpload(TableTask):
    tags = "zh tables loop medium"
    request = (
        "平台一次最多导入50条，兑换码.csv 得切开。按原顺序每50条一份，表头每份都要有（不算在50条里），"
        "叫 分批/第1批.csv、分批/第2批.csv……"
    )
    ordered = True
    column_order = True
    header = ("兑换码", "面值")
    rows = tuple((f"{n * 37 % 1000:06}", 10 + n % 3) for n in range(1, 114))

    def given(self):
        write_csv("兑换码.csv", [self.header, *self.rows])

    def expected(self):
        return {
            f"分批/第{n}批.csv": [self.header, *self.rows[start:start + 50]]
            for n, start in enumerate((0, 50, 100), 1)
        }


class TabPerAllotment(Task):
    tags = "en tables loop medium"
    request = (
        "The committee would rather get one attachment. Could the CSVs in plots become a single "
        "harvest.xlsx, a tab each, the tab named after the file (no .csv) and no other tabs?"
    )
    plots = (
        ("east", [["crop", "kg"], ["beans", "4.5"], ["kale, curly", "2"]]),
        ("by the gate", [["crop", "kg", "grower"], ["plums", "31", "Zoë"]]),
        ("west", [["crop", "kg"], ["onions", "12"]]),
    )

    def given(self):
        for name, rows in self.plots:
            write_csv(f"plots/{name}.csv", rows)

    def check(self):
        inputs_kept(self)
        same_items(openpyxl.load_workbook("harvest.xlsx").sheetnames, list(dict(self.plots)))
        for name, rows in self.plots:
            same(read_table("harvest.xlsx", name), rows)

    def solve(self):
        write_xlsx("harvest.xlsx", **dict(self.plots))


class PostageBands(TableTask):
    tags = "en tables serial medium"
    request = (
        "Postage goes by the grams column in outgoing.csv: up to and including 100 is letter, up "
        "to and including 2000 is small, heavier is large. Anything with fragile = yes goes as "
        "courier whatever it weighs. Add that as a band column, write to banded.csv"
    )
    rows = (
        ("ref", "grams", "fragile", "band"),
        ("P1", 100, "no", "letter"),
        ("P2", 100.5, "no", "small"),
        ("P3", 30, "yes", "courier"),
        ("P4", 2000, "", "small"),
        ("P5", 11000, "no", "large"),
        ("P6", 2500, "yes", "courier"),
        ("P7", 9, "no", "letter"),
    )

    def given(self):
        write_csv("outgoing.csv", [row[:3] for row in self.rows])

    def expected(self):
        return {"banded.csv": self.rows}


class DecodeBatchNumbers(TableTask):
    tags = "zh tables serial hard"
    request = (
        "入库.xlsx 的批号是有规律的：第4到11位是生产日期，最后一位单数是白班、双数是夜班。帮我在后面补"
        "“生产日期”（写成 2024-01-09 这样）和“班次”两列，输出 入库_解析.csv，批号一位都不能变。"
    )
    column_order = True
    rows = (
        ("品名", "批号", "生产日期", "班次"),
        ("酱油", "001202401090000017", "2024-01-09", "白班"),
        ("米醋", "310202312310000450", "2023-12-31", "夜班"),
        ("料酒", "027202410050009998", "2024-10-05", "夜班"),
        ("蚝油", "999202402290001233", "2024-02-29", "白班"),
    )

    def given(self):
        write_xlsx("入库.xlsx", 入库=[row[:2] for row in self.rows])

    def expected(self):
        return {"入库_解析.csv": self.rows}


class UnpivotTheRoster(TableTask):
    tags = "zh tables serial hard"
    request = (
        "课时.csv是宽表，第一列老师，后面一个月一列。系统要的是一行一条：老师、月份、课时，月份就用原来的"
        "列名。空格子不生成记录，但填了0的要保留。给我课时_导入.xlsx，课时得是数值。"
    )
    header = ("老师", "9月", "10月", "11月")
    rows = (("张三", 12, "", 8.5), ("李四", 0, 20, ""), ("王五", "", "", ""))

    def given(self):
        write_csv("课时.csv", [self.header, *self.rows], "gbk")

    def expected(self):
        rows = [
            (row[0], month, hours)
            for row in self.rows
            for month, hours in zip(self.header[1:], row[1:])
            if hours != ""
        ]
        return {"课时_导入.xlsx": [("老师", "月份", "课时"), *rows]}


class PettyCashBalance(TableTask):
    tags = "en tables serial hard"
    request = (
        "The tin had 50 in it to begin with. petty.csv has what went in and out (columns in and "
        "out, the unused one is left empty), newest at the top. I want tin.csv oldest first with "
        "the same columns and a balance column showing what was in the tin after each line. No "
        "extra row for the opening amount."
    )
    header = ("date", "in", "out")
    rows = (
        ("2024-05-01", "", 12.1, 37.9),
        ("2024-05-03", 20, "", 57.9),
        ("2024-05-10", "", 57.9, 0),
        ("2024-06-02", 2.3, "", 2.3),
        ("2024-06-04", 100, "", 102.3),
    )

    def given(self):
        write_csv("petty.csv", [self.header, *(row[:3] for row in reversed(self.rows))])

    def expected(self):
        return {"tin.csv": [(*self.header, "balance"), *self.rows]}

    def check(self):
        """Columns that mix numbers and blanks compare by value too."""
        inputs_kept(self)
        header, *rows = read_table("tin.csv")
        wanted = (*self.header, "balance")
        same_items(header, wanted)
        actual = [tuple(number(row[header.index(name)]) for name in wanted) for row in rows]
        same_items(actual, self.rows, ordered=True)


class WhatWentUpOrDown(TableTask):
    tags = "en tables serial hard"
    request = (
        "Our wholesaler never tells us what's changed. Match old.csv against new.xlsx on sku and "
        "give me changes.csv (sku, old_price, new_price) for just the ones whose price is really "
        "different; 4.50 and 4.5 are the same. Ignore products that are only on one list."
    )

    def given(self):
        old = [("010", "4.50"), ("10", "3.00"), ("A-7", "12.00"), ("B-2", "8.25"), ("C-1", "1.00")]
        write_csv("old.csv", [("sku", "price"), *old], "utf-8-sig")
        now = [(7.99, "B-2"), (12, "A-7"), (3.2, "10"), (4.5, "010"), (6, "D-9")]
        write_xlsx("new.xlsx", Prices=[("price", "sku"), *now])

    def expected(self):
        rows = [("10", 3, 3.2), ("B-2", 8.25, 7.99)]
        return {"changes.csv": [("sku", "old_price", "new_price"), *rows]}


class BarStaffHours(TableTask):
    tags = "en tables serial hard"
    request = (
        "Payroll time. clock.csv has name, start and end as 24h times, and late shifts finish "
        "after midnight. Knock 30 minutes off any shift longer than 6 hours, then total per "
        "person in hours.csv: name, hours (as a decimal, 7.25 not 7:15)."
    )

    def given(self):
        rows = [
            ("Robin", "18:00", "01:30"),
            ("Sam", "9:00", "15:00"),
            ("Robin", "12:15", "16:00"),
            ("Kit", "22:45", "00:00"),
            ("Sam", "10:00", "16:15"),
        ]
        write_csv("clock.csv", [("name", "start", "end"), *rows])

    def expected(self):
        return {"hours.csv": [("name", "hours"), ("Robin", 10.75), ("Sam", 11.75), ("Kit", 1.25)]}


class SolarByMonth(TableTask):
    tags = "en tables serial hard"
    request = (
        "My inverter's export, solar.csv, has three lines of blurb above the real header "
        "(Day,kWh) and a Total line at the bottom, and says n/a on days it was offline. Could I "
        "have kWh per month in by_month.csv? Columns month (like 2024-01) and kWh, in date order."
    )
    ordered = True

    def given(self):
        write_text(
            "solar.csv",
            "Example Inverter export\r\nSite: Café roof\r\nUnits: kWh, daily, rounded\r\n"
            "Day,kWh\r\n2023-12-30,1.5\r\n2023-12-31,n/a\r\n2024-01-01,2.25\r\n2024-01-17,10\r\n"
            "2024-12-01,n/a\r\n2024-12-02,0.75\r\nTotal,14.5\r\n",
            "cp1252",
        )

    def expected(self):
        rows = [("2023-12", 1.5), ("2024-01", 12.25), ("2024-12", 0.75)]
        return {"by_month.csv": [("month", "kWh"), *rows]}
