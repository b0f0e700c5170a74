//! A virtual X display with the program's window on it, driven by xdotool.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::sandbox::Sandbox;

/// Killed outright when dropped.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

const SIZE: [usize; 2] = [1000, 700];

pub(crate) struct Screen {
    display: String,
    _server: Process,
    /// Where the server keeps its pixels.
    folder: tempfile::TempDir,
}

impl Screen {
    pub(crate) fn new() -> Self {
        // Without -noreset the server restarts whenever xdotool leaves.
        let arguments = format!("-displayfd 1 -screen 0 {}x{}x24 -nolisten tcp -noreset -fbdir", SIZE[0], SIZE[1]);
        let (folder, mut server) = (tempfile::tempdir().unwrap(), Command::new("Xvfb"));
        let server =
            server.args(arguments.split(' ')).arg(folder.path()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut server = Process(server.expect("Xvfb is installed; scripts/test sees to that"));
        let number = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        Self { display: format!(":{number}"), _server: server, folder }
    }

    pub(crate) fn magenta_pixels(&self) -> usize {
        let dump = std::fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
        let pixels = dump.rchunks_exact(4).take(SIZE[0] * SIZE[1]);
        pixels.filter(|pixel| pixel[0] > 200 && pixel[1] < 100 && pixel[2] > 200).count()
    }

    /// Starts the program, and waits until its title holds `title`.
    pub(crate) fn open(&self, sandbox: &Sandbox, arguments: &str, title: &str) -> Window<'_> {
        self.start(sandbox.command(arguments), sandbox, title)
    }

    pub(crate) fn start(&self, mut command: Command, sandbox: &Sandbox, title: &str) -> Window<'_> {
        // With no zenity and no D-Bus, paths are typed into the window.
        command.env("DISPLAY", &self.display).env("PATH", "").env("DBUS_SESSION_BUS_ADDRESS", "disabled:");
        command.env("MAQUETTE_DEVICE_FAILURE_CUE", sandbox.path("fail"));
        let process = Process(command.spawn().unwrap());
        let search = || self.xdotool(&format!("search --all --onlyvisible --pid {} --name {title}", process.0.id()));
        wait_until(title, || !search().is_empty());
        let window = Window { screen: self, id: search(), process };
        self.xdotool(&format!("windowfocus --sync {0} mousemove --window {0} 460 320", window.id));
        window
    }

    fn xdotool(&self, words: &str) -> String {
        let output = Command::new("xdotool").args(words.split(' ')).env("DISPLAY", &self.display).output();
        String::from_utf8(output.expect("xdotool is installed; scripts/test sees to that").stdout)
            .unwrap()
            .trim()
            .to_owned()
    }
}

pub(crate) struct Window<'a> {
    screen: &'a Screen,
    id: String,
    process: Process,
}

impl Window<'_> {
    pub(crate) fn input(&self, words: &str) {
        self.screen.xdotool(words);
    }

    pub(crate) fn resize(&self, width: u32, height: u32) {
        self.input(&format!("windowsize --sync {} {width} {height}", self.id));
    }

    #[track_caller]
    pub(crate) fn wait_for_title(&self, title: &str) {
        wait_until(title, || self.screen.xdotool(&format!("getwindowname {}", self.id)) == title);
    }

    /// `None` while it runs, and `Some(None)` if a signal ended it.
    pub(crate) fn exit_code(&mut self) -> Option<Option<i32>> {
        self.process.0.try_wait().unwrap().map(|status| status.code())
    }
}

#[track_caller]
pub(crate) fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !condition() {
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}
