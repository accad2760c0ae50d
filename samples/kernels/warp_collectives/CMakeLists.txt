cmake_minimum_required(VERSION 3.25)
project(warp_collectives LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(warp_collectives TOPIC kernels ORDER 1205 ARCHITECTURE 80
  REQUIRES memory_pools
  INSTRUCTIONS 80 shfl.sync vote.sync.ballot match.any.sync redux.sync.add
  SUMMARY "Shuffle, vote, match and reduce within a warp")

add_mistake(absent_lane SUMMARY "Shuffle from the next lane, whether or not it takes part"
  REPLACE "warp_shuffle_idx(value, source, members)"
  WITH "warp_shuffle_idx(value, everyone ? source : (lane + 1) % 32, members)"
  GIVES mismatch SAYS "2\\. Only some")
