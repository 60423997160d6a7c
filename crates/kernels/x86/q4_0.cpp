// The product of Q4_0 weights and a batch of tokens. ggml's own spends most of its instructions on
// shuffles and signs. Here a block of weights is unpacked once for the whole batch, and stays unsigned.

#include <algorithm>
#include <cstring>
#include <vector>

#include "repack.h"
#include "vectors.h"

namespace {

constexpr int GROUP = 4;            // tokens in a block_q8_0x4
constexpr int PACKED = 8;           // rows in a block_q4_0x8
constexpr int WORDS = QK4_0 / 4;    // words of four values in a block
constexpr int VECTORS = LANES / 8;  // as many as leave registers for the sums
constexpr int ROWS = VECTORS * LANES;
constexpr int MAX_TOKENS = 128;
constexpr int PREFETCHED_BLOCKS = 8;

// One block of four tokens.
struct Inputs {
    int32_t words[WORDS / 2][GROUP][2];
    float scales[GROUP];
    // What makes up for weights that are 8 too high.
    int32_t corrections[GROUP];

    void set(const block_q8_0x4 &block) {
        std::memcpy(words, block.qs, sizeof words);
        _mm_storeu_ps(scales, _mm_cvtph_ps(_mm_loadl_epi64((const __m128i *)block.d)));
        __m256i pairs = {};
        for (const auto &part : words) {
            const __m256i values = _mm256_loadu_si256((const __m256i *)part);
            pairs = _mm256_add_epi16(pairs, _mm256_maddubs_epi16(_mm256_set1_epi8(8), values));
        }
        const __m256i sums = _mm256_madd_epi16(pairs, _mm256_set1_epi16(-1));
        const __m128i whole = _mm_hadd_epi32(_mm256_castsi256_si128(sums), _mm256_extracti128_si256(sums, 1));
        _mm_storeu_si128((__m128i *)corrections, whole);
    }
};

#ifdef __AVX512VNNI__
Floats scales_of(const block_q4_0x8 *block, int stride) {
    return _mm512_cvtph_ps(_mm256_loadu2_m128i((const __m128i *)block[stride].d, (const __m128i *)block->d));
}

// Each row's packed word of this number.
Ints word_of(const block_q4_0x8 *block, int stride, int word) {
    const Ints places = Ints{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15} * 2 + word % 2;
    const auto half = [&](int i) { return _mm512_loadu_si512(block[i].qs + word / 2 * 64); };
    return (Ints)_mm512_permutex2var_epi32(half(0), (__m512i)places, half(stride));
}

Ints begin_sum(int32_t correction) { return Ints{} + correction; }
Ints end_sum(Ints sum, int32_t) { return sum; }

void add_products(Ints &sum, Ints weights, Ints inputs) {
    // With the intrinsic, GCC copies the sum to another register each time.
    asm("vpdpbusd %2, %1, %0" : "+v"(sum) : "v"(weights), "v"(inputs));
}
#else
Floats scales_of(const block_q4_0x8 *block, int) { return from_halves(block->d); }

Ints word_of(const block_q4_0x8 *block, int, int word) {
    const auto half = [&](int i) { return _mm256_loadu_ps((const float *)(block->qs + word / 2 * 64 + i * 32)); };
    const __m256 picked = word % 2 ? _mm256_shuffle_ps(half(0), half(1), 0xDD) : _mm256_shuffle_ps(half(0), half(1), 0x88);
    return (Ints)_mm256_permute4x64_epi64((__m256i)picked, 0xD8);
}

// A block's sums fit in 16 bits: 16 * 15 * 127 is under 32,768.
Ints begin_sum(int32_t) { return Ints{}; }
Ints end_sum(Ints sum, int32_t correction) { return (Ints)_mm256_madd_epi16((__m256i)sum, _mm256_set1_epi16(1)) + correction; }

void add_products(Ints &sum, Ints weights, Ints inputs) {
    sum = (Ints)_mm256_add_epi16((__m256i)sum, _mm256_maddubs_epi16((__m256i)weights, (__m256i)inputs));
    // Or GCC computes all products first, and runs out of registers.
    asm("" : "+x"(sum));
}
#endif

// Adds one block of ROWS rows to the sums of all tokens. The next eight rows are `stride` blocks on.
void add_block(Floats (*sums)[VECTORS], const block_q4_0x8 *block, int stride, const Inputs *inputs, int groups) {
    Ints weights[VECTORS][WORDS];
    Floats scales[VECTORS];
    UNROLLED for (int v = 0; v < VECTORS; v++) {
        const block_q4_0x8 *rows = block + v * (LANES / PACKED) * stride;
        scales[v] = scales_of(rows, stride);
        UNROLLED for (int word = 0; word < WORDS / 2; word++) {
            const Ints nibbles = word_of(rows, stride, word) ^ (int32_t)0x88888888;
            weights[v][word] = nibbles & 0x0F0F0F0F;
            weights[v][word + WORDS / 2] = nibbles >> 4 & 0x0F0F0F0F;
        }
    }
    for (const Inputs *group = inputs; group < inputs + groups; group++, sums += GROUP) {
        Ints products[GROUP][VECTORS];
        UNROLLED for (int t = 0; t < GROUP; t++) std::fill_n(products[t], VECTORS, begin_sum(group->corrections[t]));
        UNROLLED for (int word = 0; word < WORDS; word++) {
            UNROLLED for (int t = 0; t < GROUP; t++) {
                const Ints input = Ints{} + group->words[word / 2][t][word % 2];
                UNROLLED for (int v = 0; v < VECTORS; v++) add_products(products[t][v], weights[v][word], input);
            }
        }
        UNROLLED for (int t = 0; t < GROUP; t++) {
            UNROLLED for (int v = 0; v < VECTORS; v++) {
                const Floats product = __builtin_convertvector(end_sum(products[t][v], group->corrections[t]), Floats);
                sums[t][v] += product * (scales[v] * group->scales[t]);
            }
        }
    }
}

}  // namespace

