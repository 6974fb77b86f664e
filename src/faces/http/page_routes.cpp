#include "faces/http/routes.hpp"
#include "util/core/base64.hpp"
#include "util/core/hash.hpp"

namespace korun::http {
namespace {

constexpr std::string_view page_script =
#include "web/main.js.inc"
    ;

constexpr std::string_view page_style =
#include "web/main.css.inc"
    ;

constexpr std::string_view page_frame = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>korun</title>
<link rel="icon" href="data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 24 24'%3E
%3Crect width='24' height='24' rx='6' fill='%234a4fd6'/%3E
%3Cpath d='M6 13l4 4 8-9' fill='none' stroke='white' stroke-width='3'/%3E%3C/svg%3E">
<style>{}</style>
<body>
<noscript>The dashboard needs JavaScript.</noscript>
<script>{}</script>
</html>
)";

std::string allowed_by_hash(std::string_view text) {
  return fmt::format("'sha256-{}'", to_base64(from_hex(sha256_hex(text))));
}

// 'self' covers the server's own WebSocket. The address may hold the token, so no referrer is sent.
WebResponse dashboard_page() {
  const std::string policy = fmt::format(
      "default-src 'none'; script-src {}; style-src {}; connect-src 'self'; img-src 'self' data: blob:; "
      "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
      allowed_by_hash(page_script), allowed_by_hash(page_style));
  return {.type = "text/html; charset=utf-8",
          .body = fmt::format(page_frame, page_style, page_script),
          .headers = {{"Content-Security-Policy", policy}, {"Referrer-Policy", "no-referrer"}}};
}

}  // namespace

Routes page_routes() {
  const auto answer = [](const RouteCall&) -> Result<WebResponse> { return dashboard_page(); };
  return {{"GET", "/", "The dashboard", {}, answer},
          {"GET", "/index.html", "The dashboard", {}, answer},
          {"GET", "/grid", "The dashboard, opened at the observed screens", {}, answer},
          {"GET", "/wizard", "The dashboard, opened at the wizard", {}, answer}};
}

}  // namespace korun::http
