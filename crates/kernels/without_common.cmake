# llama-cpp-2 always turns on llama.cpp's `common` library, which Tenon never calls and which takes
# minutes to compile.
set(LLAMA_BUILD_COMMON OFF)
