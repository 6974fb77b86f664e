import { h, type Child, type Tag } from "../core/dom";
import { capitalised, duration, short } from "../core/format";
import { panel, pill, withCode, type Tone } from "../core/widgets";
import type { Piece } from "./diff";

export interface Candidate {
  lane: string;
  model: string;
  verdict: "done" | "review" | "refused";
  /** Empty if it was never judged. */
  code: string;
  reason: string;
  proof: string;
  detail: string;
  /** For each gate, what each of its runs gave. */
  gates: Record<string, Record<string, string>> | null;
  pieces?: Piece[];
  opinion?: string;
  install: string[];
  output: string;
}

export interface PastAttempt {
  lane: string;
  model?: string;
  outcome: string;
  reason?: string;
  candidates?: string[];
  seconds?: number;
  tokens?: number;
}

const verdicts = {
  done: pill("good", "Verified"),
  review: pill("warn", "Needs review"),
  refused: pill("bad", "Refused"),
};

export function toneOfOutcome(outcome: string): Tone {
  if (["landed", "accepted", "verified", "completed", "done"].includes(outcome)) return "good";
  if (["refused", "rejected", "blocked", "not landed"].includes(outcome)) return "bad";
  return ["review", "asked", "asking", "undone", "waiting"].includes(outcome) ? "warn" : "plain";
}

export function laneName({ lane, model }: { lane: string; model?: string }): string {
  return model ? `${lane} (${model})` : lane;
}

export function table(headings: Child[], rows: Tag[]): Tag {
  return h("div.table-box", h("table.table", h("thead", h("tr", headings)), h("tbody", rows)));
}

function gateTable(gates: Record<string, Record<string, string>>): Child {
  const runs = [...new Set(Object.values(gates).flatMap((each) => Object.keys(each)))];
  const rows = Object.entries(gates).map(([gate, results]) =>
    h(
      "tr",
      h("td", h("code", gate)),
      runs.map((run) => h("td", results[run] ?? "–")),
    ),
  );
  return (
    rows.length > 0 &&
    table(
      ["Gate", ...runs].map((name) => h("th", capitalised(name))),
      rows,
    )
  );
}

function foldedOutput(title: string, text: string, open = false): Child {
  return (
    text.trim() &&
    h("details.fold", { key: title, open }, h("summary", title), h("pre.output", { tabindex: 0 }, text.trim()))
  );
}

export function evidencePanel(candidate: Candidate): Tag {
  const proof = candidate.proof === "own-test" ? "a test that the change adds" : candidate.proof || "none";
  const summary = h(
    "div.padded.summary",
    h("p.prose", withCode(capitalised(candidate.reason))),
    h("div.meta", h("span", `Lane: ${laneName(candidate)}`), h("span", `Proof: ${proof}`)),
    candidate.opinion && candidate.opinion !== candidate.reason && h("p", `Second opinion: ${candidate.opinion}`),
    candidate.install.map((command) =>
      h("p", "Its dependencies changed. Once it has landed, run ", h("code", command)),
    ),
  );
  const outputs = [
    foldedOutput(candidate.code === "unaccounted" ? "What nothing proves" : "Failures", candidate.detail, true),
    foldedOutput("The lane's last words", candidate.output),
  ];
  return panel("Evidence", [summary, gateTable(candidate.gates ?? {}), outputs], verdicts[candidate.verdict]);
}

/** Changes are numbered from 1 across all attempts. */
export function attemptsPanel(attempts: PastAttempt[], shown: number, show: (change: number) => void): Child {
  let changes = 0;
  const choice = (change: number) =>
    h("button.button", { "aria-pressed": String(change === shown), onclick: () => show(change) }, `Change ${change}`);
  const several = attempts.flatMap((each) => each.candidates ?? []).length > 1;
  const row = (attempt: PastAttempt) => {
    const spent = [duration(attempt.seconds ?? 0), attempt.tokens && `${short(attempt.tokens)} tokens`].filter(Boolean);
    return h(
      "li",
      h(
        "div.grow.summary",
        h(
          "div.meta",
          h("strong", laneName(attempt)),
          pill(toneOfOutcome(attempt.outcome), attempt.outcome),
          spent.join(" · "),
        ),
        h("p.reason", withCode(capitalised(attempt.reason ?? ""))),
      ),
      h("div.tools", several && attempt.candidates?.map(() => choice(++changes))),
    );
  };
  return attempts.length > 0 && panel("Attempts", h("ol.rows", attempts.map(row)));
}
