#include "compat/koru/queue_status.hpp"

#include <gtest/gtest.h>

#include "ops/runs/run_outcome.hpp"

namespace korun {
namespace {

TEST(QueueStatus, OneTicketDecidesHowARunEnded) {
  using enum TicketOutcome;
  const queue::Settled done{.id = "done", .executor = "agent", .how = landed};
  const queue::Settled asks{.id = "asks", .executor = "human", .how = waiting};
  const queue::Settled held{.id = "held", .executor = "agent", .how = review};
  const queue::Settled red{.id = "red", .executor = "agent", .how = blocked};
  const queue::Settled untrusted{.id = "untrusted", .executor = "shell", .how = waiting};
  const queue::Settled unknown{.id = "unknown", .executor = "ftp", .how = waiting};
  struct Row {
    std::vector<queue::Settled> settled;
    bool drained;
    std::string deciding;
    std::string status;
  };
  for (const Row& row : std::initializer_list<Row>{
           {{}, true, "", "idle"},
           {{}, false, "", "idle"},
           {{done, red}, true, "", "idle"},
           {{asks, done}, false, "done", "completed"},
           {{done, red}, false, "red", "failed"},
           {{held, asks, done}, true, "held", "waiting_input"},
           {{untrusted, asks}, true, "untrusted", "failed"},
           {{untrusted, unknown, done}, true, "unknown", "unsupported_executor"},
       }) {
    const ops::RunResult result{.settled = row.settled, .drained = row.drained};
    const queue::Settled* deciding = ops::deciding_ticket(result);
    EXPECT_EQ(deciding == nullptr ? "" : deciding->id, row.deciding);
    EXPECT_EQ(compat::tally_of(result).last_status, row.status) << row.deciding;
  }
  EXPECT_EQ(compat::tally_of({.settled = {done, asks, red, held, untrusted}}).summary(),
            "iterations=5 completed=1 failed=2 waiting=2 last_status=failed waiting_ticket=asks");
}

}  // namespace
}  // namespace korun
