// Gene expression by tau-leaping (Gillespie, 2001), written once for every kind of device. In each
// leap, every reaction fires a Poisson number of times, at a rate that depends on the cell's state.
#pragma once

#include <twinbench/poisson/draw.hpp>

struct Cell {
  int messengers = 100;
  int proteins = 1000;

  bool operator==(const Cell&) const = default;
};

/// With `Real` as float, it uses no double.
template <class Real, twinbench::poisson::Method method = twinbench::poisson::Method::inversion,
          class Source>
TWINBENCH_INLINE Cell simulate(Source bits) {
  constexpr int leaps = 100;
  // The rates for one leap: of the gene, and then of each molecule.
  constexpr Real transcription = 4;
  constexpr Real messenger_decay = 0.02F;
  constexpr Real translation = 0.5F;
  constexpr Real protein_decay = 0.01F;
  using twinbench::poisson::draw;
  Cell cell;
  for (int leap = 0; leap < leaps; ++leap) {
    const auto messengers = static_cast<Real>(cell.messengers);
    const auto proteins = static_cast<Real>(cell.proteins);
    cell.messengers += draw<method>(transcription, bits);
    cell.messengers -= draw<method>(messenger_decay * messengers, bits);
    cell.proteins += draw<method>(translation * messengers, bits);
    cell.proteins -= draw<method>(protein_decay * proteins, bits);
  }
  return cell;
}
