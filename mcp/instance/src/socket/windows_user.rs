//! Who runs this process, as Windows names them in access rules.
#![allow(unsafe_code)]

use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::ptr::null_mut;

use widestring::U16CStr;
use windows_sys::Win32::Foundation::LocalFree;
use windows_sys::Win32::Security::Authorization::ConvertSidToStringSidW;
use windows_sys::Win32::Security::{GetTokenInformation, TOKEN_QUERY, TOKEN_USER, TokenUser};
use windows_sys::Win32::System::Threading::{GetCurrentProcess, OpenProcessToken};

/// Such as `S-1-5-21-…-1001`.
pub(super) fn security_id() -> io::Result<String> {
    let check = |succeeded: i32| if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) };
    // Room for the record and the longest id, aligned for the pointer that the record starts with.
    let (mut record, mut length) = ([0usize; 32], 0);
    let (mut token, mut text) = (null_mut(), null_mut());
    // SAFETY: each result is read only after its call has succeeded, and `record` outlives the pointer into it. The
    // token and the text are ours to release, and each is released once.
    unsafe {
        check(OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &mut token))?;
        let (token, size) = (OwnedHandle::from_raw_handle(token), size_of_val(&record) as u32);
        check(GetTokenInformation(token.as_raw_handle(), TokenUser, record.as_mut_ptr().cast(), size, &mut length))?;
        check(ConvertSidToStringSidW((*record.as_ptr().cast::<TOKEN_USER>()).User.Sid, &mut text))?;
        let id = U16CStr::from_ptr_str(text).to_string_lossy();
        LocalFree(text.cast());
        Ok(id)
    }
}
