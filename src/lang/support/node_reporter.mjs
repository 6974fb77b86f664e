// A reporter for node:test that writes the part of Jest's JSON report that korun reads.
// Node's own JUnit output names no files.
import { fileURLToPath } from "node:url";
import { inspect } from "node:util";

const lateError = /^(Error|Warning): .* generated asynchronous activity/;

/**
 * @typedef {{ fullName: string, status: string, failureMessages: string[], location: { line?: number } }} Case
 * @typedef {{ name: string, status: string, message: string, assertionResults: Case[] }} Suite
 */

/**
 * @param {AsyncIterable<import("node:test/reporters").TestEvent>} events
 * @returns {AsyncGenerator<string>}
 */
export default async function* report(events) {
  /** @type {Map<string, Suite>} */
  const suites = new Map();
  /** @type {string[]} */
  const names = [];
  /** @type {string | undefined} */
  let latestFile;
  /** @type {(file?: string) => Suite} */
  const suiteOf = (file = "") => {
    const name = file.startsWith("file:") ? fileURLToPath(file) : file;
    const suite = suites.get(name) ?? { name, status: "passed", message: "", assertionResults: [] };
    suites.set(name, suite);
    return suite;
  };
  for await (const event of events) {
    if (event.type === "test:stderr") suiteOf(event.data.file).message += event.data.message;
    // An error that is thrown after its test has ended fails the run, but no test.
    // Node 18 calls it a warning and names no file, but reports one file after another.
    if (event.type === "test:diagnostic" && lateError.test(event.data.message)) {
      const suite = suiteOf(latestFile);
      suite.status = "failed";
      suite.message += `${event.data.message}\n`;
    }
    if (event.type === "test:start") names.splice(event.data.nesting, Infinity, event.data.name);
    if (event.type !== "test:pass" && event.type !== "test:fail") continue;
    const { name, file, line, nesting, skip, todo, details } = event.data;
    latestFile = file;
    const suite = suiteOf(file);
    const error = event.type === "test:fail" ? event.data.details.error : undefined;
    const onlyChildrenFailed = error && "failureType" in error && error.failureType === "subtestsFailed";
    const standsForFile = nesting === 0 && (suite.name === name || suite.name.endsWith(`/${name}`));
    if (standsForFile || details.type === "suite") {
      if (error && !onlyChildrenFailed) {
        suite.status = "failed";
        suite.message += inspect(error.cause ?? error);
      }
      continue;
    }
    // A test that fails only through its subtests is counted by them.
    const failed = error && !onlyChildrenFailed;
    suite.assertionResults.push({
      fullName: [...names.slice(0, nesting), name].join(" > "),
      status: skip !== undefined || todo !== undefined ? "skipped" : failed ? "failed" : "passed",
      failureMessages: failed ? [inspect(error.cause ?? error)] : [],
      location: { line },
    });
  }
  yield JSON.stringify({ testResults: [...suites.values()] });
}
