cmake_minimum_required(VERSION 3.25)
project(transfer_bandwidth LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(transfer_bandwidth TOPIC transfer ORDER 505 ALONE SECONDS 2
  METRICS bidirectional device_to_device device_to_device_kernel device_to_host
    device_to_host_kernel host_to_device host_to_device_kernel latency
  SUMMARY "Measure copy rates and latency, on data that is then verified")

add_mistake(pending_events SUMMARY "Subtract the events before the stream has reached them"
  REPLACE "marks.back().sync();" WITH ""
  GIVES error SAYS "600")
