//! The few llama.cpp and ggml functions that `llama-cpp-2` doesn't wrap.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_char, c_int, c_void};
use std::io::Write;
use std::ptr;

use llama_cpp_sys_2 as sys;

use crate::catalog::Quantization;

/// How a downloaded tensor's values are stored, little-endian.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Float {
    Bf16,
    F32,
}

impl Float {
    pub fn bytes(self) -> usize {
        match self {
            Self::Bf16 => 2,
            Self::F32 => 4,
        }
    }
}

/// How a tensor's rows are stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Storage(sys::ggml_type);

impl Storage {
    pub const F32: Self = Self(sys::GGML_TYPE_F32);
    pub const Q4_0: Self = Self(sys::GGML_TYPE_Q4_0);
    pub const Q6_K: Self = Self(sys::GGML_TYPE_Q6_K);
    pub const Q8_0: Self = Self(sys::GGML_TYPE_Q8_0);

    pub fn to_le_bytes(self) -> [u8; 4] {
        self.0.to_le_bytes()
    }

    /// `None` unless a row is a whole number of this type's blocks.
    pub fn row_bytes(self, columns: usize) -> Option<usize> {
        // SAFETY: both only look up a valid type in a constant table.
        let (values, bytes) = unsafe { (sys::ggml_blck_size(self.0), sys::ggml_type_size(self.0)) };
        let values = values as usize;
        (columns > 0 && columns.is_multiple_of(values)).then(|| columns / values * bytes)
    }

    pub(super) fn encode(self, values: &[u8], float: Float, columns: usize) -> Vec<u8> {
        let row_bytes = self.row_bytes(columns).expect("the storage was chosen to fit the rows");
        let rows = values.len() / float.bytes() / columns;
        let count = rows * columns;
        let mut floats = vec![0_f32; count];
        let mut encoded = vec![0_u32; (rows * row_bytes).div_ceil(4)];
        // SAFETY: the source, `aligned` and `floats` each hold `count` values, and `encoded` holds
        // `rows` whole rows, aligned for any of the types. None needs an importance matrix.
        unsafe {
            if float == Float::F32 {
                ptr::copy_nonoverlapping(values.as_ptr(), floats.as_mut_ptr().cast(), count * 4);
            } else {
                let mut aligned = vec![0_u16; count];
                ptr::copy_nonoverlapping(values.as_ptr(), aligned.as_mut_ptr().cast(), count * 2);
                sys::ggml_bf16_to_fp32_row(
                    aligned.as_ptr().cast(),
                    floats.as_mut_ptr(),
                    count as i64,
                );
            }
            let (from, to) = (floats.as_ptr(), encoded.as_mut_ptr().cast());
            sys::ggml_quantize_chunk(self.0, from, to, 0, rows as i64, columns as i64, ptr::null());
            std::slice::from_raw_parts(encoded.as_ptr().cast(), rows * row_bytes).to_vec()
        }
    }
}

impl From<Quantization> for Storage {
    fn from(level: Quantization) -> Self {
        match level {
            Quantization::Q4_0 => Self::Q4_0,
            Quantization::Q8_0 => Self::Q8_0,
        }
    }
}

/// Ends the process without C++'s destructors, in which Metal asserts that no model is loaded.
pub fn exit(code: i32) -> ! {
    unsafe extern "C" {
        safe fn _exit(code: c_int) -> !;
    }
    _exit(code)
}

pub fn version() -> String {
    // SAFETY: each returns a static C string.
    let parts = unsafe {
        [sys::llama_version(), sys::ggml_version(), sys::ggml_commit()].map(|it| CStr::from_ptr(it))
    };
    format!("{parts:?} {}", tenon_kernels::name())
}

/// Logs only llama.cpp's errors, so that the end of stderr says what went wrong.
pub fn log_errors_only() {
    unsafe extern "C" fn log(level: sys::ggml_log_level, text: *const c_char, _: *mut c_void) {
        if level == sys::GGML_LOG_LEVEL_ERROR {
            // SAFETY: llama.cpp passes a C string that lasts for the call.
            let text = unsafe { CStr::from_ptr(text) };
            std::io::stderr().write_all(text.to_bytes()).ok();
        }
    }
    // SAFETY: the callback ignores its user data, and no other thread is in llama.cpp yet.
    unsafe { sys::llama_log_set(Some(log), ptr::null_mut()) }
}
