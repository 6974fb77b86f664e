#include "agent/knowledge/knowledge.hpp"
#include "agent/tools/html.hpp"
#include "agent/tools/tool.hpp"
#include "util/net/http.hpp"

namespace korun::tools {
namespace {

constexpr int most_redirects = 5;
constexpr std::size_t largest_page = std::size_t{4} << 20U;
constexpr std::size_t shown_of_page = tool_result_limit / 2;

// Each address on the way is judged like the first. Leaves `url` at the last.
Result<HttpResponse> fetch_following(const ToolUse& use, Url& url) {
  for (int hops = 0; hops <= most_redirects; ++hops) {
    if (const auto allowed = use.require({.kind = ToolAction::Kind::fetch, .subject = url.text(), .harmless = true});
        !allowed)
      return fail("{}{}", hops == 0 ? "" : fmt::format("It redirects to {}. ", url.shown()), allowed.error().message);
    auto response = send_http({.url = url.text(),
                               .headers = {{"accept", "text/markdown, text/html;q=0.9, */*;q=0.5"}},
                               .body_limit = largest_page,
                               .total_timeout = std::chrono::seconds(30),
                               .public_only = !use.kit.permissions.allows_private(url)},
                              use.context);
    if (!response && response.error().message.ends_with("private address")) {
      return fail("{}. Only the rule web_fetch({}) in permissions.allow would permit it.", response.error().message,
                  url.origin());
    }
    if (!response || response->status / 100 != 3 || response->header("location").empty()) return response;
    url = TRY(url.follow(response->header("location")));
  }
  return fail("It redirects more than {} times.", most_redirects);
}

// The paragraphs that hold most of the query's words, in the page's order.
std::string passages_about(const std::string& page, const std::string& query) {
  static const Pattern word(R"([\w\x80-\xff]{2,})");
  static const Pattern paragraph(R"((?:[^\n]+\n?){1,30})");
  const auto words = word.find_all(query);
  std::vector<std::pair<std::ptrdiff_t, std::string_view>> scored;
  for (const auto& found : paragraph.find_all(page)) {
    const std::string text = lower(found[0]);
    const auto score = std::ranges::count_if(words, [&](const auto& each) { return text.contains(each[0]); });
    if (score > 0) scored.emplace_back(score, found[0]);
  }
  std::ranges::stable_sort(scored, std::greater(), [](const auto& each) { return each.first; });
  std::size_t count = 0;
  for (std::size_t size = 0; count < scored.size() && size < shown_of_page; ++count)
    size += scored[count].second.size();
  scored.resize(count);
  std::ranges::sort(scored, {}, [](const auto& each) { return each.second.data(); });
  std::string passages;
  for (const auto& each : scored) passages.append(trim(each.second)).append("\n\n");
  return passages.empty() ? "Nothing on the page has a word of the query." : passages;
}

Result<std::string> fetch_page(const ToolUse& use) {
  const std::string written(trim(use.text("url")));
  auto url = Url::parse(written.contains("://") ? written : "https://" + written);
  if (!url) return fail("That is {}.", url.error().message);
  const HttpResponse response = TRY(fetch_following(use, *url));
  if (!response.succeeded()) return fail("{} answered with the status {}.", url->shown(), response.status);
  if (response.body.contains('\0')) return fail("{} is not text.", url->shown());
  const std::string type = lower(response.header("content-type"));
  const bool is_html = type.contains("html") || (type.empty() && trim(response.body).starts_with('<'));
  const std::string page = printable(is_html ? TRY(html_to_markdown(response.body, *url)) : response.body);
  if (const auto& knowledge = use.caller.knowledge; knowledge && !trim(page).empty()) {
    const auto kept = knowledge->search->store().keep_page({url->shown(), page});
    if (!kept) use.context.notice("the page cannot be searched later: " + kept.error().message);
  }
  if (page.size() <= shown_of_page) return trim(page).empty() ? "The page has no text." : page;
  if (use.arguments.contains("query")) return passages_about(page, lower(shorten(use.text("query"), 500)));
  return shorten(page, shown_of_page) + "\n[The page goes on. Give a query to get the parts about it.]";
}

}  // namespace

Tool web_fetch_tool() {
  return {{"web_fetch", "Read a web page; of a long one, the parts about query.", parameters_of({"url", "query?"})},
          Tool::Nature::reads,
          "fetching",
          fetch_page};
}

}  // namespace korun::tools
