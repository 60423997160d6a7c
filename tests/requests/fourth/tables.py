import json
from datetime import date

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


class MembersWithoutEmail(RowsTask):
    tags = "en tables serial easy"
    request = (
        "Who in members.csv has nothing in the email column? They'll need a paper newsletter. "
        "Their rows go in by_post.csv"
    )
    header = ("name", "email", "address")
    rows = (
        ("Robin", "robin@example.com", "1 Sample Street"),
        ("Sam", "", "Flat 2, Example House"),
        ("Kit", "kit@example.com", ""),
        ("Zoë", "", "9 Placeholder Road"),
        ("Alex", "alex@example.com", "4 Sample Street"),
    )

    def given(self):
        write_csv("members.csv", [self.header, *self.rows])

    def expected(self):
        return {"by_post.csv": [self.header, *(row for row in self.rows if not row[1])]}


class RotaWithoutPay(RowsTask):
    tags = "en tables serial easy"
    request = (
        "rota.xlsx is going on the noticeboard so the Wage and Notes columns have to come out. "
        "Save as rota_public.xlsx, the rest as it is"
    )
    ordered = True
    column_order = True
    rows = (
        ("Sam", 12.5, "Monday", "new", 8),
        ("Jo", 14, "Monday", "", 4.5),
        ("Lee", 12.5, "Friday", "asked for more hours", 6),
    )

    def table(self):
        return [("Name", "Wage", "Day", "Notes", "Hours"), *self.rows]

    def given(self):
        write_xlsx("rota.xlsx", Rota=self.table())

    def expected(self):
        return {"rota_public.xlsx": [row[::2] for row in self.table()]}


class TrailsAsJson(Task):
    tags = "en tables serial easy"
    request = "trails.csv to trails.json: an array with an object per row, km as a number"
    header = ("name", "grade", "km")
    rows = (("Ridge, north side", "hard", 12.5), ('The "Loop"', "easy", 3), ("Côte", "easy", 0.8))

    def given(self):
        write_csv("trails.csv", [self.header, *self.rows])

    def expected(self):
        return [dict(zip(self.header, row)) for row in self.rows]

    def check(self):
        inputs_kept(self)
        same(json.loads(read_text("trails.json")), self.expected())

    def solve(self):
        write_text("trails.json", json.dumps(self.expected()))


class BelowSafetyStock(RowsTask):
    tags = "zh tables serial easy"
    request = "药品.xlsx 里哪些的库存比安全库存还少？整行挑出来给我，存 补货.xlsx"
    header = ("名称", "库存", "安全库存")
    rows = (("纱布", 9, 20), ("棉签", 100, 30), ("碘伏", 15, 15), ("口罩", 0, 200), ("胶带", 8, 10))

    def given(self):
        write_xlsx("药品.xlsx", 药房=[self.header, *self.rows])

    def expected(self):
        return {"补货.xlsx": [self.header, *(row for row in self.rows if row[1] < row[2])]}


class FastestRunners(RowsTask):
    tags = "zh tables serial easy"
    request = "运动会要发奖，从 百米.csv 里取用时最短的三个人，快的在前，列不变，写到 领奖.csv"
    ordered = True
    header = ("姓名", "单位", "用时")
    rows = (
        ("张三", "一车间", 13.2),
        ("李四", "二车间", 11.85),
        ("王五", "后勤", 15),
        ("赵六", "一车间", 9.98),
        ("孙七", "后勤", 12.4),
    )

    def given(self):
        write_csv("百米.csv", [self.header, *self.rows])

    def expected(self):
        return {"领奖.csv": [self.header, *sorted(self.rows, key=lambda row: row[2])[:3]]}


class TakingsPerShop(RowsTask):
    tags = "zh tables loop medium"
    request = (
        "门店流水 里每家店一个 Excel，文件名就是店名。把每家的“实收”加个总，汇到 各店实收.xlsx，"
        "一家一行，两列：门店（不带 .xlsx）、实收合计。"
    )
    shops = (("东门店", (128.5, 60, 60)), ("车站店", (999,)), ("大学城店", (35.2, -10, 410)))

    def given(self):
        for shop, amounts in self.shops:
            rows = [(f"D{n}", amount + 5, amount) for n, amount in enumerate(amounts, 1)]
            write_xlsx(f"门店流水/{shop}.xlsx", 流水=[("单号", "应收", "实收"), *rows])

    def expected(self):
        rows = [(shop, round(sum(amounts), 2)) for shop, amounts in self.shops]
        return {"各店实收.xlsx": [("门店", "实收合计"), *rows]}


