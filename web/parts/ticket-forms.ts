import { act } from "../core/actions";
import { post, send } from "../core/api";
import { ask } from "../core/dialog";
import { h, type Child, type Tag } from "../core/dom";
import { icon } from "../core/icons";
import { linkTo } from "../core/view";
import { changing, field, sendOnControlEnter, submitted } from "../core/widgets";
import type { Card } from "./cards";
import type { Detail } from "./ticket-detail";

const priorities = ["critical", "high", "normal", "low"];

const listed = (text: string) =>
  text
    .split(",")
    .map((each) => each.trim())
    .filter(Boolean);
const ticketPath = (card: Card) => `/tickets/${encodeURIComponent(card.id)}`;

// The choice of worker stands for this label.
const ownLabels = (card: Card) => card.labels.filter((label) => label !== "llm-ready").join(", ");
const workers: Record<string, string> = { agent: "An agent", human: "A person", llm: "A model, in words" };

function workFields(detail?: Detail): Child {
  const kind = detail?.card.kind ?? "agent";
  const files = h("input", {
    name: "files",
    placeholder: "cart.py, prices.py",
    value: detail?.ticket_files.join(", "),
  });
  if (!(kind in workers)) return field("Files", files);
  const choices = [...new Set(["agent", "human", kind])].map((value) => h("option", { value }, workers[value]));
  const verify = { name: "verify", rows: 1, placeholder: "pytest tests/test_cart.py", value: detail?.verify };
  return [
    h(
      "div.field-row",
      field("Worked by", h("select", { name: "worker", value: kind }, choices)),
      field("Files", files),
    ),
    field(
      "Verify command",
      h(verify.value?.includes("\n") ? "textarea" : "input", { ...verify, spellcheck: "false" }),
      "It fails now, and passes once the work is done. Without one, a change needs a test of its own, or your review.",
    ),
  ];
}

function ticketFields(detail?: Detail): Child {
  const card = detail?.card;
  const priority = card?.priority ?? "normal";
  const choices = [...new Set([...priorities, priority])].map((each) => h("option", each));
  return [
    field("Title", h("input", { name: "title", required: true, autocomplete: "off", value: card?.name })),
    field("Description", h("textarea", { name: "description", rows: 4, value: detail?.description ?? "" })),
    detail?.prompt && field("Prompt", h("textarea", { name: "prompt", rows: 4, value: detail.prompt })),
    h(
      "div.field-row",
      field("Priority", h("select", { name: "priority", value: priority }, choices)),
      field("Queue", h("input", { name: "queue", placeholder: "default", value: card?.queue })),
      field("Labels", h("input", { name: "labels", placeholder: "bug, checkout", value: card && ownLabels(card) })),
    ),
    workFields(detail),
  ];
}

function createTicket(): void {
  const create = async (text: (name: string) => string) => {
    await post("/api/tickets/create", {
      title: text("title"),
      description: text("description"),
      priority: text("priority"),
      queue_name: text("queue") || "default",
      labels: listed(text("labels")),
      files: listed(text("files")),
      verify: text("verify") || null,
      for_lanes: text("worker") === "agent",
    });
    return "Ticket created.";
  };
  ask({ title: "New ticket", fields: ticketFields(), verb: "Create", send: create });
}

export function newTicketButton(): Tag {
  return h("button.button.primary", { onclick: createTicket, ...changing() }, icon("plus"), "New ticket");
}

/** Sends only what the user changed, so that it cannot undo what someone else changed meanwhile. */
export function editTicket(detail: Detail): void {
  const { card } = detail;
  const save = async (text: (name: string) => string) => {
    if (!text("title")) throw new Error("A ticket needs a title.");
    const differs = (name: string, old: string) => text(name) !== old.replaceAll("\r\n", "\n").trim();
    const hasWorker = card.kind in workers;
    const changes = {
      ...(differs("title", card.name.replaceAll(/[\r\n]/g, "")) && { title: text("title") }),
      ...(differs("description", detail.description) && { description: text("description") }),
      ...(differs("prompt", detail.prompt) && { prompt: text("prompt") }),
      ...(differs("priority", card.priority) && { priority: text("priority") }),
      ...(differs("queue", card.queue) && { queue_name: text("queue") }),
      ...(differs("labels", ownLabels(card)) && { labels: listed(text("labels")) }),
      ...(differs("files", detail.ticket_files.join(", ")) && { files: listed(text("files")) }),
      ...(hasWorker && differs("worker", card.kind) && { worker: text("worker") }),
      ...(hasWorker && differs("verify", detail.verify) && { verify: text("verify") }),
    };
    if (Object.keys(changes).length > 0) await post("/api/tickets/update", { ticket_id: card.id, ...changes });
    return `${card.id} saved.`;
  };
  ask({ title: `Edit ${card.id}`, fields: ticketFields(detail), verb: "Save", send: save });
}

export function deleteTicket({ card, awaited }: Detail): void {
  const remove = async () => {
    await send("DELETE", ticketPath(card));
    location.hash = linkTo("board");
    return `${card.id} deleted.`;
  };
  const fields = [
    h("p", `“${card.name}” and its history will be gone for good. No file of yours changes.`),
    awaited && h("p", "Other tickets wait for it. They will stop waiting, and may start at once."),
  ];
  ask({ title: `Delete ${card.id}?`, fields, verb: "Delete", destructive: true, send: remove });
}

export function answerForm(card: Card): Tag {
  const name = `answer ${card.id}`;
  const asked = card.group === "asking";
  const onsubmit = submitted((text) => {
    const change = () => post("/api/tickets/answer", { ticket_id: card.id, answer: text("answer") });
    act(name, change, `${card.id} is ${asked ? "queued again, with your answer" : "done"}.`);
  });
  const placeholder = asked ? "Your answer" : "Your answer, which closes the ticket";
  const box = { name: "answer", rows: 1, required: true, placeholder, "aria-label": `Answer to ${card.id}` };
  return h(
    "form.answer",
    { onsubmit, onkeydown: sendOnControlEnter },
    h("textarea", { ...box, ...changing() }),
    h("button.button", changing(name), "Answer"),
  );
}
