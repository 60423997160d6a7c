import base64
import json

from kit import Task, read_text, same, write_csv, write_text
from tasks.common import inputs_kept, only, same_table
from tasks.text import TextTask


class NamesOnOneLine(TextTask):
    tags = "zh text serial easy"
    request = "获奖.txt 现在是一行一个名字，我要贴进通知里，改成一整行、用顿号隔开，结尾不要顿号。放 一行.txt"

    def given(self):
        write_text("获奖.txt", "张三\r\n李四\r\nRobin Sample\r\n王五\r\n")

    def expected(self):
        return {"一行.txt": "张三、李四、Robin Sample、王五"}


class DropCommentedLines(TextTask):
    tags = "en text serial easy"
    request = (
        "Forum people want to see printer.cfg minus the lines that begin with #. Into paste.txt"
    )
    lines = ("# my printer", "[bed]", "size = 220  # mm", "", "#size = 200", "colour = #ff8800")

    def given(self):
        write_text("printer.cfg", "\n".join(self.lines) + "\n")

    def expected(self):
        return {"paste.txt": "\n".join(line for line in self.lines if not line.startswith("#"))}


class DecodeTheAttachment(TextTask):
    tags = "en text serial easy"
    request = "aparently the gibberish in blob.txt is base64?? decode it to readable.txt"
    text = "Dear all,\nthe café opens at nine >>> bring €5 and a mug.\n"

    def given(self):
        write_text("blob.txt", base64.b64encode(self.text.encode()).decode() + "\n")

    def expected(self):
        return {"readable.txt": self.text}


class CommonestWords(Task):
    tags = "en text serial medium"
    request = (
        "My editor says I repeat myself. Which words turn up 3 times or more in speech.txt? "
        "Ignore case and punctuation, and give me repeats.csv with word (lowercase) and count."
    )
    rows = (("word", "count"), ("really", 4), ("we", 3), ("the", 3))

    def given(self):
        write_text(
            "speech.txt",
            "Really, we did it. We really built the hall!\n"
            "The roof was hard (really hard), but then we had the weather.\nThank them, REALLY.\n",
        )

    def check(self):
        inputs_kept(self)
        same_table("repeats.csv", self.rows)

    def solve(self):
        write_csv("repeats.csv", self.rows)


class FitTheBio(TextTask):
    tags = "en text condition medium"
    request = (
        "The festival allows 60 characters for a bio. If the line in bio.txt fits, it goes in "
        "programme.txt untouched. If it's longer, use its first 57 characters followed by three "
        "full stops."
    )
    bio = "Zoë Sample plays the fiddle, keeps bees and collects weathervanes"

    def given(self):
        write_text("bio.txt", self.bio + "\n")

    def expected(self):
        return {"programme.txt": self.bio[:57] + "..."}


class CollectOpenTodos(TextTask):
    tags = "zh text loop medium"
    request = (
        "备忘文件夹里每个md都散着些待办，“- [ ] ”开头的是没做完的。帮我汇到未完成.txt，一条一行，"
        "格式是“文件名：事项”，比如“家里.md：换灯泡”。文件按名字排，同一个文件里按原顺序。"
    )

    def given(self):
        write_text("备忘/0308.md", "- [x] 寄快递\n- [ ] 续保险")
        write_text("备忘/0301.md", "# 周五\n- [ ] 约体检\n- 天气不错\n- [ ] 买 A4 纸\n")
        write_text("备忘/0305.md", "没做完的用 - [ ] 标记\n- [x] 交房租\n")

    def expected(self):
        return {"未完成.txt": "0301.md：约体检\n0301.md：买 A4 纸\n0308.md：续保险"}


class FillMissingTranslations(Task):
    tags = "zh text loop hard"
    request = (
        "语言包 里每个 json 都拿外面的 base.json 对一遍：缺的键用 base.json 的值补上，嵌套在里面的也要补；"
        "已有的值一律不动，空字符串也算已有，多出来的键也留着。补好的同名存到 补全 文件夹。"
    )

    def given(self):
        for path, data in {
            "base.json": {"title": "Shop", "cart": {"add": "Add", "pay": "Pay"}},
            "语言包/zh.json": {"title": "商店", "cart": {"add": "加入"}},
            "语言包/fr.json": {"title": "", "old": "Été"},
        }.items():
            write_text(path, json.dumps(data, ensure_ascii=False, indent=2))

    def filled(self):
        return {
            "补全/zh.json": {"title": "商店", "cart": {"add": "加入", "pay": "Pay"}},
            "补全/fr.json": {"title": "", "old": "Été", "cart": {"add": "Add", "pay": "Pay"}},
        }

    def check(self):
        inputs_kept(self)
        only(self.filled())
        for path, data in self.filled().items():
            same(json.loads(read_text(path)), data)

    def solve(self):
        for path, data in self.filled().items():
            write_text(path, json.dumps(data))
