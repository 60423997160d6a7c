import json
from datetime import date, datetime

from kit import Task, read_text, same, write_csv, write_text, write_xlsx
from tasks.common import inputs_kept, only, same_table, totals, write_table


class RowsTask(Task):
    """`expected` maps each output path to its rows; the attributes are those of `same_table`."""

    ordered = False
    column_order = False
    any_name = None

    def check(self):
        inputs_kept(self)
        only(self.expected())
        for path, rows in self.expected().items():
            same_table(path, rows, self.ordered, self.column_order, self.any_name)

    def solve(self):
        for path, rows in self.expected().items():
            write_table(path, rows)


class MissingPostcodes(RowsTask):
    tags = "en tables serial easy"
    request = "who in members.csv has nothing in the postcode column? put their rows in chase.csv"
    header = ("member", "street", "postcode", "notes")
    rows = (
        ("Robin", "4 Mill Lane", "ZZ1 4AB", ""),
        ("Sam", "Flat 2, The Quay", "", "moved in May"),
        ("Kit", "", "ZZ3 9CD", "treasurer"),
        ("Alex", '"Rose Cottage"', "", ""),
        ("Jo", "18 High Street", "ZZ2 7EF", ""),
    )

    def given(self):
        write_csv("members.csv", [self.header, *self.rows])

    def expected(self):
        return {"chase.csv": [self.header, *(row for row in self.rows if not row[2])]}


class HideOurMargins(RowsTask):
    tags = "en tables serial easy"
    request = (
        "A customer asked for our range, but range.xlsx shows what we pay. Make range_public.xlsx "
        "without the Cost and Supplier columns, everything else as it is."
    )
    column_order = True
    rows = (
        ("Item", "Cost", "Price", "Supplier", "Delivery cost"),
        ("Oak shelf", 21, 48.5, "Maple Supplies", 6),
        ("Hook, brass", 0.8, 3, "Nuts, Bolts & Co", 0),
        ("Stool", 34.25, 79, "Maple Supplies", 12.5),
    )

    def given(self):
        write_xlsx("range.xlsx", Range=self.rows)

    def expected(self):
        return {"range_public.xlsx": [row[::2] for row in self.rows]}


class StopsAsJson(Task):
    tags = "en tables serial easy"
    request = "stops.csv -> stops.json pls, an array with one object per row, headers as the keys"
    header = ("stop", "line", "note")
    rows = (
        ("Market Square", "Red", "lift, no stairs"),
        ("Café Corner", "Blue", 'signed "North exit"'),
        ("Harbour", "Red", "last stop"),
    )

    def given(self):
        write_csv("stops.csv", [self.header, *self.rows])

    def expected(self):
        return [dict(zip(self.header, row)) for row in self.rows]

    def check(self):
        inputs_kept(self)
        same(json.loads(read_text("stops.json")), self.expected())

    def solve(self):
        write_text("stops.json", json.dumps(self.expected()))


class RunningLow(RowsTask):
    tags = "zh tables serial easy"
    request = "药品.xlsx 里现有数量比安全库存少的，挑出来存成 补货.xlsx，列不变"
    header = ("药品", "现有数量", "安全库存")
    rows = (("创可贴", 9, 50), ("碘伏", 20, 20), ("纱布", 120, 30), ("体温计", 0, 5), ("棉签", 35, 8))

    def given(self):
        write_xlsx("药品.xlsx", 药柜=[self.header, *self.rows])

    def expected(self):
        return {"补货.xlsx": [self.header, *(row for row in self.rows if row[1] < row[2])]}


class WaterUsed(RowsTask):
    tags = "zh tables serial easy"
    request = "抄表.csv 用本月读数减上月读数，得出每户用了多少水，加在最后一列，另存 用水量.csv"
    any_name = "用水量"
    column_order = True
    header = ("户号", "上月读数", "本月读数")
    rows = (("甲101", 98, 112), ("甲102", 1204.5, 1221), ("乙201", 360, 360), ("乙202", 7, 15.5))

    def given(self):
        write_csv("抄表.csv", [self.header, *self.rows])

    def expected(self):
        return {"用水量.csv": [(*self.header, "用水量"), *((*r, r[2] - r[1]) for r in self.rows)]}


