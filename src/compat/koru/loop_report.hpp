#pragma once

#include "compat/koru/loop_status.hpp"
#include "compat/koru/stdio_events.hpp"
#include "ops/runs/autonomous.hpp"

namespace korun::compat {

using StdioSink = std::function<void(const StdioEvent&)>;

// Tells of a loop as koru's stdio events.
class LoopReport : public ops::LoopObserver {
 public:
  // `request` must outlive it.
  LoopReport(const project::Project& project, const ops::LoopRequest& request, bool semcod_artifacts, StdioSink sink);

  void session_started(const std::string& ticket_sources);
  // An event of the running cycle. It gets the cycle's number, and secrets are masked.
  void send(const std::string& type, const Json& payload);
  LoopStatus& status() { return status_; }

  void cycle_started(int number) override;
  void step_failed(std::string_view step, const Error& error) override;
  void stale_released(std::size_t count, Duration stale_after) override;
  void scan_skipped(ops::ScanSkip why, int clean_scans) override;
  void scanned(const ops::ScanCounts& counts) override;
  void queue_worked(const ops::QueueRound& round, const Context& context) override;
  void cycle_ended(const ops::IdeDecision* ide) override;
  void sleeping(Duration longest) override;
  void loop_ended(ops::LoopEnd why) override;

 private:
  void send_as_it_is(const std::string& type, const Json& payload) { sink_(formatter_.format(type, payload)); }

  Path folder_;
  Secrets secrets_;
  const ops::LoopRequest& request_;
  bool semcod_artifacts_;
  StdioSink sink_;
  StdioEventFormatter formatter_;
  LoopStatus status_;
};

}  // namespace korun::compat
