//! The variants that `build.rs` makes, and the choice among them.
#![allow(unsafe_code)]

use std::sync::OnceLock;

use llama_cpp_sys_2::ggml_backend_reg_t;

/// Names slower kernels to use, for tests and comparisons.
const OVERRIDE: &str = "TENON_CPU_KERNELS";

pub struct Variant {
    pub name: &'static str,
    register: unsafe extern "C" fn() -> ggml_backend_reg_t,
}

pub fn chosen() -> &'static Variant {
    static CHOSEN: OnceLock<Variant> = OnceLock::new();
    CHOSEN.get_or_init(|| {
        let mut usable = usable();
        let wanted = std::env::var(OVERRIDE).unwrap_or_default();
        let index = usable.iter().position(|variant| variant.name == wanted);
        usable.swap_remove(index.unwrap_or(usable.len() - 1))
    })
}

#[unsafe(no_mangle)]
extern "C" fn ggml_backend_cpu_reg() -> ggml_backend_reg_t {
    // SAFETY: this is ggml's own function, built for instructions that the processor has.
    unsafe { (chosen().register)() }
}

/// Those that this processor can run, slowest first.
#[cfg(target_arch = "x86_64")]
fn usable() -> Vec<Variant> {
    unsafe extern "C" {
        fn tenon_cpu_sse42() -> ggml_backend_reg_t;
        fn tenon_cpu_avx2() -> ggml_backend_reg_t;
        fn tenon_cpu_avx512() -> ggml_backend_reg_t;
    }
    macro_rules! has {
        ($($feature:tt),+) => { $(is_x86_feature_detected!($feature))&&+ };
    }
    let mut usable = vec![Variant { name: "sse42", register: tenon_cpu_sse42 }];
    if has!("avx2", "bmi2", "f16c", "fma") {
        usable.push(Variant { name: "avx2", register: tenon_cpu_avx2 });
        if has!("avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl", "avx512vnni") {
            usable.push(Variant { name: "avx512", register: tenon_cpu_avx512 });
        }
    }
    usable
}

#[cfg(target_arch = "aarch64")]
fn usable() -> Vec<Variant> {
    use std::arch::is_aarch64_feature_detected;

    unsafe extern "C" {
        fn tenon_cpu_neon() -> ggml_backend_reg_t;
        fn tenon_cpu_dotprod() -> ggml_backend_reg_t;
    }
    let mut usable = vec![Variant { name: "neon", register: tenon_cpu_neon }];
    if is_aarch64_feature_detected!("dotprod") && is_aarch64_feature_detected!("fp16") {
        usable.push(Variant { name: "dotprod", register: tenon_cpu_dotprod });
    }
    usable
}
