//! Finds nodes by words, in English and Chinese.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use bm25::{Document, SearchEngine, SearchEngineBuilder, Tokenizer};
use tenon_workflow::{Catalog, Form, Language, Segmenter};

/// BM25's `k1`. Above the usual 1.2, so that the weights of a node's parts tell.
const SATURATION: f32 = 2.0;

/// The terms of each word in the thesaurus, and the lines that it is on. A line is one meaning.
static MEANINGS: LazyLock<HashMap<Vec<String>, Vec<usize>>> = LazyLock::new(|| {
    let mut meanings: HashMap<_, Vec<_>> = HashMap::new();
    for (meaning, line) in include_str!("thesaurus.txt").lines().enumerate() {
        for word in line.split(',') {
            meanings.entry(terms(word)).or_default().push(meaning);
        }
    }
    meanings
});

pub struct NodeSearch {
    ids: Vec<String>,
    engine: SearchEngine<usize, u32, Terms>,
}

impl NodeSearch {
    pub fn new(catalog: &dyn Catalog) -> Self {
        let forms = catalog.forms();
        let documents =
            forms.iter().enumerate().map(|(place, form)| Document::new(place, text(form)));
        Self {
            ids: forms.iter().map(|form| form.id.clone()).collect(),
            engine: SearchEngineBuilder::with_tokenizer_and_documents(Terms, documents)
                .k1(SATURATION)
                .build(),
        }
    }

    /// The ids of the best matches, best first.
    pub fn search(&self, words: &str, limit: usize) -> Vec<&str> {
        self.scores(words).into_iter().take(limit).map(|(id, _)| id).collect()
    }

    pub(crate) fn scores(&self, words: &str) -> Vec<(&str, f32)> {
        let mut hits = self.engine.search(words, None);
        // The library leaves ties in hash order, and equal requests must give equal prompts.
        hits.sort_by(|a, b| b.score.total_cmp(&a.score).then(a.document.id.cmp(&b.document.id)));
        hits.into_iter().map(|hit| (self.ids[hit.document.id].as_str(), hit.score)).collect()
    }
}

/// What a node is found by, a part on each line. Saying a part again gives it weight.
fn text(form: &Form) -> String {
    let names = [&form.id, &form.title.en, &form.title.zh].repeat(3);
    let keywords = form.keywords.iter().chain(&form.keywords);
    let requests = form.examples.iter().map(|example| &example.request);
    let sentences = requests.chain([&form.description]).flat_map(|label| [&label.en, &label.zh]);
    let parts = names.into_iter().chain(keywords).chain(sentences);
    parts.map(String::as_str).collect::<Vec<_>>().join("\n")
}

struct Terms;

impl Tokenizer for Terms {
    fn tokenize(&self, text: &str) -> Vec<String> {
        text.lines().flat_map(tokens).collect()
    }
}

/// A line's terms, its single Chinese characters, and a token for each of their meanings.
fn tokens(line: &str) -> Vec<String> {
    const PARTICLES: &str = "把的了一个这那里成下给些是在和";
    const LONGEST_WORD: usize = 3;
    let mut terms = terms(line);
    // Many Chinese verbs are one character, which pairs tie to whatever stands beside it.
    let characters: Vec<String> = line
        .chars()
        .filter(|&c| Language::is_han(c) && !PARTICLES.contains(c))
        .map(String::from)
        .collect();
    let words = (1..=LONGEST_WORD).flat_map(|length| terms.windows(length));
    let meanings: BTreeSet<usize> = words
        .chain(characters.chunks(1))
        .filter_map(|word| MEANINGS.get(word))
        .flatten()
        .copied()
        .collect();
    // A number is a value for the node, and would match an example only by chance.
    terms.retain(|term| !term.chars().all(char::is_numeric));
    terms.extend(characters);
    terms.extend(meanings.iter().map(|meaning| format!("#{meaning}")));
    terms
}

/// A line's tokens and its pairs of words. Small words count here: "for each" and "up to 9" tell
/// which steps a request needs.
pub(crate) fn wording(line: &str) -> Vec<String> {
    const SIGNS: &str = "%<>=+*×";
    let mut words = Segmenter { width: 1, fillers: "" }.terms(line);
    for number in words.iter_mut().filter(|word| word.chars().all(char::is_numeric)) {
        *number = "0".to_owned();
    }
    let pairs = words.windows(2).filter(|pair| pair.iter().any(|it| it.is_ascii()));
    let pairs: Vec<String> = pairs.map(|pair| pair.join(" ")).collect();
    let signs = line.chars().filter(|&c| SIGNS.contains(c)).map(String::from).collect();
    [tokens(line), words, pairs, signs].concat()
}

pub(crate) fn terms(text: &str) -> Vec<String> {
    const FILLERS: &str = "a an and as at be by for from in into is it its me my of on or so that \
                           the their them then this to with";
    Segmenter { width: 2, fillers: FILLERS }.terms(text)
}
