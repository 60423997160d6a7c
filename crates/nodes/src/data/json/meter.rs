//! Counts the memory of one thread, for a library that has no limit of its own. The only place
//! where that can be seen is the program's allocator, so this is it.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::{Cell, OnceCell};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

#[global_allocator]
static ALLOCATOR: Metered = Metered;

thread_local! {
    /// The bytes that this thread has taken since [`start`], and the most that it can.
    static METER: Cell<Option<(isize, isize)>> = const { Cell::new(None) };
    static IS_HALTED: OnceCell<Arc<AtomicBool>> = const { OnceCell::new() };
}

/// Counts from here on. An allocator can neither unwind nor fail without ending the program, so a
/// thread that asks for more than `most` bytes sets `is_halted` and sleeps for good.
pub fn start(most: isize, is_halted: Arc<AtomicBool>) {
    IS_HALTED.with(|flag| flag.set(is_halted).ok());
    METER.set(Some((0, most)));
}

pub fn taken() -> isize {
    METER.get().map_or(0, |(taken, _)| taken)
}

#[inline]
fn count(bytes: isize) {
    let Some((taken, most)) = METER.get() else { return };
    let taken = taken.saturating_add(bytes);
    METER.set(Some((taken, most)));
    if taken > most {
        halt();
    }
}

#[cold]
fn halt() -> ! {
    METER.set(None);
    IS_HALTED.try_with(|flag| flag.get().map(|flag| flag.store(true, Ordering::Relaxed))).ok();
    loop {
        thread::sleep(Duration::MAX);
    }
}

struct Metered;

// SAFETY: Every call goes on to the system's allocator as it came, and `count` doesn't unwind.
unsafe impl GlobalAlloc for Metered {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size().cast_signed());
        // SAFETY: The caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(layout.size().cast_signed());
        // SAFETY: The caller keeps the same contract.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size.cast_signed() - layout.size().cast_signed());
        // SAFETY: The caller keeps the same contract, and the block is the system's.
        unsafe { System.realloc(block, layout, size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(-layout.size().cast_signed());
        // SAFETY: The caller keeps the same contract, and the block is the system's.
        unsafe { System.dealloc(block, layout) }
    }
}
