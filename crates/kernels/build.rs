//! Builds ggml's CPU backend once for each instruction set, as objects that can be linked together.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

type Fallible<T> = Result<T, Box<dyn Error>>;

const X86_FEATURES: [&str; 8] =
    ["SSE42", "AVX", "F16C", "FMA", "AVX2", "BMI2", "AVX512", "AVX512_VNNI"];

/// The functions of ggml that the files in `x86` stand in for.
const REPLACED: [(&str, &str); 2] = [
    ("x86/attention.cpp", "ggml_compute_forward_flash_attn_ext"),
    ("x86/q4_0.cpp", "ggml_gemm_q4_0_8x8_q8_0"),
];
const AVX2_FLAGS: &str = "-mavx2 -mfma -mf16c";
const AVX512_FLAGS: &str =
    "-mavx2 -mfma -mf16c -mavx512f -mavx512bw -mavx512dq -mavx512vl -mavx512vnni";

struct Variant {
    name: &'static str,
    /// For the files in `x86`, if it has them.
    flags: Option<&'static str>,
    options: Vec<(String, &'static str)>,
}

impl Variant {
    /// Uses the first `count` of [`X86_FEATURES`].
    fn x86(name: &'static str, count: usize, flags: Option<&'static str>) -> Self {
        let option = |(index, feature)| {
            (format!("GGML_{feature}"), if index < count { "ON" } else { "OFF" })
        };
        Self { name, flags, options: X86_FEATURES.into_iter().enumerate().map(option).collect() }
    }

    fn arm(name: &'static str, architecture: &'static str) -> Self {
        Self { name, flags: None, options: vec![("GGML_CPU_ARM_ARCH".to_owned(), architecture)] }
    }
}

fn main() -> Fallible<()> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-changed=x86");
    println!("cargo::rustc-check-cfg=cfg(variants)");
    let target = (env::var("CARGO_CFG_TARGET_OS")?, env::var("CARGO_CFG_TARGET_ARCH")?);
    let variants = match (target.0.as_str(), target.1.as_str()) {
        ("linux", "x86_64") => {
            vec![
                Variant::x86("sse42", 1, None),
                Variant::x86("avx2", 6, Some(AVX2_FLAGS)),
                Variant::x86("avx512", 8, Some(AVX512_FLAGS)),
            ]
        }
        ("linux", "aarch64") => {
            vec![Variant::arm("neon", "armv8-a"), Variant::arm("dotprod", "armv8.2-a+dotprod+fp16")]
        }
        _ => return Ok(()),
    };

    let llama = PathBuf::from(env::var("DEP_LLAMA_ROOT")?);
    let (source, out) = (llama_source(&llama)?, PathBuf::from(env::var("OUT_DIR")?));
    let mut library = cc::Build::new();
    for variant in &variants {
        // Beside llama.cpp's own build, so that clippy and the tests share these minutes of work.
        let archive = compile(variant, &source, &llama.join("kernels").join(variant.name))?;
        let object = out.join(variant.name).with_extension("o");
        let own = variant.flags.map(|flags| compile_own(flags, &source, &out.join(variant.name)));
        let own = own.transpose()?.unwrap_or_default();
        isolate(&archive, &own, &format!("tenon_cpu_{}", variant.name), &object)?;
        library.object(object);
    }
    library.try_compile("tenon_kernels")?;
    println!("cargo::rustc-cfg=variants");
    Ok(())
}

/// The sources that `llama-cpp-sys-2` has built, so that the versions always match.
fn llama_source(llama: &Path) -> Fallible<PathBuf> {
    let cache = fs::read_to_string(llama.join("build/CMakeCache.txt"))?;
    let source = cache.lines().find_map(|it| it.strip_prefix("CMAKE_HOME_DIRECTORY:INTERNAL="));
    Ok(source.ok_or("llama.cpp's CMake cache doesn't name its sources")?.into())
}

fn compile(variant: &Variant, source: &Path, out: &Path) -> Fallible<PathBuf> {
    let mut config = cmake::Config::new(source);
    config.out_dir(out).profile("Release").build_target("ggml-cpu");
    // Leaves out the libraries that the backend links to, which `llama-cpp-sys-2` has.
    config.define("CMAKE_OPTIMIZE_DEPENDENCIES", "ON");
    for part in ["APP", "COMMON", "EXAMPLES", "SERVER", "TESTS", "TOOLS"] {
        config.define(format!("LLAMA_BUILD_{part}"), "OFF");
    }
    for option in ["BUILD_SHARED_LIBS", "GGML_NATIVE", "GGML_OPENMP"] {
        config.define(option, "OFF");
    }
    for (option, value) in &variant.options {
        config.define(option, value);
    }
    // objcopy can't make GCC's unique symbols local.
    if cc::Build::new().cpp(true).try_get_compiler()?.is_like_gnu() {
        config.cxxflag("-fno-gnu-unique");
    }
    Ok(config.build().join("build/ggml/src/libggml-cpu.a"))
}

fn compile_own(flags: &str, source: &Path, out: &Path) -> Fallible<Vec<PathBuf>> {
    let mut build = cc::Build::new();
    build.cpp(true).std("gnu++17").opt_level(3).debug(false).warnings(false).out_dir(out);
    build.includes(["include", "src", "src/ggml-cpu"].map(|it| source.join("ggml").join(it)));
    build.flags(flags.split(' ')).flag("-ffp-contract=fast").flag_if_supported("-fno-gnu-unique");
    Ok(build.files(REPLACED.map(|(file, _)| file)).try_compile_intermediates()?)
}

/// Merges an archive and our `own` objects into one object whose only global symbol is `entry`.
/// Otherwise the linker would take a function from one variant for all, and an older processor would
/// crash in it.
fn isolate(archive: &Path, own: &[PathBuf], entry: &str, object: &Path) -> Fallible<()> {
    let merge = ["--relocatable", "--force-group-allocation", "--whole-archive"];
    let wraps = own.iter().zip(REPLACED).map(|(_, (_, function))| format!("--wrap={function}"));
    run(tool("LD", "ld").args(merge).args(wraps).args(own).arg(archive).arg("-o").arg(object))?;
    let rename = format!("--redefine-sym=ggml_backend_cpu_reg={entry}");
    run(tool("OBJCOPY", "objcopy").args([&rename, "--keep-global-symbol", entry]).arg(object))
}

fn tool(variable: &str, default: &str) -> Command {
    println!("cargo::rerun-if-env-changed={variable}");
    Command::new(env::var_os(variable).unwrap_or_else(|| default.into()))
}

fn run(command: &mut Command) -> Fallible<()> {
    match command.status() {
        Ok(status) if status.success() => Ok(()),
        Ok(status) => Err(format!("{command:?} failed ({status})").into()),
        Err(cause) => Err(format!("{command:?} can't start: {cause}").into()),
    }
}
