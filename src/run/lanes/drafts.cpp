#include "run/lanes/drafts.hpp"

#include "agent/llm/chat.hpp"
#include "agent/llm/wire.hpp"
#include "agent/tools/toolbox.hpp"
#include "run/lanes/draft_splice.hpp"
#include "util/formats/yaml.hpp"

namespace korun::lanes {
namespace {

constexpr std::int64_t small_model = 8'000'000'000;  // parameters
constexpr int longest_draft = 1500;                  // tokens

const Json& draft_requests() {
  static const Json requests = *parse_yaml(
#include "run/lanes/drafts.yaml.inc"
      , "drafts.yaml");
  return requests;
}

struct DraftedFile {
  std::string path;
  std::string before;
  std::string after;
};

// The first file that a code block changes. Only one, as two files may have functions of the same name.
std::optional<DraftedFile> drafted_file(const Assignment& assignment, std::string_view reply) {
  const workspace::ProjectFiles files(assignment.slot.stage().site, assignment.slot.tree());
  for (const auto& block : code_blocks(reply)) {
    for (const auto& path : assignment.outline.files) {
      const std::string before = files.read(path);
      if (auto after = with_draft(path, before, block, assignment.outline.leads)) return {{path, before, *after}};
    }
  }
  return std::nullopt;
}

bool rambles(std::string_view reply) {
  constexpr std::size_t most_prose = 300;
  std::size_t prose = 0;
  bool in_code = false;
  for (const auto line : split_lines(reply)) {
    in_code = in_code != trim(line).starts_with("```");
    prose += in_code ? 0 : line.size();
  }
  return prose > most_prose && !is_bare_code(reply);
}

Result<LaneEnd> write_draft(config::ProviderSettings provider, const config::ToolSettings& tools,
                            const Assignment& assignment, const Context& context) {
  const FaultOutline& outline = assignment.outline;
  if (outline.files.empty()) return LaneEnd{.failure = "cannot tell which code is at fault", .is_unsuited = true};
  const Json& wanted = draft_requests().at(assignment.number % draft_requests().size());
  const std::string earlier = field(wanted, "earlier") == true ? outline.earlier : "";
  // A small model heeds most what comes last.
  const std::array messages{llm::ChatMessage{
      .text = fmt::format("{}{}{}\n{}", outline.text, earlier, trim(outline.task), text_at(wanted, "ask"))}};
  const llm::ChatRequest request{
      .messages = messages, .max_output_tokens = longest_draft, .is_enough = [&](std::string_view text) {
        return trim(text).ends_with("```") ? drafted_file(assignment, text).has_value() : rambles(text);
      }};
  context.progress(fmt::format("waiting for draft {} from {}", assignment.number + 1, provider.model));
  llm::ChatReply reply = TRY(llm::ask_model(provider, request, context));
  if (reply.ending == llm::ChatReply::Ending::overflow)
    return LaneEnd{.failure = "cannot fit the code into the model's window", .is_unsuited = true};
  // The server counts only at the end of a reply.
  if (reply.input_tokens == 0) reply.input_tokens = llm::estimated_tokens(std::ssize(messages[0].text));
  assignment.on_spend(llm::spend_of(reply, provider));
  const auto file = drafted_file(assignment, reply.text);
  if (!file) return LaneEnd{reply.text};
  const tools::ToolContext tool_context{
      assignment.slot.project_files(), assignment.slot.seen_project(), {}, assignment.policy, tools};
  const auto edited = edit_as_agent(tool_context, file->path, file->before, file->after, context);
  if (!edited && edited.error().fault != Fault::conflict) return std::unexpected(edited.error());
  return LaneEnd{reply.text, "", edited ? "" : "could not make its edit: " + edited.error().message};
}

}  // namespace

bool wants_drafts(const config::ProviderSettings& provider, const config::AgentSettings& settings,
                  const config::KnowledgeSettings& knowledge) {
  return knowledge.hooks.empty() &&
         settings.drafts.value_or(provider.parameters > 0 && provider.parameters < small_model);
}

Lane drafts_lane(const config::ProviderSettings& provider, const config::ToolSettings& tools) {
  return {.name = "drafts",
          .model = provider.model,
          .drafts = static_cast<int>(draft_requests().size()),
          .suits = [](const Target& target) { return !target.empty(); },
          .work = std::bind_front(write_draft, provider, tools)};
}

Result<> edit_as_agent(tools::ToolContext tool_context, const std::string& path, const std::string& before,
                       const std::string& after, const Context& context) {
  tool_context.settings.servers.clear();
  tool_context.checks = nullptr;
  const auto toolbox = TRY(tools::Toolbox::open(std::move(tool_context), context));
  const llm::ToolCall call{"draft", "edit_file", {{"path", path}, {"old_str", before}, {"new_str", after}}};
  const tools::ToolOutcome outcome = TRY(toolbox->run({call}, context)).at(0);
  if (outcome.kind == tools::ToolOutcome::Kind::edited) return {};
  return fail(Fault::conflict, "{}", first_line(outcome.text));
}

}  // namespace korun::lanes
