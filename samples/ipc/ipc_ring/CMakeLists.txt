cmake_minimum_required(VERSION 3.25)
project(ipc_ring LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(ipc_ring TOPIC ipc ORDER 812 SECONDS 2
  REQUIRES exportable_pools ipc shared_gpu
  METRICS one_slot ring ring_of_upload upload
  SUMMARY "Stream batches to another process through a ring, with back-pressure")

add_mistake(early_release SUMMARY "Give a slot back before the kernel that reads it is queued"
  REPLACE "use(*batch);\n    ring.release();"
  WITH "ring.release();\n    usleep(20'000);\n    use(*batch);"
  GIVES mismatch SAYS "all the batches")
