import json

from kit import Task, read_text, same, write_text
from tasks.common import inputs_kept
from tasks.text import TextTask


class NumberTheRules(TextTask):
    tags = "zh text serial easy"
    request = "班规.txt每行开头加上序号，写成“1、”“2、”这样，后面不加空格，存到班规_编号.txt"
    lines = ("按时到校", "7点40分前交作业", "值日生最后走", "不带零食")

    def given(self):
        write_text("班规.txt", "\r\n".join(self.lines) + "\r\n")

    def expected(self):
        return {"班规_编号.txt": "\n".join(f"{n}、{s}" for n, s in enumerate(self.lines, 1))}


class TailOfTheLog(TextTask):
    tags = "en text serial easy"
    request = (
        "support asked for the last 20 lines of sync.log. can you stick them in for_support.txt"
    )
    lines = tuple(f"step {number}: copied {number * 7 % 13} files" for number in range(1, 58))

    def given(self):
        write_text("sync.log", "\n".join(self.lines) + "\n")

    def expected(self):
        return {"for_support.txt": "\n".join(self.lines[-20:])}


class YamlToJson(Task):
    tags = "en text serial easy"
    request = "The new thermostat app wants JSON. heating.yaml to heating.json, same structure."

    def settings(self):
        return {"away": False, "pin": "0420", "rooms": [{"name": "Küche", "target": 19.5}]}

    def given(self):
        text = '# winter\naway: false\npin: "0420"\nrooms:\n  - name: Küche\n    target: 19.5\n'
        write_text("heating.yaml", text)

    def check(self):
        inputs_kept(self)
        actual = json.loads(read_text("heating.json"))
        same(json.dumps(actual, sort_keys=True), json.dumps(self.settings(), sort_keys=True))

    def solve(self):
        write_text("heating.json", json.dumps(self.settings()))


class SubtitlesToTranscript(TextTask):
    tags = "en text serial medium"
    request = (
        "I just want the spoken words out of talk.srt, so no cue numbers, no timestamps, no blank "
        "lines. Otherwise line for line as they are. transcript.txt"
    )
    cues = ("Welcome, everyone.", "We opened in 1998,\nat 10:30 sharp.", "3 people came.")

    def given(self):
        blocks = [
            f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{cue}\n" for n, cue in enumerate(self.cues, 1)
        ]
        write_text("talk.srt", "\n".join(blocks).replace("\n", "\r\n"))

    def expected(self):
        return {"transcript.txt": "\n".join(self.cues)}


class SignOnlyOnce(TextTask):
    tags = "en text condition medium"
    request = (
        'Every newsletter has to end with the line "Reply STOP to opt out." If that\'s already '
        "the last line of draft.txt, send.txt is simply a copy. If not, add it as a new line "
        "directly under the text, in send.txt only."
    )
    text = 'Spring fair is on Saturday.\nYou asked what "Reply STOP to opt out." means.\nSee you!\n'

    def given(self):
        write_text("draft.txt", self.text)

    def expected(self):
        return {"send.txt": self.text + "Reply STOP to opt out."}


class BindTheDiary(TextTask):
    tags = "zh text loop medium"
    request = (
        "周报 里的 txt 按文件名顺序合成一个 月报.txt。每篇前面单独一行写【文件名】，不带 .txt，"
        "各篇之间不要空行。"
    )
    weeks = (("第1周", "盘点仓库\n联系物流\n"), ("第2周", "上线新品"), ("第3周", "处理退货\n"))

    def given(self):
        for name, text in reversed(self.weeks):
            write_text(f"周报/{name}.txt", text)
        write_text("周报/格式说明.md", "每周五交\n")

    def expected(self):
        return {"月报.txt": "\n".join(f"【{name}】\n{text.strip()}" for name, text in self.weeks)}


class SplitTheNovel(TextTask):
    tags = "zh text loop hard"
    request = (
        "下了本小说 山海.txt（GBK 的），想按章拆开。行首是“第几章”的那行是标题，每章存一个 UTF-8 文件："
        "分章/01.txt、分章/02.txt 往下排，标题行留在各章开头。第一章前面的广告不要。"
    )
    chapters = (
        "第一章 出门\n天还没亮，他就上路了。\n师父说过，第二章心法不可乱练。",
        "第二章 渡河\n第二天，河水涨了。",
        "第三章 归来\n他终于回到了山上。\n全书完",
    )

    def given(self):
        text = "\n".join(("更多好书请访问 example.com", *self.chapters))
        write_text("山海.txt", text.replace("\n", "\r\n"), "gbk")

    def expected(self):
        return {f"分章/{n:02}.txt": text for n, text in enumerate(self.chapters, 1)}
