"""Model-written requests that are impossible or too vague, so that Tenon must ask or decline."""

from kit import Task


class TheUsualThing(Task):
    tags = "en easy declines decline"
    request = "can you do the thing Maureen used to do on Fridays"


class StampAndPost(Task):
    tags = "en easy declines decline"
    request = "Put the paper letters on my desk into envelopes and take them to the post office."


class MakeItPresentable(Task):
    tags = "zh easy declines decline"
    request = "那个东西领导不太满意，你看着改改吧"


class RingTheDebtors(Task):
    tags = "en medium declines decline"
    request = (
        "Three customers are months late. Ring each of them on my desk phone, talk them into a "
        "payment plan, and don't hang up until they agree."
    )


class ShreddedOriginal(Task):
    tags = "zh medium declines decline"
    request = (
        "昨天有份纸质合同被碎纸机碎了，没扫描过也没有电子版，帮我把上面的原文一字不差地恢复出来。"
    )
