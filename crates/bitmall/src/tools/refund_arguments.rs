//! The arguments of `applyRefund`, and which order and items they stand for.

use indexmap::IndexSet;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value as Json, json};
use tenon_agent::schema_of;
use tenon_teams::ToolContext;
use tenon_teams::literals::{codes, half_width};

use super::ShopSnapshot;
use super::catalog::kinds;
use super::names::NameIndex;
use super::orders::{OrderNumber, counted};
use super::policy::Eligibility;
use crate::{Order, OrderItem, Product, RefundKind};

pub(super) const FAULT_CHARACTERS: usize = 200;

const WHOLE_ORDER: &str = "whole order";
const UNKNOWN: &str = "unknown";
const NO_FAULT: &str = "none";
/// How many of the customer's latest clauses a schema offers as the words about a fault.
const OFFERED_CLAUSES: usize = 16;
const LISTED_ORDERS: usize = 6;

#[derive(Deserialize, JsonSchema)]
pub(super) struct RefundArguments {
    /// The order's number, or "unknown" to find the order by its item.
    #[schemars(with = "String")]
    order: OrderNumber,
    /// The one product that goes back, as the customer calls it. "whole order" if they ask for the
    /// order as a whole, and "unknown" if they haven't said.
    item: Option<String>,
    /// How many of that product, if the customer says.
    quantity: Option<u32>,
    #[schemars(with = "String", extend("enum" = ["refund", "exchange"]))]
    pub kind: RefundKind,
    /// "faulty" only if the customer says that it is broken or defective.
    #[serde(default)]
    #[schemars(with = "String", extend("enum" = ["unwanted", "faulty"]))]
    reason: Option<Reason>,
    /// The customer's exact words about the fault, or "none".
    fault: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Reason {
    Unwanted,
    Faulty,
}

/// Items of an order, each with a quantity.
type Parts<'o> = Vec<(&'o OrderItem, u32)>;

impl RefundArguments {
    /// The words about a fault, unless the model itself says that there is none.
    pub fn claimed_fault(&self) -> Option<&str> {
        let words = self.fault.as_deref().filter(|_| self.reason != Some(Reason::Unwanted))?.trim();
        (!words.is_empty() && !words.eq_ignore_ascii_case(NO_FAULT)).then_some(words)
    }

    fn is_whole_order(&self) -> bool {
        self.item.as_deref().is_some_and(|name| name.trim().eq_ignore_ascii_case(WHOLE_ORDER))
    }

    fn item_name(&self) -> Option<&str> {
        let name = self.item.as_deref()?.trim();
        let is_name = !name.is_empty() && !name.eq_ignore_ascii_case(UNKNOWN);
        (is_name && !self.is_whole_order()).then_some(name)
    }
}

