// An implementation at one point, as a visit drives it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "worker/protocol/messages.hpp"

namespace twinbench::harness {

/// The implementation does not take this point or these settings, or cannot run here.
class Declined : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

enum class Phase : std::uint8_t {
  compute,  ///< run, with the inputs already on the device
  total,    ///< upload, run and download
};

struct Outputs {
  std::vector<ArrayView> arrays;  ///< on the host, valid until the next call
  bool converged = true;
  std::string message;
};

/// Every function returns only once the device is idle.
class Runner {
 public:
  Runner() = default;
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;
  virtual ~Runner() = default;

  /// What it runs on, where its plugin's record cannot say.
  [[nodiscard]] virtual std::string library() const { return {}; }

  /// Starts its device. May throw `Declined`.
  virtual void start() = 0;

  /// Returns the settings that it resolved. May throw `Declined`.
  virtual Values setup() = 0;

  /// Makes the arrays. It follows `setup`, which may decline the point or omit an output. One that
  /// is set up again, with other settings, keeps its arrays.
  virtual void allocate() = 0;

  /// Takes copies of the inputs, on the host.
  virtual void load(const std::vector<ArrayView>& inputs) = 0;

  /// For the calls with this seed.
  virtual void upload(std::uint64_t seed) = 0;

  /// Whether the total time is more than the compute time.
  [[nodiscard]] virtual bool transfers() const = 0;

  /// Whether it is a library that has its own `upload` or `download`.
  [[nodiscard]] virtual bool own_transfers() const { return false; }

  /// Whether any code of the implementation's runs in an upload or a download.
  [[nodiscard]] virtual bool sees_transfers() const { return true; }

  /// Whether `setup` may follow `teardown`.
  [[nodiscard]] virtual bool sets_up_again() const { return true; }

  /// The seconds that a batch of calls costs however few they are.
  virtual double batch_overhead() { return 0; }

  /// Makes sure that what the last call wrote cannot pass for the next one's outputs.
  virtual void poison(std::byte pattern) = 0;

  virtual void call(Phase phase, std::int64_t calls, std::uint64_t seed) = 0;

  /// What the last call gave.
  virtual Outputs outputs() = 0;

  /// A few bytes from all over the outputs, taken at once; none where they are out of sight.
  [[nodiscard]] virtual std::vector<std::byte> sample_outputs() const { return {}; }

  /// Lets it look for work that is done outside `run`. Says what it found, if anything.
  virtual std::string inspect(std::uint64_t /*seed*/) { return {}; }

  /// A failed check for each input that was changed and each array whose bounds were crossed.
  virtual std::vector<Check> faults(const std::vector<ArrayView>& pristine_inputs) = 0;

  virtual void teardown() = 0;
};

// Each loads the implementation. `task` must outlive the result.
std::unique_ptr<Runner> library_runner(const VisitTask& task);
/// With a `worker_task`, the command may take over this worker, and then this does not return.
std::unique_ptr<Runner> command_runner(const VisitTask& task, const std::string& worker_task = {});

using MakeRunner = std::function<std::unique_ptr<Runner>(VisitTask&)>;

}  // namespace twinbench::harness
