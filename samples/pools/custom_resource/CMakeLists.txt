cmake_minimum_required(VERSION 3.25)
project(custom_resource LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(custom_resource TOPIC pools ORDER 310
  SUMMARY "Write a memory resource: an arena that is right across streams, and a wrapper that counts")

add_mistake(unordered_reuse SUMMARY "Hand memory to one stream while another may still be using it"
  REPLACE "stream.wait(freed);" WITH ""
  GIVES mismatch SAYS "what the first stream read")
