// Turns a class or a function into the steps of an implementation.
#pragma once

#include <twinbench/plugin.h>
#include <twinbench/sdk/calls.hpp>
#include <twinbench/sdk/errors.hpp>

#include <cstdint>
#include <exception>
#include <new>
#include <string>
#include <utility>

namespace twinbench::sdk {

/// Made by `steps` or `unavailable`.
struct Steps {
  decltype(TwinbenchImplementation::setup) setup = nullptr;
  decltype(TwinbenchImplementation::run) run = nullptr;
  decltype(TwinbenchImplementation::teardown) teardown = nullptr;
  decltype(TwinbenchImplementation::upload) upload = nullptr;
  decltype(TwinbenchImplementation::download) download = nullptr;
  std::string unavailable{};
  decltype(TwinbenchImplementation::update) update = nullptr;
};

namespace detail {

/// Runs a step, turning any exception into a status and a message.
template <class Step>
std::int32_t guard(const TwinbenchCall* call, const Step& step) noexcept {
  try {
    step();
    return TWINBENCH_DONE;
  } catch (const Declined& declined) {
    call->host->set_message(call, declined.what());
    return TWINBENCH_DECLINED;
  } catch (const InvalidParameter& invalid) {
    call->host->blame(call, invalid.parameter().c_str());
    call->host->set_message(call, invalid.what());
  } catch (const std::bad_alloc&) {
    call->host->set_message(call, "out of memory");
  } catch (const std::exception& error) {
    call->host->set_message(call, error.what());
  } catch (...) {
    call->host->set_message(call, "an exception that is no std::exception");
  }
  return TWINBENCH_ERROR;
}

template <class Run>
std::int32_t guard_run(const TwinbenchCall* abi_call, const Run& run) noexcept {
  const Call call(*abi_call);
  const std::int32_t status = guard(abi_call, [&] { run(call); });
  return status == TWINBENCH_DONE && !call.converged() ? TWINBENCH_UNCONVERGED : status;
}

}  // namespace detail

/// Steps from a class with a constructor from `const Setup&` and a member `run(const Call&)`.
/// It may also have `upload(const Transfer&)` and `download(const Transfer&)`, and
/// `take_parameters(const Setup&)`, which adopts those in `abi().changed` or throws `Declined`.
template <class State>
Steps steps() {
  Steps result;
  result.setup = [](const TwinbenchCall* call, void** state) {
    return detail::guard(call, [&] { *state = new State(Setup(*call)); });
  };
  result.run = [](const TwinbenchCall* abi_call, void* state) {
    return detail::guard_run(abi_call,
                             [&](const Call& call) { static_cast<State*>(state)->run(call); });
  };
  result.teardown = [](void* state) { delete static_cast<State*>(state); };
  if constexpr (requires(State state, Transfer transfer) { state.upload(transfer); }) {
    result.upload = [](const TwinbenchCall* call, void* state) {
      return detail::guard(call, [&] { static_cast<State*>(state)->upload(Transfer(*call)); });
    };
  }
  if constexpr (requires(State state, Transfer transfer) { state.download(transfer); }) {
    result.download = [](const TwinbenchCall* call, void* state) {
      return detail::guard(call, [&] { static_cast<State*>(state)->download(Transfer(*call)); });
    };
  }
  if constexpr (requires(State state, Setup setup) { state.take_parameters(setup); }) {
    result.update = [](const TwinbenchCall* call, void* state) {
      return detail::guard(call,
                           [&] { static_cast<State*>(state)->take_parameters(Setup(*call)); });
    };
  }
  return result;
}

/// Steps from a function, for an implementation that needs no setup.
template <void (*run)(const Call&)>
Steps steps() {
  Steps result;
  result.run = [](const TwinbenchCall* call, void*) { return detail::guard_run(call, run); };
  return result;
}

/// For an implementation that this build cannot run. Its cases are skipped with this reason.
inline Steps unavailable(std::string reason) {
  return {.unavailable = std::move(reason)};
}

}  // namespace twinbench::sdk

/// Its argument where the plugin is built with CUDA, and `unavailable` where it is not.
#ifdef TWINBENCH_WITH_CUDA
#define TWINBENCH_IF_CUDA(...) (__VA_ARGS__)
#else
#define TWINBENCH_IF_CUDA(...) ::twinbench::sdk::unavailable("it was built without CUDA")
#endif