class OneLinePerShop(RowsTask):
    tags = "zh tables loop medium"
    request = (
        "门店流水 文件夹里一家店一个 xlsx，麻烦把每家的“实收”加起来，汇总成 门店对比.xlsx，"
        "一家一行，两列：门店、实收合计。门店就写文件名，不带后缀。"
    )
    shops = (
        ("东街店", (("周一", 1300, 1250.5), ("周二", 980, 980))),
        ("车站店", (("周一", 640, 600), ("周二", 640, 600), ("周三", 90, 88.25))),
        ("湖滨二店", (("周三", 2100, 2045),)),
    )

    def given(self):
        for shop, rows in self.shops:
            write_xlsx(f"门店流水/{shop}.xlsx", 流水=[("日期", "应收", "实收"), *rows])

    def expected(self):
        sums = totals((shop, row[2]) for shop, rows in self.shops for row in rows)
        return {"门店对比.xlsx": [("门店", "实收合计"), *sums]}


class SheetForEachDriver(RowsTask):
    tags = "en tables loop medium"
    request = (
        "Each driver should get their own bit of drops.csv, like routes/Sam.csv, with the header "
        "and just their rows. Put the rows in order of the stop column, 1 first."
    )
    ordered = True
    header = ("driver", "stop", "address")
    rows = (
        ("Sam", 10, "4 Mill Lane"),
        ("Jo", 2, "Unit 3, The Quay"),
        ("Sam", 2, "18 High Street"),
        ("Sam B", 1, "Rose Cottage"),
        ("Jo", 1, "7 Park Row"),
        ("Sam", 1, "The Old Forge"),
    )

    def given(self):
        write_csv("drops.csv", [self.header, *self.rows])

    def expected(self):
        tables = {}
        for row in sorted(self.rows, key=lambda row: row[1]):
            tables.setdefault(f"routes/{row[0]}.csv", [self.header]).append(row)
        return tables


class WorkshopRatings(RowsTask):
    tags = "en tables serial medium"
    request = (
        "How did each workshop do? Average the rating per workshop in feedback.csv, skipping "
        "people who left it blank, rounded to 1 decimal. Best first in ratings.csv, just the "
        "workshop column and the average."
    )
    ordered = True
    any_name = "average"
    rows = (
        ("weaving", 7, "fine"),
        ("pottery", 10, ""),
        ("printing", 9, "messy, but fun"),
        ("pottery", "", "missed it"),
        ("weaving", 8, ""),
        ("printing", 8, ""),
        ("pottery", 10, "more please"),
        ("weaving", 7, ""),
        ("printing", 9, ""),
    )

    def given(self):
        write_csv("feedback.csv", [("workshop", "rating", "comment"), *self.rows])

    def expected(self):
        rows = (("pottery", 10), ("printing", 8.7), ("weaving", 7.3))
        return {"ratings.csv": [("workshop", "average"), *rows]}


class WhoHasNotPaid(RowsTask):
    tags = "zh tables serial hard"
    request = (
        "学员名册.xlsx 是全部学员，缴费记录.csv 是收费系统导出的。按学号对一下，把还没有缴费记录的"
        "人存成 未缴费.xlsx，列跟名册一样。有重名的，别按姓名对；学号前面的0要留着。"
    )
    header = ("学号", "姓名", "班级")
    rows = (
        ("00107", "张三", "书法班"),
        ("00112", "李四", "围棋班"),
        ("00230", "张三", "围棋班"),
        ("01005", "王五", "书法班"),
        ("10018", "赵六", "国画班"),
    )
    paid = (("00107", "张三", 800), ("10018", "赵六", 400), ("00112", "李四", 950), ("10018", "赵六", 400))

    def given(self):
        write_xlsx("学员名册.xlsx", 名册=[self.header, *self.rows])
        write_csv("缴费记录.csv", [("学号", "缴费人", "金额"), *self.paid], encoding="gbk")

    def expected(self):
        paid = {row[0] for row in self.paid}
        return {"未缴费.xlsx": [self.header, *(row for row in self.rows if row[0] not in paid)]}


class BlankFloorCells(RowsTask):
    tags = "zh tables serial hard"
    request = (
        "行政给的 资产盘点.xlsx，“楼层”那列只在每层的第一行写了，下面空着的都算同一层。"
        "帮我算每层一共多少件，做成 楼层统计.xlsx，“楼层”“数量合计”两列。"
        "原表最后那行“总计”别算进去。"
    )
    rows = (
        ("一楼", "办公桌", 12),
        (None, "椅子", 30),
        (None, "打印机", 2),
        ("二楼", "椅子", 18),
        ("三楼", "文件柜", 6),
        (None, "投影仪", 1),
        ("总计", None, 69),
    )

    def given(self):
        write_xlsx("资产盘点.xlsx", 盘点=[("楼层", "资产名称", "数量"), *self.rows])

    def expected(self):
        return {"楼层统计.xlsx": [("楼层", "数量合计"), ("一楼", 44), ("二楼", 18), ("三楼", 7)]}


