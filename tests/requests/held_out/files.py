"""Model-written requests about files and folders."""

import datetime
import os
import sys
from pathlib import Path
from typing import ClassVar

from kit import (
    Task,
    write_csv,
    write_xlsx,
)

sys.path.insert(0, str(Path(__file__).parent))
from checks import files_turn, labelled, lines_turn, write_files


class FilesTask(Task):
    """Starts from the text files of `files`."""

    files: ClassVar[dict[str, str]] = {}

    def given(self):
        write_files(self.files)

    def moving(self, request, moves):
        expected = {moves.get(path, path): text for path, text in self.files.items()}
        return files_turn(request, self.files, expected)

    def copying(self, request, copies):
        added = {target: self.files[source] for source, target in copies.items()}
        return files_turn(request, self.files, self.files | added)


class DrawingsForTheBuilder(FilesTask):
    tags = "en easy files revision"
    files = labelled(
        "job/roof.dwg", "job/stairs.dwg", "job/site.dxf", "job/quote.txt", "job/roof_draft.dwg"
    )

    def turns(self):
        def copies(*wanted):
            return {f"job/{name}": f"handover/{name}" for name in wanted}

        return [
            self.copying(
                "copy the .dwg files in job to handover",
                copies("roof.dwg", "stairs.dwg", "roof_draft.dwg"),
            ),
            self.copying(
                "oh and the .dxf ones",
                copies("roof.dwg", "stairs.dwg", "roof_draft.dwg", "site.dxf"),
            ),
            self.copying(
                "But nothing with draft in its name, those aren't signed off.",
                copies("roof.dwg", "stairs.dwg", "site.dxf"),
            ),
        ]


class CaseNumberPrefix(FilesTask):
    tags = "zh easy files loop"
    files = labelled("案卷/起诉状.txt", "案卷/证据目录.csv", "案卷/委托书.txt")

    def turns(self):
        moves = {path: path.replace("/", "/民初318_") for path in self.files}
        return [self.moving("案卷文件夹里所有文件，名字前面都加上“民初318_”，直接改名就行", moves)]


class NoSpacesForTheServer(FilesTask):
    tags = "en easy files loop"
    files = labelled("upload/price list 2026.csv", "upload/Terms of sale.txt", "upload/faq.txt")

    def turns(self):
        request = (
            "Our server chokes on spaces. Rename the files in upload so each space becomes "
            "a hyphen."
        )
        return [self.moving(request, {path: path.replace(" ", "-") for path in self.files})]


class ClearBackups(FilesTask):
    tags = "en easy files"
    files = labelled(
        "shared/plan.txt", "shared/plan.bak", "shared/hr/leave.bak", "shared/hr/bakery.txt"
    )

    def turns(self):
        kept = {path: text for path, text in self.files.items() if not path.endswith(".bak")}
        return [
            files_turn("get rid of all the .bak files in shared, subfolders too", self.files, kept)
        ]


class VoidContracts(FilesTask):
    tags = "zh easy files condition"
    files = labelled(
        "合同/租赁（作废）.txt", "合同/租赁.txt", "合同/作废-保洁.txt", "合同/绿化.txt"
    )

    def turns(self):
        moves = {path: path.replace("合同/", "废止/") for path in self.files if "作废" in path}
        return [self.moving("把“合同”里文件名带“作废”的挪到跟它平级的“废止”文件夹", moves)]


class TenderContents(FilesTask):
    tags = "en easy files"
    files = labelled("tender/pricing.csv", "tender/cover.txt", "tender/method.md")

    def turns(self):
        request = (
            "I have to enclose a contents list with the tender. Write the names of the files in "
            "tender to contents.txt, one per line, alphabetical, with extension but no folder."
        )
        return [lines_turn(request, "contents.txt", ["cover.txt", "method.md", "pricing.csv"])]


class TimesheetsByPerson(FilesTask):
    tags = "en medium files loop"
    files = labelled(
        "timesheets/ines_wk01.csv",
        "timesheets/ines_wk02.csv",
        "timesheets/raj_wk01.csv",
        "timesheets/tom_wk02_late.csv",
    )

    def turns(self):
        request = (
            "Files in timesheets start with the person's name, then an underscore. Move each into "
            "a subfolder for that person, e.g. timesheets/ines/ines_wk01.csv."
        )
        moves = {path: f"{path.split('_')[0]}/{Path(path).name}" for path in self.files}
        return [self.moving(request, moves)]


