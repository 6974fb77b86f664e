#pragma once

#include <deque>
#include <map>

#include "ide/daemon.hpp"
#include "ide/extension.hpp"

namespace korun::ide {

// What a daemon writes down and tells of itself. A log that cannot be written gets one notice, and stops nothing.
class DaemonRecords {
 public:
  // The references must outlive it.
  DaemonRecords(const DaemonSetup& setup, const Context& context) : setup_(setup), context_(context) {}

  void audit(std::string_view event, Json fields);
  void plugin_event(const Json& plugin, const Json& message);
  void console_log(const Json& plugin, const Json& message);
  // A plugin that keeps coming back with the same fault is logged only now and then.
  void rejection(const Json& plugin, const ExtensionPackage& expected, const std::string& reason);
  Json status(const Json& plugins);

 private:
  void check(const Result<>& written);
  Json cleaned(const Json& message, const Strings& keys, std::size_t size) const;

  const DaemonSetup& setup_;
  const Context& context_;
  Time started_ = now();
  bool has_warned_ = false;
  std::deque<Json> console_;
  std::deque<Json> rejections_;
  std::map<std::string, Time> rejection_logged_;
  Json ides_;
  Time ides_seen_;
};

// The fields that an audit record of a drive has.
Json drive_audit_fields(const Json& reply, const std::string& ide, std::size_t chars, bool submit);

}  // namespace korun::ide
