// Everything that a C++ plugin needs. See docs/plugins.md.
#pragma once

#include <twinbench/sdk/calls.hpp>
#include <twinbench/sdk/declarations.hpp>
#include <twinbench/sdk/errors.hpp>
#include <twinbench/sdk/plugin.hpp>
#include <twinbench/sdk/steps.hpp>
