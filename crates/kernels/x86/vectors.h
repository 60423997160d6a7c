// The few vector operations that differ between AVX2 and AVX-512. Arithmetic uses GCC's operators.
#pragma once

#include <immintrin.h>

#include <cstdint>

#ifdef __AVX512VNNI__
constexpr int LANES = 16;
using Floats = __m512;
inline Floats all(float value) { return _mm512_set1_ps(value); }
inline Floats from_halves(const void *at) { return _mm512_cvtph_ps(_mm256_loadu_si256((const __m256i *)at)); }
#else
constexpr int LANES = 8;
using Floats = __m256;
inline Floats all(float value) { return _mm256_set1_ps(value); }
inline Floats from_halves(const void *at) { return _mm256_cvtph_ps(_mm_loadu_si128((const __m128i *)at)); }
#endif

using Ints = int32_t __attribute__((vector_size(LANES * 4)));

#define UNROLLED _Pragma("GCC unroll 16")
