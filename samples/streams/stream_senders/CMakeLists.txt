cmake_minimum_required(VERSION 3.25)
project(stream_senders LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(stream_senders TOPIC streams CUDAX
  NEEDS "memory pools" "pinned memory pools" "managed memory that moves on demand"
  SUMMARY "Describe GPU work as a chain of senders, then connect and start it")
