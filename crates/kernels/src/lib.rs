//! llama.cpp's CPU kernels for several instruction sets, chosen at run time.
//!
//! llama.cpp can choose only among shared libraries, which `cargo install` doesn't install. So on
//! Linux the variants are linked into the program, and this crate defines the one function through
//! which ggml finds its CPU backend. The linker then leaves out the backend of `llama-cpp-sys-2`,
//! which other systems use. With AVX2 or AVX-512, the faster code in `x86` replaces two of ggml's functions.

#[cfg(variants)]
mod variants;

/// The name of the kernels that llama.cpp uses in this process.
pub fn name() -> &'static str {
    #[cfg(variants)]
    return variants::chosen().name;
    #[cfg(not(variants))]
    "default"
}

/// The instruction set that even the plainest kernels need, if this processor lacks it.
pub fn missing_instructions() -> Option<&'static str> {
    #[cfg(all(target_arch = "x86_64", variants))]
    return (!is_x86_feature_detected!("sse4.2")).then_some("SSE 4.2");
    #[cfg(all(target_arch = "x86_64", not(variants)))]
    return (!is_x86_feature_detected!("avx2")).then_some("AVX2");
    #[cfg(not(target_arch = "x86_64"))]
    None
}
