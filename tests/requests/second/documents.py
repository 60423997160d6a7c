import docx
import pypdf
from kit import Task, new, read_pdf, same, write_csv, write_docx, write_pdf, write_text
from tasks.common import content, inputs_kept, same_items, same_table
from tasks.documents import PdfTask, pages


class SidewaysFloorPlan(Task):
    tags = "en documents serial easy"
    request = (
        "Everything in floorplan.pdf is lying on its side. Give every page a quarter turn "
        "clockwise and save as floorplan-upright.pdf"
    )

    def given(self):
        write_pdf("floorplan.pdf", pages("Floor plan", 3))

    def check(self):
        inputs_kept(self)
        same(read_pdf("floorplan-upright.pdf"), pages("Floor plan", 3))
        turned = pypdf.PdfReader("floorplan-upright.pdf").pages
        same([page.rotation % 360 for page in turned], [90] * 3)

    def solve(self):
        writer = pypdf.PdfWriter(clone_from="floorplan.pdf")
        for page in writer.pages:
            page.rotate(90)
        writer.write("floorplan-upright.pdf")


class ScannedBackToFront(PdfTask):
    tags = "zh documents serial easy"
    request = "扫描的时候纸放反了，病历.pdf的页序整个是倒的。帮我倒回来，存成病历_正序.pdf"

    def given(self):
        write_pdf("病历.pdf", pages("Record", 11)[::-1])

    def expected(self):
        return {"病历_正序.pdf": pages("Record", 11)}


class NoticeToWord(Task):
    tags = "zh documents serial easy"
    request = "物业只收 Word。停水通知.txt 转成 停水通知.docx，每行一个段落，字别增别减"
    lines = ("停水通知", "本周六 9:00 至 15:00，A&B 两栋停水。", "水压 < 0.1 MPa 时请勿开热水器。")

    def given(self):
        write_text("停水通知.txt", "\r\n".join(self.lines) + "\r\n")

    def check(self):
        inputs_kept(self)
        same_items([text for text in content("停水通知.docx") if text], self.lines, ordered=True)

    def solve(self):
        write_docx("停水通知.docx", self.lines)


class DisclaimerAtTheBack(PdfTask):
    tags = "en documents loop medium"
    request = (
        "Legal now wants disclaimer.pdf tacked on the end of every brochure. The brochures are "
        "the PDFs in brochures/. Finished ones go in approved/, same names."
    )
    brochures = (("Alps 2025.pdf", 3), ("coast.pdf", 1), ("lakes.pdf", 2))

    def given(self):
        write_pdf("disclaimer.pdf", pages("Disclaimer", 2))
        for name, count in self.brochures:
            write_pdf(f"brochures/{name}", pages(name, count))
        write_text("brochures/printer.txt", "Matt paper.\n")

    def expected(self):
        return {
            f"approved/{name}": pages(name, count) + pages("Disclaimer", 2)
            for name, count in self.brochures
        }


class EssayLengths(Task):
    tags = "en documents loop medium"
    request = (
        "my students handed in Word files, they're in essays. how many words did each write? "
        "wordcounts.csv with columns student (the file name minus .docx) and words. Titles count."
    )
    essays = (
        ("robin", ("My summer", "We went to the sea and it rained.", "", "Then we came home.")),
        ("sam t", ("Owls", "Owls hunt at night.  They sleep by day.")),
        ("kit.v2", ("Why I like trains", "They are long.")),
    )

    def given(self):
        for student, paragraphs in self.essays:
            document = docx.Document()
            document.add_heading(paragraphs[0])
            for text in paragraphs[1:]:
                paragraph = document.add_paragraph(text[:5])
                paragraph.add_run(text[5:]).italic = True
            document.save(new(f"essays/{student}.docx"))

    def rows(self):
        return [("student", "words"), *((s, len(" ".join(p).split())) for s, p in self.essays)]

    def check(self):
        inputs_kept(self)
        same_table("wordcounts.csv", self.rows())

    def solve(self):
        write_csv("wordcounts.csv", self.rows())


class DropBlankPages(PdfTask):
    tags = "en documents nested hard"
    request = (
        "The copier sticks blank pages (no text on them at all) into everything. For each PDF in "
        "copier, write a version without them to clean/ under the same name. If a PDF turns out "
        "to be nothing but blanks, don't write one for it."
    )
    scans = (
        ("policy.pdf", ("Policy", "", "Exclusions", "")),
        ("memo.pdf", ("Memo",)),
        ("misfeed.pdf", ("", "")),
        ("Rota May.pdf", ("", "Week 1", "", "", "Week 2")),
    )

    def given(self):
        for name, texts in self.scans:
            write_pdf(f"copier/{name}", texts)

    def expected(self):
        return {f"clean/{n}": list(filter(None, texts)) for n, texts in self.scans if any(texts)}
