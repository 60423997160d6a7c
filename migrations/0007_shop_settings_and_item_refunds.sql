-- One row, from the moment that the shop is first stocked. An empty currency is unknown.

CREATE TABLE shop (
    id          INTEGER PRIMARY KEY CHECK (id = 1),
    is_sample   INTEGER NOT NULL,
    currency    TEXT    NOT NULL,
    return_days INTEGER CHECK (return_days >= 0),
    fault_days  INTEGER CHECK (fault_days >= 0)
) STRICT;

-- Until now every shop had the sample's currency and periods.
INSERT INTO shop
SELECT 1, min(sample), '¥', 7, 15
FROM (SELECT sample FROM products UNION SELECT sample FROM bundles
      UNION SELECT sample FROM orders UNION SELECT sample FROM articles)
HAVING count(*) > 0;

-- A user's shop loses what was left of the sample, except the orders that have a refund.
DELETE FROM products WHERE sample AND NOT (SELECT is_sample FROM shop);
DELETE FROM bundles WHERE sample AND NOT (SELECT is_sample FROM shop);
DELETE FROM articles WHERE sample AND NOT (SELECT is_sample FROM shop);
DELETE FROM orders WHERE sample AND NOT (SELECT is_sample FROM shop)
    AND id NOT IN (SELECT order_id FROM refunds);

-- An order's products become items: {product, quantity, amount}.
ALTER TABLE orders RENAME COLUMN products TO items;
UPDATE orders SET items = (
    SELECT json_group_array(json_object('product', value, 'quantity', quantity, 'amount', NULL))
    FROM (SELECT value, count(*) AS quantity FROM json_each(orders.items)
          GROUP BY value ORDER BY min(key))
);

-- An order can have several refunds, numbered from 0. The key refuses one that was decided
-- without knowing of another. Without a product, a refund covers all that was left.
CREATE TABLE item_refunds (
    order_id   TEXT    NOT NULL COLLATE NOCASE REFERENCES orders ON DELETE CASCADE,
    number     INTEGER NOT NULL,
    kind       TEXT    NOT NULL CHECK (kind IN ('refund', 'exchange')),
    product    TEXT,
    quantity   INTEGER NOT NULL,
    amount     INTEGER NOT NULL,
    created_at TEXT    NOT NULL,
    PRIMARY KEY (order_id, number)
) STRICT;

INSERT INTO item_refunds
SELECT order_id, 0, kind, NULL,
       (SELECT sum(value ->> 'quantity') FROM json_each(orders.items)), refunds.amount, created_at
FROM refunds JOIN orders ON orders.id = order_id;
DROP TABLE refunds;
ALTER TABLE item_refunds RENAME TO refunds;

-- A turn that is saved again replaces the one with its trace.
ALTER TABLE chat_turns ADD COLUMN trace TEXT;
CREATE UNIQUE INDEX chat_turns_by_trace ON chat_turns (trace);