impl ShopSnapshot<'_> {
    /// Under this schema a model can neither guess an order's number nor misquote the customer.
    pub(super) fn refund_schema(&self, context: &ToolContext) -> Json {
        let mut numbers = self.orders_mentioned(context);
        numbers.push(UNKNOWN.to_owned());
        let is_break = |c: char| c.is_control() || ",.;!?\"，。；！？".contains(c);
        let clauses = context.said().flat_map(|message| message.split(is_break)).map(str::trim);
        let clauses = clauses.filter(|clause| clause.contains(char::is_alphabetic));
        let faults: IndexSet<String> = (clauses.take(OFFERED_CLAUSES).chain([NO_FAULT]))
            .map(|clause| clause.chars().take(FAULT_CHARACTERS).collect())
            .collect();

        let mut schema = schema_of::<RefundArguments>();
        schema["required"] = json!(["order", "item", "kind", "reason", "fault"]);
        let properties = &mut schema["properties"];
        properties["order"]["enum"] = json!(numbers);
        properties["item"]["type"] = json!("string");
        properties["fault"]["type"] = json!("string");
        properties["fault"]["enum"] = json!(faults);
        schema
    }

    /// The order that the call is about, or what to tell the customer instead.
    pub(super) fn select_order<'o>(
        &self,
        orders: &'o [Order],
        arguments: &RefundArguments,
        context: &ToolContext,
    ) -> Result<&'o Order, String> {
        let name = arguments.item_name();
        let mut fitting: Vec<(&Order, &OrderItem)> = Vec::new();
        if let Some(name) = name {
            let holding = self.holding(orders, name).into_iter();
            fitting.extend(holding.filter_map(|it| Some((it, self.item_called(it, name)?))));
        }
        let has_number = !matches!(&arguments.order, OrderNumber::Text(it) if it == UNKNOWN);
        if has_number || orders.is_empty() {
            let order = arguments.order.find(orders).ok_or_else(|| self.no_such_order(context))?;
            // A number from earlier in the conversation counts for less than the item named now.
            let written = context.said().next().map(codes).unwrap_or_default();
            if fitting.is_empty()
                || fitting.iter().any(|(it, _)| it.id == order.id)
                || written.iter().any(|code| code.eq_ignore_ascii_case(&order.id))
            {
                return Ok(order);
            }
        }
        let is_returnable = |&(order, item): &(&Order, &OrderItem)| {
            matches!(
                self.eligibility(order, item),
                Eligibility::Cancel | Eligibility::AnyReason { .. } | Eligibility::FaultOnly { .. }
            )
        };
        if fitting.iter().any(is_returnable) {
            fitting.retain(is_returnable);
        }
        let candidates: Vec<&Order> = match fitting[..] {
            [(order, _)] => return Ok(order),
            [] if name.is_none() && orders.len() == 1 => return Ok(&orders[0]),
            [] => orders.iter().collect(),
            _ => fitting.iter().map(|(order, _)| *order).collect(),
        };
        let listed = context.list(candidates.iter().take(LISTED_ORDERS).map(|order| {
            let (id, items) = (&order.id, context.list(order.items.iter().map(|it| &it.product)));
            context.pick(format!("{id} ({items})"), format!("{id}（{items}）"))
        }));
        Err(context.pick(
            format!("Which order do you mean? You have {listed}."),
            format!("请问您指哪个订单？您的订单有 {listed}。"),
        ))
    }

    /// The items that the call is about, or the question that must be answered first.
    pub(super) fn select_items<'o>(
        &self,
        order: &'o Order,
        arguments: &RefundArguments,
        context: &ToolContext,
    ) -> Result<Parts<'o>, String> {
        let (id, quantity) = (&order.id, arguments.quantity);
        let mut open: Parts = order.items.iter().map(|it| (it, order.remaining(it))).collect();
        if open.iter().all(|(_, left)| *left == 0) {
            return Ok(open);
        }
        open.retain(|(_, left)| *left > 0);
        if arguments.is_whole_order() && (open.len() > 1 || quantity.is_none()) {
            return Ok(open);
        }
        let only = open.first().filter(|_| open.len() == 1).map(|(item, _)| *item);
        let item = match arguments.item_name() {
            // Words that fit no product at all, such as "it", can only mean the one item.
            Some(name) => (self.item_called(order, name))
                .or_else(|| only.filter(|_| self.catalog.index().find(name).is_empty())),
            None => only,
        };
        let Some(item) = item else {
            let held = context.list(open.iter().map(|(item, left)| counted(item, *left)));
            return Err(context.pick(
                format!(
                    "Order {id} holds {held}. Which item do you mean, or is it the whole order?"
                ),
                format!("订单 {id} 里有 {held}。请问您要办理哪一件，还是整单？"),
            ));
        };
        match (order.remaining(item), quantity) {
            (left @ 0, _) | (left @ 1, None) => Ok(vec![(item, left)]),
            (left, Some(quantity)) if (1..=left).contains(&quantity) => Ok(vec![(item, quantity)]),
            (left, _) => Err(context.pick(
                format!("Order {id} holds {left} of {}. How many do you mean?", item.product),
                format!("订单 {id} 里有 {left} 件 {}。请问您要办理几件？", item.product),
            )),
        }
    }

    /// The one item that `name` fits, by its name, part of it or its kind. `None` if several do.
    fn item_called<'o>(&self, order: &'o Order, name: &str) -> Option<&'o OrderItem> {
        let same = order.items.iter().find(|it| it.product.to_lowercase() == name.to_lowercase());
        let catalog = &self.catalog;
        // Another product's name may share most of its words with an item of this order.
        if same.is_some() || catalog.get(name).is_some() {
            let is_it = |it: &&OrderItem| catalog.ordered(&it.product) == catalog.get(name);
            return same.or_else(|| order.items.iter().find(is_it));
        }
        let index = NameIndex::new(order.items.iter().map(|item| {
            (item.product.as_str(), catalog.ordered(&item.product).map(kinds).unwrap_or_default())
        }));
        let item = match &index.find(name)[..] {
            [found] if found.entries.len() == 1 => order.items.get(found.entries[0])?,
            _ => return None,
        };
        // "The Acme tent" shares a word with an Acme stove, but fits the catalog's tents better.
        let best = catalog.index().find(name);
        let is_among_best = |product: &Product| {
            best.is_empty() || best.iter().any(|found| catalog.products(found).contains(&product))
        };
        catalog.ordered(&item.product).is_none_or(is_among_best).then_some(item)
    }
}

/// Whether the customer wrote `words`, apart from letter case, spaces and punctuation.
pub(super) fn is_quoted(words: &str, context: &ToolContext) -> bool {
    let bare = |text: &str| -> String {
        half_width(text).to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect()
    };
    let words = bare(words);
    !words.is_empty() && context.said().any(|message| bare(message).contains(&words))
}
