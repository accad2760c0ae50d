// Seeded random use of three mirrors, beside a model made of std::vector. The same runs go over
// simulated streams in CI and over a real GPU.
#pragma once

#include <sample/format.hpp>
#include <sample/pattern.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <random>

#include <string>
#include <utility>
#include <vector>

/// A rig supplies the mirrors and their kernels. Mirrors 0 and 1 share a stream, and 2 has another:
///   make(which, size)                 a new mirror
///   update(which, span, data, keep)   queues x = keep * x + data(i)
///   watch(which, span, expected)      queues a comparison
///   delay(which)                      lets that stream fall behind
///   finish()                          waits, and returns how many watched elements were wrong
template <class Rig>
class mirror_model {
public:
  mirror_model(Rig& rig, std::uint64_t seed) : rig_{&rig}, seed_{seed}, random_{seed} {
    for (unsigned which = 0; which < 3; ++which) {
      const std::size_t size = any_size();
      pairs_.push_back({rig.make(which, size), std::vector<unsigned>(size)});
    }
  }

  /// What went wrong; empty if nothing did.
  std::string run(unsigned steps) {
    for (step_ = 0; step_ < steps && problem_.empty(); ++step_) {
      act(below(3));
      for (const pair& one : pairs_) {
        const auto [uploads, downloads] = one.real.transfers();
        require(uploads == one.uploads && downloads == one.downloads, "the number of transfers");
        require(one.real.size() == one.model.size(), "the size");
      }
    }
    for (pair& one : pairs_) {
      require(std::ranges::equal(one.real.host_read(), one.model), "the final contents");
    }
    require(rig_->finish() == 0, "what a kernel saw");
    return problem_;
  }

private:
  struct pair {
    typename Rig::mirror real;
    std::vector<unsigned> model;
    bool on_host = true;
    bool on_device = false;
    std::size_t uploads = 0;
    std::size_t downloads = 0;

    void need_host() { downloads += std::exchange(on_host, true) ? 0 : 1; }
    void need_device() { uploads += std::exchange(on_device, true) ? 0 : 1; }
    void written(bool device) {
      on_device = device;
      on_host = !device;
    }
  };

  unsigned below(std::size_t limit) { return static_cast<unsigned>(random_() % limit); }

  // Few sizes, so that whole copies are common.
  std::size_t any_size() { return std::array<std::size_t, 6>{0, 1, 7, 300, 300, 300}[below(6)]; }

  void require(bool holds, const char* what) {
    if (!holds && problem_.empty()) {
      problem_ = sample::format("seed {}, step {}: {} is wrong", seed_, step_, what);
    }
  }

  void act(unsigned which) {
    pair& one = pairs_[which];
    switch (below(12)) {
    case 0:
      one.need_host();
      require(std::ranges::equal(one.real.host_read(), one.model), "what the host saw");
      break;
    case 1:
      one.need_device();
      rig_->watch(which, one.real.device_read(), one.model);
      break;
    case 2:
    case 3:
      one.need_device();
      one.real.prefetch();
      break;
    case 4:
      resize(one);
      break;
    case 5:
      rig_->delay(which);
      break;
    case 6:
    case 7:
      copy(one, pairs_[below(3)]);
      break;
    default:
      update(which, below(2) == 0, 3 * below(2));
    }
  }

  void update(unsigned which, bool device, unsigned keep) {
    pair& one = pairs_[which];
    const sample::pattern data{seed_, step_, 0};
    const auto apply = [&](auto&& words) {
      for (std::size_t i = 0; i < words.size(); ++i) {
        words[i] = (keep * words[i]) + data(i);
      }
    };
    apply(one.model);
    if (keep != 0) {
      device ? one.need_device() : one.need_host();
    }
    one.written(device);
    if (device) {
      rig_->update(which, keep == 0 ? one.real.device_write() : one.real.device_read_write(), data,
                   keep);
    } else {
      apply(keep == 0 ? one.real.host_write() : one.real.host_read_write());
    }
  }

  void resize(pair& one) {
    const std::size_t size = any_size();
    if (size > one.model.size()) { // the new zeros are on the host
      one.downloads += one.on_host || one.model.empty() ? 0 : 1;
      one.written(false);
    } else if (size < one.model.size()) {
      one.written(one.on_device && size > 0);
    }
    one.real.resize(size);
    one.model.resize(size);
  }

  void copy(pair& to, pair& from) {
    const std::size_t most = std::min(to.model.size(), from.model.size());
    const std::size_t count = below(2) == 0 ? most : below(most + 1);
    const std::size_t first = below(from.model.size() - count + 1);
    const std::size_t place = below(to.model.size() - count + 1);
    to.real.copy_from(from.real, first, place, count);
    if (count == 0 || (&to == &from && first == place)) {
      return;
    }
    const std::vector<unsigned> source = from.model;
    std::copy_n(&source[first], count, &to.model[place]);

    // The bus is crossed only when part of the destination must be kept on a side that the source
    // is not current on.
    const bool whole = count == to.model.size();
    if (from.on_device && (whole || to.on_device)) {
      to.written(true);
    } else if (from.on_host && (whole || to.on_host)) {
      to.written(false);
    } else {
      ++(to.on_device ? to.uploads : to.downloads);
    }
  }

  Rig* rig_;
  std::uint64_t seed_;
  std::mt19937_64 random_;
  std::vector<pair> pairs_;
  unsigned step_ = 0;
  std::string problem_;
};
