// Prints how many tokens a second llama.cpp reads and writes, measured as llama-bench does.
//
// Usage: native GGUF THREADS READ_TOKENS WRITTEN_TOKENS

#include <cstdio>
#include <cstdlib>
#include <vector>

#include "llama.h"

// Passes `count` arbitrary tokens to the model, `batch` at a time, from an empty context.
static double tokens_per_second(llama_context* context, int count, int batch) {
    llama_memory_clear(llama_get_memory(context), false);
    std::vector<llama_token> tokens(batch, 1000);
    const int64_t start = llama_time_us();
    for (int done = 0; done < count; done += batch) {
        if (llama_decode(context, llama_batch_get_one(tokens.data(), batch)) != 0) std::exit(1);
        llama_synchronize(context);
    }
    return count * 1e6 / (llama_time_us() - start);
}

int main(int argc, char** argv) {
    if (argc != 5) return 2;
    const int threads = std::atoi(argv[2]), read = std::atoi(argv[3]), written = std::atoi(argv[4]);
    llama_backend_init();
    llama_model* model = llama_model_load_from_file(argv[1], llama_model_default_params());
    if (!model) return 1;
    llama_context_params params = llama_context_default_params();
    params.n_ctx = read + written;
    params.n_threads = params.n_threads_batch = threads;
    llama_context* context = llama_init_from_model(model, params);
    if (!context) return 1;

    tokens_per_second(context, 8, 8);
    const double reads = tokens_per_second(context, read, read);
    const double writes = tokens_per_second(context, written, 1);
    std::printf("{\"read_per_second\": %f, \"written_per_second\": %f}\n", reads, writes);
    llama_free(context);
    llama_model_free(model);
}
