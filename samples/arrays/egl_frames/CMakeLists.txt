cmake_minimum_required(VERSION 3.25)
project(egl_frames LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(egl_frames TOPIC arrays ORDER 1015
  HEADER EGL/egl.h NEEDS "EGL" "EGLStreams"
  TRAITS copies_frames
  SUMMARY "Pass frames from a CUDA producer to a CUDA consumer through an EGLStream")

add_mistake(ignored_pitch SUMMARY "Read the frame as if its rows were packed"
  REPLACE "ptr, plane.pitch, row," WITH "ptr, row, row,"
  GIVES mismatch SAYS "its pixels")
