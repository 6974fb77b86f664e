import { get } from "../core/api";
import { h, type Child, type Tag } from "../core/dom";
import { capitalised } from "../core/format";
import { icon } from "../core/icons";
import { refresh } from "../core/session";
import { linkTo } from "../core/view";
import { changing, notice, panel, when, withCode } from "../core/widgets";
import { isForAPerson, labelPills, looks, priorityPill, proofPill, statusPill, ticketId, type Card } from "./cards";
import { acceptButton, rejectButton, retryButton, reviewPath, undoButton } from "./decisions";
import { showDiff } from "./diff";
import { attemptsPanel, evidencePanel, type Candidate, type PastAttempt } from "./evidence";
import { answerForm, deleteTicket, editTicket } from "./ticket-forms";
import "./ticket-detail.css";

export interface Detail {
  card: Card;
  description: string;
  /** Empty unless it says more than the description. */
  prompt: string;
  /** What its worker is told, or its script. */
  errand: string;
  /** Questions, answers and people's notes, in their order. */
  dialogue: string[];
  ticket_files: string[];
  /** Whether other tickets wait for it. */
  awaited: boolean;
  criteria: string[];
  notes: string[];
  verify: string;
  receipt: Record<string, unknown> | null;
  attempts: PastAttempt[];
  /** Of the change shown; 0 if there is none. */
  number: number;
  candidate: Candidate | null;
  diff: string;
  diff_cut: boolean;
}

let chosen = { id: "", change: 0 };

export function readDetail(id: string): Promise<Detail> {
  if (chosen.id !== id) chosen = { id, change: 0 };
  return get(reviewPath(id), { candidate: chosen.change });
}

/** The one that accept and undo act on: the first of the last attempt that made any. */
function latestChange(attempts: PastAttempt[]): number {
  const counts = attempts.map((each) => each.candidates?.length ?? 0).filter(Boolean);
  return counts.slice(0, -1).reduce((sum, count) => sum + count, Math.min(counts.length, 1));
}

function decisions({ card, candidate, attempts, number }: Detail): Child {
  const isLatest = candidate !== null && number === latestChange(attempts);
  const landed = attempts.some((each) => each.outcome === "landed" || each.outcome === "accepted");
  const acceptable = card.group === "review" || (card.group === "blocked" && candidate?.verdict !== "refused");
  return [
    card.group === "done" && isLatest && landed && undoButton(card.id),
    (card.group === "blocked" || card.group === "canceled") && retryButton(card.id),
    card.group === "review" && rejectButton(card.id),
    isLatest && acceptable && acceptButton(card.id),
  ];
}

function heading(detail: Detail, level: string): Tag {
  const { card } = detail;
  const tool = (label: string, name: "edit" | "trash", onclick: () => void) =>
    h("button.icon-button", { key: label, "aria-label": label, title: label, onclick, ...changing() }, icon(name));
  return h(
    "header.page-head",
    h(
      "div.summary",
      h(`${level}.ticket-title`, card.name),
      h(
        "div.meta",
        ticketId(card.id),
        statusPill(card),
        proofPill(card),
        priorityPill(card),
        labelPills(card),
        when(card.time),
      ),
    ),
    h(
      "div.tools",
      h(
        "a.icon-button",
        { href: linkTo("trace", card.id), "aria-label": "Its trace", title: "Its trace" },
        icon("clock"),
      ),
      tool("Edit", "edit", () => editTicket(detail)),
      tool("Delete", "trash", () => deleteTicket(detail)),
      decisions(detail),
    ),
  );
}

function standing({ card, candidate }: Detail): Child {
  if (card.group === "asking" || isForAPerson(card)) {
    const question = card.group === "asking" && h("p.prose", card.reason);
    return panel(card.group === "asking" ? "Question" : "For you", h("div.padded.summary", question, answerForm(card)));
  }
  const needsWords = (card.group === "blocked" || card.group === "review") && card.reason !== candidate?.reason;
  return needsWords && card.reason && notice(looks[card.group].tone, withCode(capitalised(card.reason)));
}

function request({ card, description, errand, criteria, verify }: Detail): Child {
  const parts = card.kind === "shell" || card.kind === "llm" ? [description.trim(), errand] : [errand];
  const texts = [...new Set(parts)].filter((text) => text && text !== card.name && text !== card.reason);
  const content = [
    texts.map((text) => h("p.prose", card.kind === "shell" && text === errand ? h("code", text) : text)),
    criteria.length > 0 &&
      h(
        "ul",
        criteria.map((each) => h("li", each)),
      ),
    h(
      "div.meta",
      h("span", `Worked by: ${card.kind}`),
      h("span", `Queue: ${card.queue}`),
      verify && h("span", "Verified by: ", h("code", verify)),
    ),
  ];
  return h("div.request.summary", content);
}

function remarks({ notes, dialogue, receipt }: Detail): Child {
  const output = [receipt?.output, receipt?.stdout]
    .filter((each) => typeof each === "string")
    .join("\n")
    .trim();
  const rows = notes.map((note) => h("li.prose", note));
  const said = dialogue.map((each) => h("li.prose", each));
  return [
    dialogue.some((each) => each.startsWith("Answer: ")) && panel("Questions and answers", h("ol.rows", said)),
    output && panel("Output", h("pre.output", { tabindex: 0 }, output)),
    rows.length > 0 && panel("Notes", h("ol.rows", rows)),
  ];
}

function changePanel({ card, candidate, number, attempts, diff, diff_cut }: Detail): Child {
  if (!candidate) return number > 0 && notice("plain", "Its change is not stored on this machine.");
  const rest = [h("code", `korun show ${card.id} --candidate ${number} --format patch`), " prints all of it."];
  return [
    number !== latestChange(attempts) &&
      notice("plain", `This is change ${number}. Only change ${latestChange(attempts)} can be accepted or undone.`),
    candidate.code && evidencePanel(candidate),
    diff && panel("Diff", showDiff(diff, candidate.pieces ?? [], diff_cut, rest)),
  ];
}

export function showDetail(detail: Detail, level: "h1" | "h2"): Tag {
  const show = (change: number) => {
    chosen = { id: detail.card.id, change: change === latestChange(detail.attempts) ? 0 : change };
    void refresh();
  };
  return h(
    "article.stack",
    { key: detail.card.id },
    heading(detail, level),
    request(detail),
    standing(detail),
    changePanel(detail),
    attemptsPanel(detail.attempts, detail.number, show),
    remarks(detail),
  );
}
