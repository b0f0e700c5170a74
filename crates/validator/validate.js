// Reads one JSON-quoted path a line, and answers each with a line that lists the file's errors and warnings.
const fs = require("fs/promises");
const path = require("path");
const readline = require("readline");
const validator = require("gltf-validator");

const ERROR = 0;
const WARNING = 1;

// The validator throws outside its promise on some files, such as those that overflow its stack.
function validate(bytes, options) {
  return new Promise((resolve, reject) => {
    process.removeAllListeners("uncaughtException").on("uncaughtException", reject);
    validator.validateBytes(bytes, options).then(resolve, reject);
  });
}

async function issuesOf(file) {
  // As in a browser, "#" and "?" end the path of a URI.
  const readSideFile = (uri) => fs.readFile(path.resolve(path.dirname(file), decodeURIComponent(uri.split(/[#?]/)[0])));
  const options = { maxIssues: 0, externalResourceFunction: async (uri) => new Uint8Array(await readSideFile(uri)) };
  try {
    const report = await validate(new Uint8Array(await fs.readFile(file)), options);
    return report.issues.messages
      .filter(({ severity }) => severity <= WARNING)
      .map(({ code, message, pointer, severity }) => ({
        code,
        message: `${pointer ?? ""}: ${message}`,
        is_error: severity === ERROR,
      }));
  } catch (error) {
    return [{ code: "UNREADABLE", message: String(error), is_error: true }];
  }
}

async function main() {
  for await (const line of readline.createInterface({ input: process.stdin })) {
    console.log(JSON.stringify(await issuesOf(JSON.parse(line))));
  }
}

main();
