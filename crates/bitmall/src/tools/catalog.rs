//! The products, by name, kind and use.

use std::collections::HashMap;
use std::sync::OnceLock;

use indexmap::IndexSet;
use tenon_teams::search::{find, tokens};

use super::names::{NameIndex, NameMatch};
use crate::Product;

pub(super) struct ProductCatalog {
    products: Vec<Product>,
    /// By the name in lower case.
    places: HashMap<String, usize>,
    /// Built at its first use, since many turns never look for a product.
    index: OnceLock<NameIndex>,
}

impl ProductCatalog {
    pub fn new(products: Vec<Product>) -> Self {
        let places = products.iter().map(|it| it.name.to_lowercase()).zip(0..).collect();
        Self { products, places, index: OnceLock::new() }
    }

    /// The product of exactly this name.
    pub fn get(&self, name: &str) -> Option<&Product> {
        self.places.get(&name.trim().to_lowercase()).map(|&place| &self.products[place])
    }

    pub fn index(&self) -> &NameIndex {
        self.index.get_or_init(|| {
            NameIndex::new(self.products.iter().map(|it| (it.name.as_str(), kinds(it))))
        })
    }

    pub fn products(&self, found: &NameMatch) -> Vec<&Product> {
        found.entries.iter().map(|&place| &self.products[place]).collect()
    }

    /// The products that a sentence names.
    pub fn named(&self, sentence: &str) -> Vec<&Product> {
        let named = self.index().mentions(sentence).into_iter().filter(|found| found.is_named);
        named.flat_map(|found| self.products(&found)).collect()
    }

    /// The product that an order calls `name`, which may add a size or a colour to it.
    pub fn ordered(&self, name: &str) -> Option<&Product> {
        self.get(name).or_else(|| match self.named(name)[..] {
            [product] => Some(product),
            _ => None,
        })
    }

    /// The uses of any product that `text` mentions.
    pub fn uses_in(&self, text: &str) -> Vec<&str> {
        let text = tokens(text);
        let all: IndexSet<&str> =
            self.products.iter().flat_map(|it| &it.uses).map(|it| &**it).collect();
        all.into_iter().filter(|word| find(&text, &tokens(word)).is_some()).collect()
    }

    pub fn good_for(&self, uses: &[&str]) -> Vec<&Product> {
        self.products.iter().filter(|product| fit(product, uses) > 0).collect()
    }
}

/// A product's category and keywords.
pub(super) fn kinds(product: &Product) -> Vec<&str> {
    product.keywords.iter().chain([&product.category]).map(String::as_str).collect()
}

/// How many of `uses` the product serves.
pub(super) fn fit(product: &Product, uses: &[&str]) -> usize {
    product.uses.iter().filter(|it| uses.contains(&it.as_str())).count()
}
