//! Runs the Khronos validator in one Node.js process for all tests, since starting it takes longer than using it.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::{LazyLock, Mutex, PoisonError};

use crate::Issue;

const NOT_INSTALLED: &str = "the Khronos validator does not run; scripts/test installs it";

/// The validator's process. It ends when the test binary does, because its input closes.
struct Server {
    process: Child,
    replies: BufReader<ChildStdout>,
}

impl Server {
    fn start() -> Self {
        let mut command = Command::new("node");
        command.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/validate.js")).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = command.spawn().expect(NOT_INSTALLED);
        let replies = BufReader::new(process.stdout.take().expect("its output is piped"));
        Self { process, replies }
    }
}

pub(crate) fn validate(path: &Path) -> Vec<Issue> {
    static SERVER: LazyLock<Mutex<Server>> = LazyLock::new(|| Mutex::new(Server::start()));
    let mut server = SERVER.lock().unwrap_or_else(PoisonError::into_inner);
    let requests = server.process.stdin.as_mut().expect("its input is piped");
    writeln!(requests, "{}", serde_json::Value::from(path.to_string_lossy())).expect(NOT_INSTALLED);
    let mut reply = String::new();
    server.replies.read_line(&mut reply).expect(NOT_INSTALLED);
    serde_json::from_str(&reply).expect(NOT_INSTALLED)
}
