// The worker's half of the guards: it makes the calls of a trial, and sees what only it can see.
#pragma once

#include "worker/process/session.hpp"

namespace twinbench::harness {

/// Adds to the session's result a timed snapshot for each call of its task's trial, and a fault if
/// the implementation does its work before `run` starts or after it returns.
void make_trial_calls(Session& session);

}  // namespace twinbench::harness
