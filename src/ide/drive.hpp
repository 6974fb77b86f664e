#pragma once

#include "util/core/time.hpp"
#include "util/formats/json.hpp"
#include "util/os/files.hpp"

namespace korun::ide {

constexpr std::size_t largest_ide_prompt = std::size_t{128} << 10U;

// A prompt for an IDE's chat.
struct DriveRequest {
  std::string text;
  std::string ide = "auto";
  bool submit = true;
  bool require_plugin = false;  // never the keyboard
  std::string strategy_hint;

  // koru's daemon knows nothing of the rest.
  Path project;  // whose window must get it; empty for the daemon's
  bool strict_version = false;
  bool strict_ack = false;
  bool needs_click = false;  // the caret may be anywhere, so the keyboard is used only after a calibrated click

  static Result<DriveRequest> from_message(const Json& message);
  // Its fields, without a type or an id.
  Json to_json() const;
  // Fault::bad_input if it is blank or too large.
  Result<> check_text() const;
};

// As the environment says, else `usual`.
bool wants_strict_version(bool usual);
bool wants_strict_ack(bool usual);
// How long a plugin may take over a prompt.
Duration drive_timeout();

// The reply to a drive that a plugin has acknowledged: that ack, with what it proves.
Json judge_plugin_ack(Json ack, const DriveRequest& request, const std::string& ide);
// The same for one that only a message.sent has answered.
Json reply_by_event();
// `verification` is a word for what stopped it.
Json failed_drive(std::string_view verification, const std::string& message);
// False only if the reply shows that none of the text reached the chat.
bool may_have_arrived(const Json& reply);

}  // namespace korun::ide
