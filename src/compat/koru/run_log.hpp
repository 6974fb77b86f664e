#pragma once

#include "ops/runs/work.hpp"

namespace korun {

// Tells of one `--queue` run in koru's terms: to .planfile/.koru/runs/, and as management events. Neither can fail it.
class RunLog {
 public:
  // The references must outlive it.
  RunLog(const Project& project, const RunRequest& request);

  void add(const Settled& settled);
  void finish(const RunResult& result);

 private:
  void write(const std::string& type, Json record);

  const Project& project_;
  const RunRequest& request_;
  std::string id_;
  Path path_;
  Fd file_;
  int iterations_ = 0;
};

}  // namespace korun
