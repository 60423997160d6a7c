// Attention that reads each key and value once for many queries. ggml does that only for batches of
// 64 tokens or more, so after a long prompt it spends as much time here as in the rest of the model.

#include <algorithm>
#include <cstring>

#include "ggml-cpu-impl.h"
#include "vec.h"
#include "vectors.h"

namespace {

constexpr int KEYS = 32;  // at a time
constexpr int MAX_HEAD = 128;
constexpr int ACCUMULATORS = LANES;  // half of the registers
constexpr int MAX_VECTORS = LANES / 4;
constexpr float HIDDEN = -1e30f;
// A score this far below the best has no weight. Smaller weights would be denormal, and slow.
constexpr float NEGLIGIBLE = -40;

char *row_of(const ggml_tensor *tensor, int64_t row, int64_t plane) {
    return (char *)tensor->data + row * tensor->nb[1] + plane * tensor->nb[2];
}

// sums[i] += a[i * i_step + k * k_step] * b[k], over all k. A row of `sums` or `b` is N vectors.
template <int N>
void multiply(Floats *sums, int rows, const float *a, int i_step, int k_step, const Floats *b, int depth) {
    for (int i = 0; i < rows; i += ACCUMULATORS / N) {
        Floats part[ACCUMULATORS];
        UNROLLED for (int n = 0; n < ACCUMULATORS; n++) part[n] = sums[i * N + n];
        for (int k = 0; k < depth; k++) {
            UNROLLED for (int n = 0; n < ACCUMULATORS; n++) {
                part[n] += all(a[(i + n / N) * i_step + k * k_step]) * b[k * N + n % N];
            }
        }
        UNROLLED for (int n = 0; n < ACCUMULATORS; n++) sums[i * N + n] = part[n];
    }
}

// Queries that share a head of keys and values. Each has a lane in N vectors.
template <int N>
class Queries {
  public:
    Queries(const ggml_tensor *result, int head, int first, int count)
        : result(result), size(result->ne[0]), group(result->src[0]->ne[2] / result->src[1]->ne[2]),
          head(head), first(first), count(count) {}

    void attend() {
        const float scale = ggml_get_op_params_f32(result, 0);
        for (int query = 0; query < count; query++) {
            const auto *from = (const float *)row_of(result->src[0], token_of(query), head_of(query));
            for (int i = 0; i < size; i++) lane(queries, i, query) = from[i] * scale;
        }
        std::fill_n(best, N, all(HIDDEN / 2));
        for (int key = 0; key < result->src[1]->ne[1]; key += KEYS) add_keys(key);
        for (int query = 0; query < count; query++) {
            auto *to = (float *)row_of(result, head_of(query), token_of(query));
            const float total = lane(totals, 0, query);
            for (int i = 0; i < size; i++) to[i] = total > 0 ? lane(sums, i, query) / total : 0;
        }
    }

  private:
    const ggml_tensor *result;
    const int size, group, head, first, count;
    Floats queries[MAX_HEAD * N] = {}, sums[MAX_HEAD * N] = {}, totals[N] = {}, best[N], scores[KEYS * N];
    Floats loaded[KEYS * MAX_HEAD / LANES];

    int token_of(int query) const { return (first + query) / group; }
    int head_of(int query) const { return head * group + (first + query) % group; }
    static float &lane(Floats *rows, int row, int query) { return ((float *)rows)[row * N * LANES + query]; }

    // A bit for each of the keys that the mask shows to a token.
    uint32_t visible(int token, int key) const {
        const auto *mask = (const __m256i *)(row_of(result->src[3], token, 0) + key * sizeof(ggml_fp16_t));
        const auto is_zero = [&](int i) { return _mm256_cmpeq_epi16(_mm256_loadu_si256(mask + i), __m256i{}); };
        return _mm256_movemask_epi8(_mm256_permute4x64_epi64(_mm256_packs_epi16(is_zero(0), is_zero(1)), 0xD8));
    }

