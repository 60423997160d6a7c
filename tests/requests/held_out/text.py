import json
import re

from kit import Task, read_text, same, write_text
from tasks.common import inputs_kept, only, same_items, same_text


class LinesTask(Task):
    """`expected` maps each output path to its text."""

    def check(self):
        inputs_kept(self)
        only(self.expected())
        for path, text in self.expected().items():
            same_text(path, text)

    def solve(self):
        for path, text in self.expected().items():
            write_text(path, text)


class UniqueKeywords(LinesTask):
    tags = "zh text serial easy"
    request = "关键词.txt 一行一个词，重复的只留第一次出现的，顺序别变，存成 关键词_去重.txt"
    words = ("露营", "帐篷", "露营灯", "帐篷", "睡袋", "露营", "防潮垫", "睡袋")

    def given(self):
        write_text("关键词.txt", "\n".join(self.words))

    def expected(self):
        return {"关键词_去重.txt": "\n".join(dict.fromkeys(self.words))}


class TailOfTheLog(LinesTask):
    tags = "en text serial easy"
    request = "Support wants the last 20 lines of sync.log, save them as snippet.txt"
    lines = tuple(f"step {number}: copied {number * 7} items" for number in range(1, 58))

    def given(self):
        write_text("sync.log", "".join(f"{line}\n" for line in self.lines))

    def expected(self):
        return {"snippet.txt": "\n".join(self.lines[-20:])}


class ReadableJson(Task):
    tags = "en text serial easy"
    request = "export.json is all on one line. indent it by 2 spaces, as export_pretty.json"

    def data(self):
        return {
            "title": "Crème brûlée, the {easy} way",
            "serves": 4,
            "steps": [{"text": "Whisk", "minutes": 2.5}, {"text": "Bake", "minutes": None}],
            "tested": True,
        }

    def given(self):
        write_text("export.json", json.dumps(self.data(), ensure_ascii=False))

    def check(self):
        inputs_kept(self)
        text = read_text("export_pretty.json")
        same(json.dumps(json.loads(text), sort_keys=True), json.dumps(self.data(), sort_keys=True))
        indents = {len(line) - len(line.lstrip(" ")) for line in text.splitlines()}
        same(sorted(indents), [0, 2, 4, 6])

    def solve(self):
        write_text("export_pretty.json", json.dumps(self.data(), indent=2))


class MaskAccountNumbers(LinesTask):
    tags = "en text serial medium"
    request = (
        "Before I share chat.txt I need the account numbers hidden. They're always exactly 8 "
        "digits. Keep the last two, like ******42, leave the rest alone and save as chat_safe.txt."
    )
    text = (
        "Sam: my account is 40917342, the old one was 00558210.\n\n"
        "Agent: thanks. Your case is 2024061100 and the refund is 1250.00\n"
        "77301965 is the joint one (not 40917342)\n"
        "  Agent: noted, ref 5531.\n"
    )

    def given(self):
        write_text("chat.txt", self.text)

    def expected(self):
        return {"chat_safe.txt": re.sub(r"\b\d{6}(\d\d)\b", r"******\1", self.text)}


class WordLimit(LinesTask):
    tags = "en text condition medium"
    request = (
        'My bio in bio.txt can be 30 words at most. If it\'s longer, write "cut N words" to '
        'verdict.txt, N being how many it\'s over by. If not, write "fits".'
    )

    def given(self):
        write_text(
            "bio.txt",
            "Robin makes bowls and jugs in a shed by the sea.  Most are blue.\n\n"
            "After ten years of teaching, Robin now runs weekend classes\n"
            "for beginners and sells at the harbour market every other Sunday.\n",
        )

    def expected(self):
        over = len(read_text("bio.txt").split()) - 30
        return {"verdict.txt": f"cut {over} words" if over > 0 else "fits"}


class BindWeeklyReports(Task):
    tags = "zh text loop medium"
    request = (
        "把 周报 文件夹里的 txt 按文件名顺序接成一个 月报.txt。每篇前面单独加一行标题，"
        "就用不带后缀的文件名，外面套上方头括号，比如【第1周】。"
    )
    reports = (
        ("第1周", "完成需求调研。\n约了两家供应商。\n"),
        ("第2周", "比价结束，选了第二家。"),
        ("第3周", "合同已签。\n下周进场。\n"),
    )

    def given(self):
        for index in (1, 2, 0):
            name, text = self.reports[index]
            write_text(f"周报/{name}.txt", text)

    def expected(self):
        return [line for name, text in self.reports for line in (f"【{name}】", *text.splitlines())]

    def check(self):
        inputs_kept(self)
        lines = [line for line in read_text("月报.txt").splitlines() if line.strip()]
        same_items(lines, self.expected(), ordered=True)

    def solve(self):
        write_text("月报.txt", "\n".join(self.expected()))


class SubtitlesToScripts(LinesTask):
    tags = "zh text loop hard"
    request = (
        "字幕 文件夹里的 srt 我想整理成文字稿：序号、时间轴和空行都去掉，只留台词，原来怎么分行还"
        "怎么分。存到 文稿 文件夹，同名的 .txt，要 UTF-8。有几个老文件可能是 GBK 的。"
    )
    episodes = (
        ("第1课.srt", "utf-8", "\n", ("大家好，欢迎来到第一课。", "今天讲和面，\n先准备500克面粉。")),
        ("第2课 发酵.SRT", "gbk", "\r\n", ("天气冷的时候，发酵要多等一会儿。", "我们下午3:30再来看。")),
        ("花絮.srt", "utf-8-sig", "\r\n", ("这一条重新来。", "3、2、1，开始！")),
    )

    def given(self):
        for name, encoding, newline, cues in self.episodes:
            text = "".join(
                f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{cue}\n\n" for n, cue in enumerate(cues, 1)
            )
            write_text(f"字幕/{name}", text.replace("\n", newline), encoding)

    def expected(self):
        return {f"文稿/{name[:-4]}.txt": "\n".join(cues) for name, _, _, cues in self.episodes}