extern "C" decltype(ggml_gemm_q4_0_8x8_q8_0) __real_ggml_gemm_q4_0_8x8_q8_0;

extern "C" void __wrap_ggml_gemm_q4_0_8x8_q8_0(int depth, float *result, size_t result_stride, const void *weights,
                                               const void *batch, int tokens, int rows) {
    const int blocks = depth / QK4_0, groups = tokens / GROUP;
    const int own_rows = tokens <= MAX_TOKENS ? rows - rows % ROWS : 0;
    const auto from_row = [&](int row) { return (const block_q4_0x8 *)weights + row / PACKED * blocks; };

    std::vector<Inputs> inputs(blocks * groups);
    for (int group = 0; group < groups; group++) {
        for (int block = 0; block < blocks; block++) {
            inputs[block * groups + group].set(((const block_q8_0x4 *)batch)[group * blocks + block]);
        }
    }
    for (int row = 0; row < own_rows; row += ROWS) {
        Floats sums[MAX_TOKENS][VECTORS];
        std::memset(sums, 0, tokens * sizeof sums[0]);
        for (int block = 0; block < blocks; block++) {
            UNROLLED for (int i = 0; i < ROWS; i += PACKED) {
                const char *later = (const char *)(from_row(row + i) + block + PREFETCHED_BLOCKS);
                UNROLLED for (size_t at = 0; at < sizeof(block_q4_0x8); at += 64) __builtin_prefetch(later + at);
            }
            add_block(sums, from_row(row) + block, blocks, &inputs[block * groups], groups);
        }
        for (int t = 0; t < tokens; t++) std::memcpy(result + t * result_stride + row, sums[t], sizeof sums[t]);
    }
    if (own_rows < rows) {
        __real_ggml_gemm_q4_0_8x8_q8_0(depth, result + own_rows, result_stride, from_row(own_rows), batch, tokens, rows - own_rows);
    }
}