    const float *load(const ggml_tensor *cache, int key) {
        for (int row = 0; row < KEYS; row++) {
            const char *from = row_of(cache, key + row, head);
            for (int i = 0; i < size; i += LANES) {
                __builtin_prefetch(from + KEYS * cache->nb[1] + i * sizeof(ggml_fp16_t), 0, 2);
                loaded[(row * size + i) / LANES] = from_halves(from + i * sizeof(ggml_fp16_t));
            }
        }
        return (const float *)loaded;
    }

    void add_keys(int key) {
        uint32_t to_any = 0, to_all = ~0u;
        for (int token = token_of(0); token <= token_of(count - 1); token++) {
            to_any |= visible(token, key);
            to_all &= visible(token, key);
        }
        if (!to_any) return;
        std::fill_n(scores, KEYS * N, Floats{});
        multiply<N>(scores, KEYS, load(result->src[1], key), size, 1, queries, size);
        for (int query = 0; ~to_all && query < count; query++) {
            for (uint32_t hidden = ~visible(token_of(query), key); hidden; hidden &= hidden - 1) {
                lane(scores, __builtin_ctz(hidden), query) = HIDDEN;
            }
        }
        for (int n = 0; n < N; n++) to_weights(n);
        multiply<N>(sums, size, load(result->src[2], key), 1, size, scores, KEYS);
    }

    // A step of the online softmax: weights are relative to the best score so far.
    void to_weights(int n) {
        const auto weight = [](Floats below) {
            return below > NEGLIGIBLE ? ggml_v_expf(below > NEGLIGIBLE ? below : Floats{}) : Floats{};
        };
        Floats high = best[n];
        for (int row = 0; row < KEYS; row++) high = scores[row * N + n] > high ? scores[row * N + n] : high;
        if (std::memcmp(&high, &best[n], sizeof high) != 0) {
            const Floats factor = weight(best[n] - high);
            for (int i = 0; i < size; i++) sums[i * N + n] *= factor;
            totals[n] *= factor;
            best[n] = high;
        }
        for (int row = 0; row < KEYS; row++) {
            scores[row * N + n] = weight(scores[row * N + n] - high);
            totals[n] += scores[row * N + n];
        }
    }
};

// Without biases, caps or sinks, a mask only shows or hides.
bool is_plain(const ggml_tensor *result) {
    const ggml_tensor *q = result->src[0], *k = result->src[1], *v = result->src[2], *mask = result->src[3];
    const bool has_extras = ggml_get_op_params_f32(result, 1) || ggml_get_op_params_f32(result, 2) || result->src[4];
    return !has_extras && mask && mask->ne[2] == 1 && q->ne[3] == 1 && k->ne[1] % KEYS == 0 &&
           q->type == GGML_TYPE_F32 && k->type == GGML_TYPE_F16 && v->type == GGML_TYPE_F16 &&
           k->ne[0] == v->ne[0] && k->ne[2] == v->ne[2] && k->ne[0] <= MAX_HEAD && k->ne[0] % LANES == 0;
}

}  // namespace

extern "C" void __real_ggml_compute_forward_flash_attn_ext(const ggml_compute_params *, ggml_tensor *);

extern "C" void __wrap_ggml_compute_forward_flash_attn_ext(const ggml_compute_params *params, ggml_tensor *result) {
    if (!is_plain(result)) return __real_ggml_compute_forward_flash_attn_ext(params, result);
    const int heads = result->src[1]->ne[2];
    const int queries = result->src[0]->ne[1] * result->src[0]->ne[2] / heads;
    int job = 0;
    for (int first = 0; first < queries; first += MAX_VECTORS * LANES) {
        const int count = std::min(MAX_VECTORS * LANES, queries - first);
        for (int head = 0; head < heads; head++) {
            if (job++ % params->nth != params->ith) continue;
            if (count <= LANES) Queries<1>(result, head, first, count).attend();
            else if (count <= 2 * LANES) Queries<2>(result, head, first, count).attend();
            else Queries<MAX_VECTORS>(result, head, first, count).attend();
        }
    }
}
