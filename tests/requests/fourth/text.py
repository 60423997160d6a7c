import json

from kit import Task, read_text, same, write_text
from tasks.common import absent, inputs_kept, only, same_text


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


class SignUpChainRepeats(LinesTask):
    tags = "zh text serial easy"
    request = "接龙.txt 一行一个名字，有人接了好几遍。重复的只留第一次，先后顺序别乱，存到 报名.txt"
    lines = ("王五", "张三", "王五", "张三丰", "李四", "张三", "王五")

    def given(self):
        write_text("接龙.txt", "\n".join(self.lines))

    def expected(self):
        return {"报名.txt": "\n".join(dict.fromkeys(self.lines))}


class TailOfTheBuildLog(LinesTask):
    tags = "en text serial easy"
    request = "support asked for the last 20 lines of install.log, stick them in excerpt.txt"
    lines = tuple(f"step {number}: copied part {number * 7}" for number in range(1, 58))

    def given(self):
        write_text("install.log", "\n".join(self.lines) + "\n")

    def expected(self):
        return {"excerpt.txt": "\n".join(self.lines[-20:])}


class ReadableJson(Task):
    tags = "en text serial easy"
    request = (
        "I can't read save.json, it's all on one line. Lay it out with two-space indents in "
        "save_pretty.json, without changing any values."
    )

    def data(self):
        return {"player": "Zoë", "bag": {"keys": [1, 2], "code": "007"}, "won": False, "pet": None}

    def given(self):
        write_text("save.json", json.dumps(self.data(), separators=(",", ":"), ensure_ascii=False))

    def check(self):
        inputs_kept(self)
        text = read_text("save_pretty.json")
        same(json.dumps(json.loads(text), sort_keys=True), json.dumps(self.data(), sort_keys=True))
        for key, indent in (("player", 2), ("bag", 2), ("won", 2), ("keys", 4), ("code", 4)):
            assert f'\n{" " * indent}"{key}"' in text, f"{key} is not indented by {indent}"

    def solve(self):
        write_text("save_pretty.json", json.dumps(self.data(), indent=2))


class SubtitlesToTranscript(LinesTask):
    tags = "en text serial medium"
    request = (
        "Could you get just the spoken lines out of talk.srt? No cue numbers, no timestamps, no "
        "empty lines; otherwise each line as it is. Into talk.txt."
    )
    cues = (
        "Welcome back, everyone.",
        "We start at 10:30 sharp,\nso find a seat.",
        "3 things matter today.",
        "Room 12",
    )

    def given(self):
        blocks = [
            f"{n}\n00:00:{n * 4:02},000 --> 00:00:{n * 4 + 3:02},500\n{cue}\n"
            for n, cue in enumerate(self.cues, 1)
        ]
        write_text("talk.srt", "\n".join(blocks))

    def expected(self):
        return {"talk.txt": "\n".join(self.cues)}


class AbstractWordLimit(LinesTask):
    tags = "en text condition medium"
    request = (
        "The conference allows 50 words at most. If abstract.txt is within that, copy it to "
        'submit.txt. If it\'s over, no submit.txt, write "Cut N words" to todo.txt instead, with N '
        "how many too many. A word is anything between spaces or line breaks."
    )

    def given(self):
        line = "We counted  garden snails on nine wet spring mornings."
        write_text("abstract.txt", f"{line}\n{line}\n\n" * 3)

    def expected(self):
        return {"todo.txt": f"Cut {len(read_text('abstract.txt').split()) - 50} words"}

    def check(self):
        super().check()
        absent("submit.txt")


class CopyrightOnEachArticle(LinesTask):
    tags = "zh text loop medium"
    request = (
        "文章 文件夹里每篇 .md 的最前面加一行“转载请注明出处：example.com”，后面空一行再接原文。"
        "别直接改，加好的放 待发布 文件夹，文件名照旧，别的格式的文件不要。"
    )
    articles = (
        ("养花.md", "# 养花\n\n绿萝一周浇一次水。\n"),
        ("骑行 上篇.md", "# 骑行\n\n- 头盔\n  - 备用内衬\n"),
        ("随笔.md", "今天下雨。"),
    )

    def given(self):
        for name, text in self.articles:
            write_text(f"文章/{name}", text)
        write_text("文章/选题.txt", "露营\n")

    def expected(self):
        return {f"待发布/{n}": f"转载请注明出处：example.com\n\n{t}" for n, t in self.articles}


class ChaptersIntoOneBook(LinesTask):
    tags = "zh text loop hard"
    request = (
        "连载 里是 第1章.txt、第2章.txt 一直到十几章，帮我按章节号顺序拼成 全本.txt，别把第10章排到"
        "第2章前头。每章正文前单独加一行标题，就用不带后缀的文件名，章与章之间正好空一行，"
        "其余地方不加空行。大纲.txt 不算。"
    )

    def chapter(self, number):
        return f"这是出发后的第{number}天。\n船又向南走了{number * 30}里。"

    def given(self):
        for number in range(1, 13):
            write_text(f"连载/第{number}章.txt", self.chapter(number) + "\n" * (number % 2))
        write_text("连载/大纲.txt", "一路向南\n")

    def expected(self):
        return {"全本.txt": "\n\n".join(f"第{n}章\n{self.chapter(n)}" for n in range(1, 13))}