class CleanSensorFiles(RowsTask):
    tags = "en tables loop medium"
    request = (
        "Our loggers write -999 in the temp column when they glitch. For each CSV in loggers, "
        "throw out those rows and write what's left, in the same order, to a file of the same "
        "name in cleaned."
    )
    ordered = True
    header = ("reading", "temp", "battery")
    loggers = (
        ("barn.csv", ((1, 4.5, 90), (2, -999, 90), (3, -2.5, 89))),
        ("cold room.csv", ((1, -999, 40), (2, 0, -999), (3, -999, 39), (4, -18, 38))),
        ("shed.csv", ((1, 11, 75), (2, 12.25, 75))),
    )

    def given(self):
        for name, rows in self.loggers:
            write_csv(f"loggers/{name}", [self.header, *rows])

    def expected(self):
        return {
            f"cleaned/{name}": [self.header, *(row for row in rows if row[1] != -999)]
            for name, rows in self.loggers
        }


class AverageRatings(RowsTask):
    tags = "en tables serial medium"
    request = (
        "Work out each workshop's average rating from feedback.csv, to one decimal place. A blank "
        "rating means they didn't answer, it's not a zero. Best workshop first, in ratings.csv, "
        "with the workshop column and the average and that's it."
    )
    ordered = True
    any_name = "average"
    rows = (
        ("Pottery", 4),
        ("Weaving", 5),
        ("Pottery", 3),
        ("Baking", 2),
        ("Weaving", ""),
        ("Pottery", 4),
        ("Weaving", 4),
        ("Baking", 4),
        ("Weaving", 4),
    )

    def given(self):
        write_csv("feedback.csv", [("workshop", "rating"), *self.rows])

    def expected(self):
        rows = [("Weaving", 4.3), ("Pottery", 3.7), ("Baking", 3)]
        return {"ratings.csv": [("workshop", "average"), *rows]}


class MaskWinnersNumbers(RowsTask):
    tags = "zh tables serial hard"
    request = (
        "中奖名单.csv 要公示，手机号得打码：留前三位和后四位，中间换成 ****。有的号码里夹着空格或者"
        "横杠，先去掉再打码。会员号原样保留，前面的 0 不能丢，顺序也别变。存成 公示.xlsx。"
    )
    ordered = True
    header = ("会员号", "手机号", "奖品")
    rows = (
        ("000731", "10000001234", "电饭煲"),
        ("120045", "100 0000 5678", "雨伞"),
        ("008800", "101-0000-0009", "保温杯"),
        ("000002", " 10200000420 ", "雨伞"),
    )

    def given(self):
        write_csv("中奖名单.csv", [self.header, *self.rows], encoding="gbk")

    def expected(self):
        rows = [(m, f"{p.strip()[:3]}****{p.strip()[-4:]}", prize) for m, p, prize in self.rows]
        return {"公示.xlsx": [self.header, *rows]}


class WhoHasNotPaid(RowsTask):
    tags = "zh tables serial hard"
    request = (
        "物业费.xlsx 有“应缴”和“已缴”两个工作表，靠房号对应。有的人分几次交，有的一次都没交过。"
        "帮我算算每户还差多少，交清的和多交的不用列，欠得多的在上面，存 催缴.xlsx，"
        "只要 房号、欠费 两列。"
    )
    ordered = True
    due = (("A101", 1800), ("A102", 2400), ("B201", 1500), ("B202", 960.5), ("C301", 1200))
    paid = (("A102", 1000), ("A101", 900), ("B201", 1600), ("A101", 900), ("A102", 350.5))

    def given(self):
        header = ("房号", "金额")
        write_xlsx("物业费.xlsx", 应缴=[header, *self.due], 已缴=[header, *self.paid])

    def expected(self):
        owed = totals([*self.due, *((flat, -amount) for flat, amount in self.paid)])
        return {"催缴.xlsx": [("房号", "欠费"), *(row for row in owed if row[1] > 0)]}


