#!/usr/bin/env python3
"""Write the tables of a made-up camping shop: 2,000 products and 10,000 orders.

    shop.py FOLDER

The words are model-written. The tables are the same every time, except that the delivery dates
count back from today. Prices are in dollars.
"""

import argparse
import csv
import datetime
import itertools
import random
from pathlib import Path

PRODUCTS = 2000
ORDERS = 10_000
CUSTOMERS = 2500
FIRST_ORDER = 700_001
RETURN_DAYS = 30
FAULT_DAYS = 90
FREE_SHIPPING_CENTS = 5000
SHIPPING_CENTS = 495

BRANDS = ["Northpeak", "Fernway", "Stonecreek", "山野", "远行"]
SERIES = [
    "TrailLite", "CloudRest", "Ember", "Summit", "RiverRun",
    "NightOwl", "Basecamp", "Driftwood", "Alpine", "Meadow",
]  # fmt: skip
# The kind in English and in Chinese, the range of its prices, and its uses.
KINDS = [
    ("Tent", "帐篷", 90, 600, "camping, 露营"),
    ("Sleeping Bag", "睡袋", 40, 350, "camping, winter, 露营, 冬季"),
    ("Backpack", "背包", 35, 280, "hiking, travel, 徒步, 旅行"),
    ("Stove", "炉具", 20, 150, "camping, cooking, 露营, 野炊"),
    ("Headlamp", "头灯", 12, 90, "hiking, running, 徒步, 跑步"),
    ("Jacket", "冲锋衣", 60, 400, "hiking, winter, 徒步, 冬季"),
    ("Bottle", "水壶", 8, 45, "hiking, running, 徒步, 跑步"),
    ("Chair", "折叠椅", 18, 130, "camping, fishing, 露营, 钓鱼"),
    ("Cook Set", "套锅", 15, 110, "cooking, 野炊"),
    ("Gas Canister", "气罐", 4, 15, "cooking, 野炊"),
]
NOT_RETURNABLE = "Gas Canister"
CITIES = ["Denver", "Portland", "Austin", "Boston", "Seattle", "Chicago"]
ARTICLES = {
    "Returns": f"Return an item for any reason within {RETURN_DAYS} days of delivery, or within "
    f"{FAULT_DAYS} if it is faulty. Gas canisters can be returned only if they are faulty.",
    "退货政策": f"签收后 {RETURN_DAYS} 天内可以无理由退货，有质量问题的 {FAULT_DAYS} 天内可以退换。"
    "气罐不支持无理由退货。",
    "Shipping": "Shipping is free from $50, and costs $4.95 below that. It takes 3 to 6 days.",
    "运费与配送": "满 $50 包邮，不满的收运费 $4.95，一般 3 到 6 天送达。",
    "Warranty": "Tents and backpacks have a warranty of 3 years, and everything else of 1 year.",
    "保修": "帐篷和背包保修 3 年，其他商品保修 1 年。",
    "Are the tents waterproof?": "Every tent's fly is waterproof to 3000 mm, with taped seams.",
    "帐篷防水吗": "所有帐篷的外帐防水指数都是 3000 mm，接缝处有压胶。",
}

Row = dict[str, str | int]


def dollars(cents: int) -> str:
    return f"${cents // 100}.{cents % 100:02}"


def catalog(rng: random.Random) -> list[tuple[Row, int]]:
    """Each product's row, and its price in cents. Many names differ in one word."""
    rows: list[tuple[Row, int]] = []
    for brand, series, kind, size in itertools.product(BRANDS, SERIES, KINDS, range(1, 5)):
        english, chinese, low, high, uses = kind
        cents = rng.randrange(low, high) * 100 + rng.choice([0, 50, 99])
        grams = rng.randrange(10, 300) * 10
        row: Row = {
            "name": f"{brand} {series} {size} {english if brand.isascii() else chinese}",
            "price": dollars(cents),
            "category": english,
            "features": f"weighs {grams} g",
            "features zh": f"重 {grams} 克",
            "keywords": chinese,
            "uses": uses,
            "returnable": "no" if english == NOT_RETURNABLE else "yes",
        }
        rows.append((row, cents))
    return rows


def order_lines(
    rng: random.Random, number: int, products: list[tuple[Row, int]], today: datetime.date
) -> list[Row]:
    status = rng.choices(["delivered", "shipped", "paid", "closed"], [70, 12, 12, 6])[0]
    day = today - datetime.timedelta(days=rng.randrange(1, 150))
    items = [
        (product["name"], price, rng.choices([1, 2, 3], [80, 15, 5])[0])
        for product, price in rng.sample(products, rng.choices([1, 2, 3], [60, 30, 10])[0])
    ]
    total = sum(price * quantity for _, price, quantity in items)
    has_parcel = status in ("shipped", "delivered")
    shared: Row = {
        "order": FIRST_ORDER + number,
        "customer": f"K{number % CUSTOMERS + 1:04}",
        "total": dollars(total + (SHIPPING_CENTS if total < FREE_SHIPPING_CENTS else 0)),
        "status": status,
        "delivered on": day.isoformat() if status == "delivered" else "",
        "carrier": "Parcelway" if has_parcel else "",
        "tracking": f"PW{rng.randrange(10**9, 10**10)}" if has_parcel else "",
        "location": rng.choice(CITIES) if status == "shipped" else "",
    }
    return [
        {**shared, "product": name, "quantity": quantity, "subtotal": dollars(price * quantity)}
        for name, price, quantity in items
    ]


def tables(today: datetime.date) -> dict[str, list[Row]]:
    """By kind, in an order in which they can be imported."""
    rng = random.Random(1)
    products = catalog(rng)
    bundles: list[Row] = []
    for start in range(0, PRODUCTS, 200):
        tent, bag = products[start], products[start + 4]
        names = f"{tent[0]['name']}, {bag[0]['name']}"
        price = dollars((tent[1] + bag[1]) * 9 // 10)
        bundles.append({"name": f"Starter set {len(bundles) + 1}", "price": price, "products": names})
    return {
        "products": [row for row, _ in products],
        "bundles": bundles,
        "orders": [row for n in range(ORDERS) for row in order_lines(rng, n, products, today)],
        "articles": [{"title": title, "body": body} for title, body in ARTICLES.items()],
    }


def write(folder: Path) -> dict[str, Path]:
    folder.mkdir(parents=True, exist_ok=True)
    paths = {}
    for kind, rows in tables(datetime.datetime.now().astimezone().date()).items():
        paths[kind] = folder / f"{kind}.csv"
        with paths[kind].open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
    return paths


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    print(*write(parser.parse_args().folder).values(), sep="\n")
