cmake_minimum_required(VERSION 3.25)
project(managed_paging LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(managed_paging TOPIC memory ORDER 220
  REQUIRES managed_on_demand
  HOST_WAITS 1
  SUMMARY "Let page faults move managed memory, then prefetch and discard it in batches")

add_mistake(sizes_in_elements SUMMARY "Give the batch calls their sizes in elements, and not in bytes"
  REPLACE "sizes{in.size_bytes(), n * sizeof(unsigned)}" WITH "sizes{in.size(), n}"
  GIVES mismatch SAYS "both went to the host")
