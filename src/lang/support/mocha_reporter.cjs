// A reporter for Mocha that writes the part of Jest's JSON report that korun reads.
const { writeFileSync } = require("node:fs");

/**
 * @typedef {{ file?: string, parent?: { file?: string }, fullTitle(): string }} Test
 * @typedef {{ fullName: string, status: string, failureMessages: string[] }} Case
 */

module.exports = class Reporter {
  /** @param {import("node:events").EventEmitter} runner */
  constructor(runner) {
    /** @type {Map<string, Case[]>} */
    const files = new Map();
    for (const [event, status] of Object.entries({ pass: "passed", fail: "failed", pending: "skipped" })) {
      runner.on(event, (/** @type {Test} */ test, /** @type {Error | undefined} */ error) => {
        const file = test.file ?? test.parent?.file ?? "";
        const cases = files.get(file) ?? [];
        cases.push({ fullName: test.fullTitle(), status, failureMessages: error ? [error.stack ?? `${error}`] : [] });
        files.set(file, cases);
      });
    }
    runner.on("end", () => {
      /** @type {object[]} */
      const testResults = [...files].map(([name, assertionResults]) => ({ name, assertionResults }));
      const write = () => writeFileSync(`${process.env.KORUN_REPORT}`, JSON.stringify({ testResults }));
      write();
      // Mocha's exit code counts the tests that failed, so it would not tell of an error that comes after them.
      process.on("uncaughtExceptionMonitor", (error) => {
        testResults.push({ name: "", status: "failed", message: error.stack ?? `${error}` });
        write();
      });
    });
  }
};
