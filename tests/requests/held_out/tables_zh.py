"""Model-written requests about tables, in Chinese."""

import sys
from pathlib import Path

from kit import Task, write_csv, write_xlsx

sys.path.insert(0, str(Path(__file__).parent))
from checks import table_turn

REPAIRS = [
    ("单号", "楼栋", "类别", "费用", "状态"),
    ("W01", "一号楼", "水暖", 180, "已完成"),
    ("W02", "二号楼", "电路", 95, "待处理"),
    ("W03", "一号楼", "门窗", 1200, "已完成"),
    ("W04", "三号楼", "水暖", 260, "已取消"),
    ("W05", "二号楼", "水暖", 340, "已完成"),
    ("W06", "一号楼", "电路", 60, "待处理"),
]


class PendingRepairs(Task):
    tags = "zh easy tables"

    def given(self):
        write_xlsx("报修.xlsx", 报修=REPAIRS)

    def turns(self):
        request = "报修.xlsx里状态是待处理的挑出来，存成 待派工.xlsx"
        return [table_turn(request, "待派工.xlsx", [REPAIRS[0], REPAIRS[2], REPAIRS[6]])]


class DearestRepairs(Task):
    tags = "zh easy tables"

    def given(self):
        write_csv("报修.csv", REPAIRS, encoding="gbk")

    def turns(self):
        request = (
            "经理要看 报修.csv（老系统导出的）里费用最高的三条，从高到低，整行放到 前三.xlsx。"
        )
        rows = [REPAIRS[0], *sorted(REPAIRS[1:], key=lambda row: -row[3])[:3]]
        return [table_turn(request, "前三.xlsx", rows, ordered=True)]


class MeterUsage(Task):
    tags = "zh easy tables"
    rows = (
        ("房号", "上月读数", "本月读数"),
        ("A101", 1520, 1688),
        ("A102", 904, 904),
        ("B201", 77, 310),
    )

    def given(self):
        write_csv("抄表.csv", self.rows)

    def turns(self):
        request = "给 抄表.csv 加一列“用电量”，就是本月读数减上月读数，另存为 用电.csv"
        rows = [(*self.rows[0], "用电量"), *((*row, row[2] - row[1]) for row in self.rows[1:])]
        return [table_turn(request, "用电.csv", rows, ordered=True)]


class CostByBuilding(Task):
    tags = "zh medium tables serial revision"

    def given(self):
        write_xlsx("报修.xlsx", 报修=REPAIRS)

    def turns(self):
        path, header = "楼栋费用.xlsx", ("楼栋", "总费用")
        return [
            table_turn(
                f"按楼栋把 报修.xlsx 的费用汇总一下，两列：楼栋、总费用，存到 {path}",
                path,
                [header, ("一号楼", 1440), ("二号楼", 435), ("三号楼", 260)],
            ),
            table_turn(
                "不对，只能算状态是已完成的，没有已完成工单的楼栋就不用列了",
                path,
                [header, ("一号楼", 1380), ("二号楼", 340)],
            ),
            table_turn(
                "再加一列“单数”，写每栋完成了几单",
                path,
                [(*header, "单数"), ("一号楼", 1380, 2), ("二号楼", 340, 1)],
            ),
        ]


class TrainingSignUps(Task):
    tags = "zh medium tables serial"

    def given(self):
        write_xlsx(
            "报名/财务部.xlsx",
            名单=[("工号", "姓名", "场次"), ("0031", "林岚", "上午"), ("0107", "何川", "下午")],
        )
        write_xlsx("报名/仓储部.xlsx", 名单=[("姓名", "场次", "工号"), ("苏禾", "上午", "0008")])
        write_xlsx("报名/客服部.xlsx", 名单=[("工号", "姓名", "场次"), ("0052", "唐果", "下午")])

    def turns(self):
        request = (
            "各部门交上来的消防培训报名表都在“报名”文件夹里，列名一样，但有的列顺序不一样。"
            "麻烦合成一张 总名单.xlsx，不用加别的列，按工号从小到大排，工号前面的0别弄丢了。"
        )
        rows = [
            ("工号", "姓名", "场次"),
            ("0008", "苏禾", "上午"),
            ("0031", "林岚", "上午"),
            ("0052", "唐果", "下午"),
            ("0107", "何川", "下午"),
        ]
        return [table_turn(request, "总名单.xlsx", rows, ordered=True)]


class SupplierGrades(Task):
    tags = "zh medium tables condition"
    rows = (
        ("供应商", "得分"),
        ("青禾", 90),
        ("远帆", 89.5),
        ("大成", 70),
        ("宏野", 69),
        ("星桥", 100),
    )

    def given(self):
        write_csv("评分.csv", self.rows)

    def turns(self):
        request = (
            "评分.csv 加一列 等级：得分90及以上写优秀，70及以上写合格，其余写淘汰。结果存 评级.csv"
        )
        grades = ("等级", "优秀", "合格", "合格", "淘汰", "优秀")
        return [table_turn(request, "评级.csv", [(*row, it) for row, it in zip(self.rows, grades)])]


class OvertimePay(Task):
    tags = "zh hard tables serial condition"

    def given(self):
        write_csv(
            "加班.csv",
            [
                ("工号", "类型", "小时"),
                ("E1", "工作日", 2),
                ("E2", "周末", 8),
                ("E1", "周末", 4),
                ("E3", "工作日", 1.5),
                ("E2", "工作日", 3),
            ],
        )
        write_xlsx(
            "员工.xlsx",
            员工=[
                ("工号", "姓名", "时薪"),
                ("E1", "林岚", 40),
                ("E2", "何川", 30),
                ("E3", "苏禾", 60),
                ("E4", "唐果", 35),
            ],
        )

    def turns(self):
        request = (
            "月底要算加班费。加班.csv 是每次加班的记录，姓名和时薪按工号到 员工.xlsx 里查。"
            "类型是工作日的按时薪1.5倍，周末的2倍。每人合计一行，只要 姓名、加班费 两列，"
            "金额高的在前，没加班的不列，存为 加班费.xlsx。"
        )
        rows = [("姓名", "加班费"), ("何川", 615), ("林岚", 440), ("苏禾", 135)]
        return [table_turn(request, "加班费.xlsx", rows, ordered=True)]
