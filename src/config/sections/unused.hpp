#pragma once

#include "config/setting.hpp"

namespace korun::config {

// Keys of koru's and KodRun's files that have no effect here. A notice names those that a file sets.
struct UnusedSection {
  static inline const UnusedSetting repair_models{
      {.key = "queue.repair_models",
       .help = "koru's choice of models for repairs. korun tries the lanes of `work.ladder`."}};
  static inline const UnusedSetting repair_structured_output{
      {.key = "queue.repair_structured_output",
       .help = "koru's switch for the form of a repair. korun judges the files that a lane changed."}};
  static inline const UnusedSetting todo2code{
      {.key = "queue.todo2code", .help = "koru's settings for its todo2code tool."}};
  static inline const UnusedSetting format{
      {.key = "providers.*.format", .help = "KodRun's format for a model's replies."}};
  static inline const UnusedSetting max_workers{
      {.key = "agent.max_workers",
       .help = "KodRun's number of workers. korun has `agent.max_tool_workers` and `agent.max_parallel_tasks`."}};
  static inline const UnusedSetting auto_commit{
      {.key = "agent.auto_commit", .help = "KodRun's switch for committing the agent's changes."}};
  static inline const UnusedSetting prefetch_code{
      {.key = "agent.prefetch_code", .help = "KodRun's switch for reading code before the model asks for it."}};
  static inline const UnusedSetting specialist_timeout{
      {.key = "agent.specialist_timeout", .help = "KodRun's time limit for a specialist's review."}};
  static inline const UnusedSetting temperature{
      {.key = "agent.temperature",
       .help = "KodRun's temperature for the agent. korun has `providers.NAME.temperature`."}};
  static inline const UnusedSetting embedding_model{
      {.key = "rag.embedding_model",
       .help = "KodRun's former choice of an embedding model. korun has `rag.provider`."}};
  static inline const UnusedSetting index_dirs{
      {.key = "rag.index_dirs", .help = "KodRun's former list of folders to index."}};
  static inline const UnusedSetting exclude_dirs{
      {.key = "rag.exclude_dirs", .help = "KodRun's former list of folders to leave out of the index."}};
  static inline const UnusedSetting max_chunks_per_file{
      {.key = "rag.max_chunks_per_file", .help = "KodRun's former limit on the passages of one file."}};
};

}  // namespace korun::config
