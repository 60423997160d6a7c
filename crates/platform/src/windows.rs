//! The calls to Windows that the standard library doesn't make.
#![allow(unsafe_code)]

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::os::windows::ffi::OsStrExt;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::path::Path;
use std::ptr::{null, null_mut};

use tokio::process::Child;
use windows_sys::Win32::Storage::FileSystem::{DELETE, GetDiskFreeSpaceExW, MoveFileExW};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, TerminateJobObject,
};

use crate::is_in_use;

/// A job object: a process, and all that it starts from now on.
pub struct Job(OwnedHandle);

impl Job {
    pub fn around(child: &Child) -> Option<Self> {
        // SAFETY: both arguments may be null, and the result is null or a handle that nobody owns.
        let job = unsafe { HandleOrNull::from_raw_handle(CreateJobObjectW(null(), null())) };
        let (job, process) = (OwnedHandle::try_from(job).ok()?, child.raw_handle()?);
        // SAFETY: both handles are open.
        let is_assigned = unsafe { AssignProcessToJobObject(job.as_raw_handle(), process) } != 0;
        is_assigned.then_some(Self(job))
    }

    pub fn kill(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), 1) };
    }
}

/// Windows says only "access denied" if `to` is held open. Opening it gives the true cause.
pub fn replace(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to).map_err(|error| {
        let opened = File::options().access_mode(DELETE).open(to);
        let is_denied = error.kind() == ErrorKind::PermissionDenied;
        opened.err().filter(|cause| is_denied && is_in_use(cause)).unwrap_or(error)
    })
}

pub fn rename_to_free_name(from: &Path, to: &Path) -> io::Result<()> {
    let (from, to) = (verbatim(from)?, verbatim(to)?);
    // SAFETY: both end in a zero, and outlive the call.
    match unsafe { MoveFileExW(from.as_ptr(), to.as_ptr(), 0) } {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

pub fn free_bytes(folder: &Path) -> Option<u64> {
    let (folder, mut free, mut total) = (wide(&folder.join("")).ok()?, 0, 0);
    // SAFETY: the path ends in a zero, both numbers outlive the call, and the last may be null.
    let is_told =
        unsafe { GetDiskFreeSpaceExW(folder.as_ptr(), &mut free, &mut total, null_mut()) };
    (is_told != 0 && total > 0).then_some(free)
}

/// In the form that may be longer than 260 characters. The file needn't exist, but its folder must.
fn verbatim(path: &Path) -> io::Result<Vec<u16>> {
    let (folder, name) = path.parent().zip(path.file_name()).ok_or(ErrorKind::InvalidFilename)?;
    wide(&fs::canonicalize(folder)?.join(name))
}

fn wide(path: &Path) -> io::Result<Vec<u16>> {
    let mut units: Vec<u16> = path.as_os_str().encode_wide().collect();
    if units.contains(&0) {
        return Err(ErrorKind::InvalidFilename.into());
    }
    units.push(0);
    Ok(units)
}