class DonationsPerMonth(RowsTask):
    tags = "en tables serial hard"
    request = (
        "donations.csv comes from our payment provider, with US dates (month/day/year) and amounts "
        "like $1,250.00. The treasurer wants monthly.csv: month (written 2024-01) and total as a "
        "plain number, oldest month first. Only months that had donations."
    )
    ordered = True
    rows = (
        ("2/1/2024", "Robin", "$1,250.00"),
        ("12/31/2023", "Sam", "$20.00"),
        ("1/2/2024", "Kit", "$7.50"),
        ("02/29/2024", "Jo", "$99.99"),
        ("1/15/2024", "Lee", "$300.00"),
        ("12/3/2024", "Sam", "$45.00"),
    )

    def given(self):
        write_csv("donations.csv", [("Date", "Donor", "Amount"), *self.rows], "utf-8-sig")

    def expected(self):
        rows = [("2023-12", 20), ("2024-01", 307.5), ("2024-02", 1349.99), ("2024-12", 45)]
        return {"monthly.csv": [("month", "total"), *rows]}


class HonourOptOuts(RowsTask):
    tags = "en tables serial hard"
    request = (
        "Anyone listed in optouts.txt (one address per line) must come off audience.csv before "
        "we send. People type their addresses any old way, so capitals and stray spaces around "
        "them shouldn't matter when comparing. The rows that stay go to send.csv unchanged."
    )
    header = ("Email", "Name", "Zip")
    rows = (
        ("Robin@Example.com", "Robin", "02101"),
        ("JoAnn@example.com", "Jo Ann", "00501"),
        ("ann@example.com", "Ann", "10001"),
        (" kit@example.com", "Kit", "07001"),
        ("lee@example.com", "Lee, Jr.", "01002"),
    )

    def given(self):
        write_csv("audience.csv", [self.header, *self.rows], "utf-8-sig")
        write_text(
            "optouts.txt",
            "robin@example.com\r\nANN@example.com \r\n\r\nkit@example.com\r\nmax@example.com\r\n",
        )

    def expected(self):
        return {"send.csv": [self.header, self.rows[1], self.rows[4]]}


class LatestServiceOfEachVan(RowsTask):
    tags = "en tables serial hard"
    request = (
        'The "Log" tab of fleet.xlsx has a row for every garage visit, in no particular order. I '
        "need only each van's most recent visit, all three columns, as last_service.csv sorted by "
        "Van. Dates as YYYY-MM-DD please."
    )
    ordered = True
    header = ("Van", "Date", "Mileage")
    rows = (
        ("V2", "2024-02-10", 41000),
        ("V1", "2024-11-03", 88200),
        ("V3", "2023-06-30", 9500),
        ("V1", "2023-12-24", 70150),
        ("V2", "2024-10-01", 52300),
        ("V2", "2024-09-28", 52210),
    )

    def given(self):
        rows = [(van, date.fromisoformat(day), miles) for van, day, miles in self.rows]
        write_xlsx("fleet.xlsx", Vans=[("Van", "Colour"), ("V1", "red")], Log=[self.header, *rows])

    def expected(self):
        latest = {row[0]: row for row in sorted(self.rows)}
        return {"last_service.csv": [self.header, *latest.values()]}


class FlattenShopOrders(RowsTask):
    tags = "en tables serial hard"
    request = (
        'The shop exports export.json: a list under "orders", each with an id, a customer (who has '
        "a name) and a list of items with sku and qty. The warehouse wants picking.csv with a row "
        "per item and the columns id, name, sku, qty in that order. Orders with no items don't "
        "appear. SKUs must stay exactly as they are."
    )
    column_order = True
    orders = (
        ("W-1", "Nuts, Bolts & Co", (("00417", 2), ("12E3", 1))),
        ("W-2", "Birch Cafe", ()),
        ("W-3", "Zoë Sample", (("00417", 10),)),
    )

    def given(self):
        orders = [
            {
                "id": order,
                "customer": {"id": 7, "name": name},
                "items": [{"sku": sku, "qty": qty, "price": 4.5} for sku, qty in items],
            }
            for order, name, items in self.orders
        ]
        write_text("export.json", json.dumps({"shop": "Example", "orders": orders}, indent=2))

    def expected(self):
        rows = [(order, name, *item) for order, name, items in self.orders for item in items]
        return {"picking.csv": [("id", "name", "sku", "qty"), *rows]}
