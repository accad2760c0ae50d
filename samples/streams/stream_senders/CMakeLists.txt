cmake_minimum_required(VERSION 3.25)
project(stream_senders LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(stream_senders TOPIC streams ORDER 440 CUDAX
  REQUIRES memory_pools pinned_pools managed_on_demand
  SUMMARY "Describe GPU work as a chain of senders, then connect and start it")

add_mistake(never_started SUMMARY "Connect the chain, and never start it"
  REPLACE "ex::start(operation);" WITH ""
  GIVES mismatch SAYS "the receiver was called")
