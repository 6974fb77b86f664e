#pragma once

#include "ops/operation.hpp"

namespace korun::ops {

// One call of an operation through one of its endpoints; both must outlive it. Every face runs operations this way.
class OperationRequest {
 public:
  OperationRequest(const Operation& operation, const Endpoint& endpoint);
  OperationRequest(const OperationRequest&) = delete;

  // Those that the endpoint takes, under its names and at its defaults. A face may write through them.
  const Parameters& parameters() const { return parameters_; }
  const std::string& format() const { return format_; }
  // A JSON Schema of an object of all the parameters.
  Json schema() const;

  // Sets the arguments from a JSON object, in which null counts as absent. An error names all that is wrong.
  Result<> read_json(const Json& given);
  // Checks that the caller may run the operation, and runs it.
  Result<OperationResult> run(OperationCall call);

 private:
  Json normalised(const Json& given) const;

  const Operation& operation_;
  const Endpoint& endpoint_;
  OperationArguments arguments_;
  Parameters parameters_;
  std::string format_;
  Strings notices_;
};

// The result's JSON, parsed if need be.
Result<Json> json_of(OperationResult result);

}  // namespace korun::ops