class RecordingsByMonth(FilesTask):
    tags = "zh medium files loop"
    files = labelled("记录/周会.txt", "记录/评审.txt", "记录/复盘.txt")
    months = ("2026-03", "2025-11", "2026-03")

    def given(self):
        super().given()
        for path, month in zip(self.files, self.months):
            time = datetime.datetime.fromisoformat(f"{month}-15T12:00+00:00").timestamp()
            os.utime(path, (time, time))

    def turns(self):
        request = (
            "“记录”里的文件按修改时间的月份复制到“归档”下面，子文件夹像 归档/2026-03 这样，"
            "原来的留着"
        )
        copies = {
            path: f"归档/{month}/{Path(path).name}" for path, month in zip(self.files, self.months)
        }
        return [self.copying(request, copies)]


class NumberedExhibits(FilesTask):
    tags = "en medium files loop"
    files = labelled("evidence/lease.txt", "evidence/bank.csv", "evidence/notice.txt")

    def turns(self):
        request = (
            "For the hearing: copy what's in evidence to bundle, numbering the copies in "
            "alphabetical order of name like this: Exhibit 01 - bank.csv, Exhibit 02 - ..."
        )
        copies = {
            path: f"bundle/Exhibit {number:02} - {Path(path).name}"
            for number, path in enumerate(sorted(self.files), 1)
        }
        return [self.copying(request, copies)]


class OversizedAttachments(FilesTask):
    tags = "en medium files loop condition"
    files: ClassVar = {
        "outbox/log.txt": "a" * 1_400_000,
        "outbox/note.txt": "b" * 900,
        "outbox/dump.csv": "c" * 600_000,
    }

    def turns(self):
        request = (
            "Empty out outbox for me: files over 1 MB go to the folder by_link, all the others to "
            "by_email. Both of those sit next to outbox, not in it."
        )
        moves = {
            "outbox/log.txt": "by_link/log.txt",
            "outbox/note.txt": "by_email/note.txt",
            "outbox/dump.csv": "by_email/dump.csv",
        }
        return [self.moving(request, moves)]


class FileByRegister(FilesTask):
    tags = "en hard files loop condition"
    files = labelled("scans/s001.txt", "scans/s002.txt", "scans/s003.txt", "scans/s009.txt")

    def given(self):
        super().given()
        write_csv(
            "register.csv",
            [
                ("Scan", "Client", "Title"),
                ("s002.txt", "Alder", "Lease"),
                ("s004.txt", "Birch", "Will"),
                ("s001.txt", "Cedar", "Deed"),
                ("s003.txt", "Alder", "Survey"),
            ],
        )

    def turns(self):
        request = (
            "register.csv says what each file in scans is. Move each one to clients/<Client>/"
            "<Title>.txt. A few rows are for scans we never received, just skip those, and scans "
            "that aren't in the register stay where they are."
        )
        moves = {
            "scans/s001.txt": "clients/Cedar/Deed.txt",
            "scans/s002.txt": "clients/Alder/Lease.txt",
            "scans/s003.txt": "clients/Alder/Survey.txt",
        }
        return [self.moving(request, moves)]


class StarterPacks(FilesTask):
    tags = "zh hard files loop nested condition"
    files = labelled("入职材料/手册.txt", "入职材料/保密协议.txt")

    def given(self):
        super().given()
        write_xlsx(
            "新人.xlsx",
            新人=[
                ("姓名", "部门", "状态"),
                ("林岚", "财务", "已确认"),
                ("何川", "仓储", "放弃"),
                ("苏禾", "客服", "已确认"),
            ],
        )

    def turns(self):
        request = (
            "下周一批新人入职。新人.xlsx 里状态是已确认的，每人建一个文件夹 发放/部门/姓名，"
            "把“入职材料”里的每个文件复制一份进去，文件名前加上本人姓名和下划线，比如 "
            "林岚_手册.txt。"
        )
        packs = {
            f"发放/{team}/{person}/{person}_{Path(path).name}": text
            for person, team in (("林岚", "财务"), ("苏禾", "客服"))
            for path, text in self.files.items()
        }
        return [files_turn(request, self.files, self.files | packs)]
