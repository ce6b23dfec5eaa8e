// Gene expression by tau-leaping (Gillespie, 2001), written once for the CPU and the GPU. In each
// leap, every reaction fires a Poisson number of times, at a rate that depends on the cell's state.
#pragma once

#include <twinbench/poisson/draw.hpp>

#include <vector>

inline constexpr int leaps = 100;

// Rates for one leap: of a gene, and then of each molecule.
inline constexpr float transcription = 4;
inline constexpr float messenger_decay = 0.02F;
inline constexpr float translation = 0.5F;
inline constexpr float protein_decay = 0.01F;

struct Cell {
  int messengers = 100;
  int proteins = 1000;

  bool operator==(const Cell&) const = default;
};

TWINBENCH_INLINE Cell simulate(std::uint64_t seed, std::uint64_t index) {
  using twinbench::poisson::draw;
  twinbench::PhiloxEngine bits({seed}, index);  // a cuRAND state or std::mt19937 would do too
  Cell cell;
  for (int leap = 0; leap < leaps; ++leap) {
    const auto messengers = static_cast<float>(cell.messengers);
    const auto proteins = static_cast<float>(cell.proteins);
    cell.messengers += draw(transcription, bits);
    cell.messengers -= draw(messenger_decay * messengers, bits);
    cell.proteins += draw(translation * messengers, bits);
    cell.proteins -= draw(protein_decay * proteins, bits);
  }
  return cell;
}

/// Empty if there is no GPU.
std::vector<Cell> simulate_on_gpu(std::uint64_t seed, std::size_t count);
