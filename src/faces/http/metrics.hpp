#pragma once

#include <mutex>

#include "faces/http/route.hpp"

namespace korun::http {

// One family of samples, in Prometheus's text format. A name that ends in _total is a counter.
class MetricFamily {
 public:
  MetricFamily(std::string name, std::string_view help);
  void add(const std::map<std::string, std::string>& labels, double value);
  const std::string& text() const { return text_; }

 private:
  std::string name_;
  std::string text_;
};

// Threads may share it.
class RequestMetrics {
 public:
  // `route` is null for a request that has none.
  void count(const Route* route, int status, std::chrono::duration<double> took);
  std::string text() const;

 private:
  mutable std::mutex mutex_;
  std::map<std::pair<const Route*, int>, std::pair<double, double>> tallies_;  // requests, and their seconds
};

// Tickets by status, and what each lane has done and spent.
Result<std::string> project_metrics(const project::Caller& caller);

}  // namespace korun::http