class PledgesWithDollarSigns(RowsTask):
    tags = "en tables serial hard"
    request = (
        'The fundraising site gave me "Pledges (final).csv" with amounts like $1,250.00. I need '
        "the pledges of $500 and up in major.xlsx, largest first, same columns. Amount has to be a "
        "real number so that Excel can add it up."
    )
    ordered = True
    header = ("Donor", "Amount", "Fund")
    rows = (
        ("Birch Cafe", 900, "Roof"),
        ("Nuts, Bolts & Co", 1250, "Library"),
        ("Robin", 75.5, "Roof"),
        ("Harbour Books", 500, "Library"),
        ("Maple Garage", 10400.75, "Roof"),
        ("Kit", 499.99, "Garden"),
    )

    def given(self):
        rows = [(donor, f"${amount:,.2f}", fund) for donor, amount, fund in self.rows]
        write_csv("Pledges (final).csv", [self.header, *rows], "utf-8-sig")

    def expected(self):
        major = sorted((row for row in self.rows if row[1] >= 500), key=lambda row: -row[1])
        return {"major.xlsx": [self.header, *major]}


class MilesPerMonth(RowsTask):
    tags = "en tables serial hard"
    request = (
        "For my tax return I need the Miles added up per month from the Trips sheet of van.xlsx. "
        "Write mileage.csv with the columns month and miles, months like 2024-01, oldest first."
    )
    ordered = True
    rows = (
        ("2024-02-01", "Depot", 18),
        ("2023-12-31 22:15", "Airport", 64.5),
        ("2024-01-09", "Market", 7),
        ("2024-12-03", "Depot", 18),
        ("2024-01-31 18:00", "Coast", 120.25),
        ("2024-02-29", "Market", 7),
    )

    def given(self):
        rows = [(datetime.fromisoformat(day), place, miles) for day, place, miles in self.rows]
        servicing = [("Date", "Miles"), (date(2024, 1, 15), 48200)]
        write_xlsx("van.xlsx", Servicing=servicing, Trips=[("Date", "To", "Miles"), *rows])

    def expected(self):
        months = totals((day[:7], miles) for day, _, miles in self.rows)
        return {"mileage.csv": [("month", "miles"), *sorted(months)]}


class ChangedPrices(RowsTask):
    tags = "en tables serial hard"
    request = (
        "What did the supplier change? Compare spring.csv and autumn.csv by part_no and list the "
        "parts whose price is different in changes.csv, columns part_no, old_price, new_price. "
        "Ignore parts that are only in one of them. Part numbers must stay exactly as they are, "
        "zeros and all."
    )
    spring = (
        ("00310", "Hinge", "4.50"),
        ("0075", "Bolt, M6", "0.20"),
        ("1200", "Latch", "12.00"),
        ("0008", "Washer", "0.05"),
        ("4410", "Handle", "9.99"),
    )
    autumn = (
        ("4410", "Handle", "8.75"),
        ("0075", "Bolt, M6", "0.25"),
        ("00310", "Hinge", "4.50"),
        ("0991", "Bracket", "3.10"),
        ("1200", "Gate latch", "12.00"),
    )

    def given(self):
        write_csv("spring.csv", [("part_no", "name", "price"), *self.spring], "utf-8-sig")
        write_csv("autumn.csv", [("part_no", "name", "price"), *self.autumn])

    def expected(self):
        rows = (("0075", 0.2, 0.25), ("4410", 9.99, 8.75))
        return {"changes.csv": [("part_no", "old_price", "new_price"), *rows]}


class LatestInspection(RowsTask):
    tags = "en tables serial hard"
    request = (
        "inspections.csv has every check we've done on each lift, in no particular order. I only "
        "want the most recent row per lift, in latest.csv. Dates are day/month/year, leave them so."
    )
    header = ("lift", "date", "result")
    rows = (
        ("East", "28/11/2023", "fail"),
        ("West", "03/10/2024", "pass"),
        ("East", "05/02/2024", "pass"),
        ("Goods", "17/06/2024", "pass, with notes"),
        ("West", "10/03/2024", "fail"),
        ("East", "19/01/2024", "fail"),
    )

    def given(self):
        write_csv("inspections.csv", [self.header, *self.rows])

    def expected(self):
        latest = {r[0]: r for r in sorted(self.rows, key=lambda r: r[1].split("/")[::-1])}
        return {"latest.csv": [self.header, *latest.values()]}
