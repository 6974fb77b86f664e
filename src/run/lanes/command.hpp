#pragma once

#include "run/lanes/lane.hpp"

// What every lane that is another program has in common.
namespace korun::lanes {

std::string lane_prompt(const Assignment& assignment);
// Writes the prompt's file, and gives the command that is told of it.
Result<workspace::SlotCommand> lane_command(const config::LaneSettings& settings, const Assignment& assignment,
                                            const Context& context);
// What it left in the file for that, if anything.
std::string question_of_lane(const Assignment& assignment);

}  // namespace korun::lanes
