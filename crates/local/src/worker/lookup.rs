//! Prompt-lookup speculative decoding: an answer that has begun to copy earlier text will probably
//! go on copying, and the model checks several tokens faster than it writes them.

use llama_cpp_2::token::LlamaToken;

/// llama.cpp's CPU kernels multiply this many tokens at once, so batches are filled up to it.
const KERNEL_ROWS: usize = 4;
/// On two cores a batch of four takes as long as two single tokens, so a guess from a shorter match
/// is wrong too often to pay.
const SHORTEST_MATCH: usize = 3;
/// After this many copied tokens, a longer draft pays.
const SURE_MATCH: usize = 10;

/// Up to `most` tokens that may follow `text`, whose last `unread` tokens share their batch.
pub fn draft(text: &[LlamaToken], unread: usize, most: usize) -> Vec<LlamaToken> {
    let matched = |end: usize| {
        let pairs = text[..end].iter().rev().zip(text.iter().rev());
        pairs.take(SURE_MATCH).take_while(|(earlier, last)| earlier == last).count()
    };
    // The longest match, and of those the latest.
    let ends = (1..text.len()).filter(|end| text.get(end - 1) == text.last());
    let (least, end) = match ends.map(|end| (matched(end), end)).max() {
        Some((SURE_MATCH.., end)) => (KERNEL_ROWS, end),
        Some((SHORTEST_MATCH.., end)) => (1, end),
        _ => return Vec::new(),
    };
    let count = (unread + least).next_multiple_of(KERNEL_ROWS) - unread;
    text[end..].iter().take(count.min(most)).copied().collect()
}
