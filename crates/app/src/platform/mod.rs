//! Settings of the process that the system's libraries read.
#![expect(unsafe_code)]

mod dialog_watchdog;

pub(crate) use self::dialog_watchdog::with_dialog_watchdog;

/// Turns off Mesa's layer for choosing devices where there is no desktop login, as on a server, unless the user has set
/// it to work. It prints errors that mean nothing there, and the renderer chooses for itself. This must be called
/// before any thread starts.
pub(crate) fn quieten_mesa() {
    let is_unset = |name| std::env::var_os(name).is_none();
    if cfg!(target_os = "linux") && ["XDG_RUNTIME_DIR", "MESA_VK_DEVICE_SELECT", "DRI_PRIME"].into_iter().all(is_unset)
    {
        // SAFETY: no other thread exists yet.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
}

/// Makes glibc return large blocks to the system. Otherwise, once it has seen one freed, it serves the like from each
/// thread's own heap, and those never shrink. Over a day of pictures and scenes made on short-lived threads, more is
/// then held unused than is used.
pub(crate) fn return_large_blocks() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: both take any size, and lock what they change.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 1 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 2 << 20);
    }
}

/// Makes glibc return the free pages among its small blocks, of which a closed scene leaves many. It takes a thread of its
/// own, since a large heap takes long to go through.
pub(crate) fn return_free_pages() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it locks each heap, and touches only free blocks.
    std::thread::spawn(|| unsafe { libc::malloc_trim(0) });
}

/// Lets this thread, and those that it starts, give way to the window's.
pub(crate) fn lower_thread_priority() {
    // Elsewhere this would act on the whole process.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it touches no memory.
    unsafe {
        libc::nice(5);
    }
}
