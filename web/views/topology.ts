import { act, isRunning } from "../core/actions";
import { get, post } from "../core/api";
import { h, type Child, type Tag } from "../core/dom";
import { capitalised } from "../core/format";
import { defineView } from "../core/view";
import { changing, pageHead, panel, pill, withCode } from "../core/widgets";

interface Topology {
  pipelines: Record<string, { enabled: boolean; description: string; components: string[]; trigger: string }>;
  components: Record<string, { enabled: boolean; role: string; available: boolean }>;
}

const wanted = new Map<string, boolean>();

function switchRow(section: keyof Topology, id: string, enabled: boolean, text: string, aside: Child): Tag {
  const name = `${section} ${id}`;
  const onchange = () => {
    if (!isRunning(name)) wanted.set(name, !enabled);
    act(name, () => post("/api/topology", { [section]: { [id]: !enabled } }), `${id} is ${enabled ? "off" : "on"}.`);
  };
  const checked = isRunning(name) ? wanted.get(name) : enabled;
  return h(
    "li",
    { key: id },
    h("div.grow", h("strong", id), h("p.reason", capitalised(text))),
    aside,
    h("input", { type: "checkbox", role: "switch", "aria-label": id, checked, onchange, ...changing(name) }),
  );
}

function render({ pipelines, components }: Topology): Child {
  const pipelineRows = Object.entries(pipelines).map(([id, each]) => {
    const needed = id.startsWith("gate:") ? each.components : [...new Set([...each.components, "koru", "planfile"])];
    const off = needed.filter((name) => components[name]?.enabled === false);
    const aside = each.enabled && off.length > 0 && pill("plain", `without ${off.join(", ")}`);
    return switchRow("pipelines", id, each.enabled, each.description, aside);
  });
  // korun itself is these two.
  const isMissing = (id: string) => !components[id]?.available && id !== "koru" && id !== "planfile";
  const componentRows = Object.entries(components).map(([id, each]) =>
    switchRow("components", id, each.enabled, each.role, isMissing(id) && pill("plain", "Not installed")),
  );
  return [
    pageHead("Topology", withCode("A switch is saved in `.koru/topology.yaml`. The loop obeys it from its next step.")),
    h("div.halves", panel("Pipelines", h("ul.rows", pipelineRows)), panel("Components", h("ul.rows", componentRows))),
  ];
}

export const topology = defineView({
  id: "topology",
  title: "Topology",
  icon: "switches",
  topics: ["topology"],
  load: () => get<Topology>("/api/topology"),
  render,
});
